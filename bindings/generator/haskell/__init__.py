"""Writes the generated part of the Haskell package."""

from ..model import Api
from . import declarations, functions, package

FOLDER = f"{package.SOURCES}/Tenon/Functions"


def emit(api: Api) -> dict[str, str]:
    """The files to write, by their paths in the repository."""
    families = functions.modules(api)
    modules = {
        "Tenon.Raw": declarations.raw(api),
        "Tenon.Enums": declarations.enums(api),
        "Tenon.Handles": declarations.handles(api),
        "Tenon.Functions": package.index(list(families)),
        "Tenon.F64": functions.f64(api),
        **families,
        **{functions.companion_name(each): functions.companion(each) for each in api.companions},
    }
    files = {package.path_of(name): text for name, text in modules.items()}
    return files | {package.CABAL_FILE: package.cabal(api, list(families))}
