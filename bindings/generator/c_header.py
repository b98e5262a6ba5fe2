"""Writes include/tenon.h."""

from collections.abc import Iterator

from .model import Api, Category, Family, Function, Type
from .text import NOTICE, WIDTH, parenthesize, wrap

_INTRODUCTION = """\
Tenon: tensors, automatic differentiation and fused kernels behind a C ABI.

A function that returns a handle returns an error handle on failure, and passing that on fails the \
next call with the same cause. Any thread may call any function. Only those marked as blocking run \
callbacks."""

_HEADER = """\
{introduction}
/* clang-format off */
#ifndef {guard}
#define {guard}

{includes}

#if defined(__GNUC__)
#pragma GCC visibility push(default)
#endif
#ifdef __cplusplus
extern "C" {{
#endif

{declarations}
#ifdef __cplusplus
}}
#endif
#if defined(__GNUC__)
#pragma GCC visibility pop
#endif

#endif /* {guard} */
"""


def signature(function: Function, tail: str) -> list[str]:
    """The lines that declare `function`, ending with `tail`."""
    parameters = [f"{each.c_type} {each.name}" for each in function.parameters]
    return parenthesize(
        f"{function.returns.c_name} {function.c_name}", parameters or ["void"], tail
    )


def notes(function: Function) -> list[str]:
    """Sentences on what the C signature does not show."""
    sentences = []
    if optional := [f"`{each.name}`" for each in function.arguments if each.optional]:
        listed = " and ".join(filter(None, [", ".join(optional[:-1]), optional[-1]]))
        sentences.append(f"{listed} may be 0, for none.")
    if function.returns.category is Category.BOOL:
        sentences.append("It gives 1 or 0, or -1 on failure.")
    for output in function.outputs:
        if output.count is not None:
            count = output.count.length or output.count.name
            sentences.append(f"`{output.name}` receives `{count}` handles.")
    return sentences + (["Blocking."] if function.blocking else [])


def _comment(text: str, indent: str = "") -> list[str]:
    lines = wrap(text.replace("*/", "* /"), f"{indent} * ", WIDTH - len(" */"))
    lines[0] = lines[0].replace(" * ", "/* ", 1)
    lines[-1] += " */"
    return lines


def _type(kind: Type) -> Iterator[str]:
    yield from _comment(kind.doc)
    if kind.category is Category.HANDLE:
        yield f"typedef {'uint64_t' if kind.name == 'handle' else 'tn_handle'} {kind.c_name};"
    elif kind.category is Category.CALLBACK:
        parameters = [f"{each.c_type} {each.name}" for each in kind.c_parameters]
        yield from parenthesize(f"typedef void (*{kind.c_name})", parameters, ";")
    else:
        yield f"typedef int32_t {kind.c_name};"
        yield "enum {"
        for constant in kind.constants:
            yield from _comment(constant.doc, "  ") if constant.doc else ()
            yield f"  {constant.c_name} = {constant.value},"
        yield "};"
    yield ""


def _functions(family: Family) -> Iterator[str]:
    for function in family.functions:
        yield from _comment(" ".join([function.doc, *notes(function)]))
        yield from signature(function, ";")
        yield ""


def _header(name: str, introduction: str, includes: list[str], lines: list[str]) -> dict[str, str]:
    text = _HEADER.format(
        introduction="\n".join(_comment(f"{introduction}\n\n{NOTICE}")),
        guard=f"{name.upper()}_H",
        includes="\n".join(f"#include <{each}>" for each in includes),
        declarations="\n".join(lines),
    )
    return {f"include/{name}.h": text}


def emit(api: Api) -> dict[str, str]:
    """The files to write, by their paths in the repository."""
    major, minor, patch = api.version
    lines = ["struct DLManagedTensor;", "struct DLManagedTensorVersioned;", ""]
    lines += ["/* What `tn_version` gives for the library that came with this header. */"]
    lines += [f"#define TN_VERSION 0x{major:02x}{minor:02x}{patch:02x}", ""]
    for category in (Category.HANDLE, Category.ENUM, Category.CALLBACK):
        own = (kind for kind in api.types(category) if kind.c_name == f"tn_{kind.name}")
        lines += (line for kind in own for line in _type(kind))
    for family in api.families:
        lines += [*_comment(f"==== {family.title} ====\n\n{family.doc}"), "", *_functions(family)]
    files = _header("tenon", _INTRODUCTION, ["stddef.h", "stdint.h"], lines)
    for family in api.companions:
        lines = [*(line for kind in family.types for line in _type(kind)), *_functions(family)]
        files |= _header(f"tenon_{family.name}", family.doc, ["tenon.h"], lines)
    return files
