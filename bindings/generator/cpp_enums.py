"""Writes the C++ form of the enumerations."""

from .model import Api, Category, Type
from .text import NOTICE, join, pascal_case

_OPENING = f"""\
// The ABI's constants as C++ enumerations. {NOTICE}
#pragma once

#include <cstdint>

namespace tenon {{
"""

_COUNTS = f"""\
// How many constants each enumeration of the ABI has. {NOTICE}
#pragma once

#include <cstdint>

namespace tenon {{
"""


def _counts(enums: tuple[Type, ...]) -> list[str]:
    return [
        _COUNTS,
        *(f"enum class {kind.cpp_name} : int32_t;" for kind in enums),
        "",
        *(
            f"constexpr int32_t constant_count({kind.cpp_name}) {{ return {len(kind.constants)}; }}"
            for kind in enums
        ),
        "",
    ]


def emit(api: Api) -> dict[str, str]:
    """The files to write, by their paths in the repository."""
    files = {"lib/capi/constant_counts.h": _counts(api.types(Category.ENUM))}
    for kind in api.types(Category.ENUM):
        lines = files.setdefault(f"lib/{kind.header}", [_OPENING])
        lines.append(f"enum class {kind.cpp_name} : int32_t {{")
        lines += (f"  k{pascal_case(each.name)} = {each.value}," for each in kind.constants)
        lines += ["};", ""]
    return {path: join([*lines, "}  // namespace tenon"]) for path, lines in files.items()}
