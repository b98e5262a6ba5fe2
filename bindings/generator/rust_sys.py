"""Writes the raw declarations of the crate tenon-sys."""

from collections.abc import Iterable, Iterator

from .c_header import notes
from .model import Api, Category, Family, Function, Parameter, Type
from .rust_text import OPENING, STEP, behind_feature, doc, enclose, identifier, index
from .text import WIDTH, join, spaced, wrap

FOLDER = "bindings/rust/tenon-sys/src/generated"

_PRIMITIVES = {
    "int32_t": "i32",
    "int64_t": "i64",
    "uint32_t": "u32",
    "uint64_t": "u64",
    "size_t": "usize",
    "double": "f64",
    "char": "c_char",
    "void": "c_void",
}


def raw_type(c_type: str) -> str:
    """How Rust spells a C type."""
    if c_type.endswith("*"):
        access = "const" if c_type.startswith("const ") and c_type.count("*") == 1 else "mut"
        target = c_type[:-1].removeprefix("const ") if access == "const" else c_type[:-1]
        return f"*{access} {raw_type(target)}"
    return _PRIMITIVES.get(c_type, c_type.removeprefix("struct "))


def _parameters(parameters: Iterable[Parameter]) -> list[str]:
    return [f"{identifier(each.name)}: {raw_type(each.c_type)}" for each in parameters]


def _type(kind: Type) -> Iterator[str]:
    yield from doc(kind.doc)
    if kind.category is Category.HANDLE:
        yield f"pub type {kind.c_name} = {'u64' if kind.name == 'handle' else 'tn_handle'};"
    elif kind.category is Category.CALLBACK:
        pointer = f'Option<unsafe extern "C" fn({", ".join(_parameters(kind.c_parameters))})>;'
        line = f"pub type {kind.c_name} = {pointer}"
        yield line if len(line) <= WIDTH else line.replace(" = ", f" =\n{STEP}")
    else:
        yield f"pub type {kind.c_name} = i32;"
        for constant in kind.constants:
            yield from doc(constant.doc)
            yield f"pub const {constant.c_name}: {kind.c_name} = {constant.value};"


def _function(function: Function) -> Iterator[str]:
    yield from doc(" ".join([function.doc, *notes(function)]), STEP)
    void = function.returns.category is Category.VOID
    result = "" if void else f" -> {raw_type(function.returns.c_name)}"
    head, parameters = f"pub fn {function.c_name}(", _parameters(function.parameters)
    lines = enclose(STEP, head, parameters, f"){result};")
    # Where a declaration fills its line exactly, rustfmt moves the result down.
    if result and parameters and len(lines[0]) == WIDTH:
        lines = [f"{STEP}{head}{', '.join(parameters)})", f"{STEP * 2}{result.lstrip()};"]
    yield from lines


def _family(family: Family) -> str:
    blocks = [_type(kind) for kind in family.types if kind.c_name.endswith(f"_{kind.name}")]
    if family.functions:
        blocks.append(iter(['extern "C" {', *spaced(map(_function, family.functions)), "}"]))
    return join([OPENING, *wrap(family.doc, "//! "), "", "use crate::*;", "", *spaced(blocks)])


def emit(api: Api) -> dict[str, str]:
    """The files to write, by their paths in the repository."""
    names = [family.name for family in api.families]
    families = (*api.families, *api.companions)
    files = {f"{FOLDER}/{identifier(each.name)}.rs": _family(each) for each in families}
    version = [
        "/// What `tn_version` gives for the library that these declarations came with.",
        "pub const TN_VERSION: u32 = 0x{:02x}{:02x}{:02x};".format(*api.version),
    ]
    optional = [
        line
        for each in api.companions
        for item in (f"mod {each.name};", f"pub use {each.name}::*;")
        for line in behind_feature(each.name, item)
    ]
    return files | {f"{FOLDER}/mod.rs": join([*index(names, names), *optional, "", *version])}
