"""Writes docs/reference.md."""

import json
from collections.abc import Iterator

from .c_header import notes, signature
from .model import Api, Argument, Category, Function, Type
from .text import NOTICE, join, wrap


def _default(argument: Argument) -> str:
    if argument.type.category is Category.ENUM and argument.default is not None:
        return argument.type.constant(argument.default).c_name
    return json.dumps(argument.default)


def _function(function: Function) -> Iterator[str]:
    yield from (
        f"### {function.c_name.removeprefix('tn_')}",
        "",
        "```c",
        *signature(function, ";"),
        "```",
        "",
    )
    sentences = [function.doc, *notes(function)]
    with_defaults = (each for each in function.arguments if each.default is not None)
    if defaults := ", ".join(f"`{each.name}={_default(each)}`" for each in with_defaults):
        sentences.append(f"Wrappers default to {defaults}.")
    yield from (*wrap(" ".join(sentences)), "")


def _enum(kind: Type) -> Iterator[str]:
    yield from (f"### {kind.c_name}", "", *wrap(kind.doc), "")
    yield from ("| Constant | Value | Meaning |", "| --- | --- | --- |")
    yield from (f"| `{each.c_name}` | {each.value} | {each.doc} |" for each in kind.constants)
    yield ""


def emit(api: Api) -> dict[str, str]:
    """The files to write, by their paths in the repository."""
    lines = [f"<!-- {NOTICE} -->", "", "# Reference", ""]
    lines += ["[Lifetimes](lifetimes.md) has the rules that every function follows.", ""]
    families = (*api.families, *api.companions)
    for family in families:
        lines.append(
            f"- [{family.title}](#{family.title.lower().replace(',', '').replace(' ', '-')})"
        )
    for family in families:
        lines += ["", f"## {family.title}", "", *wrap(family.doc), ""]
        lines += (line for kind in family.types if kind.constants for line in _enum(kind))
        lines += (line for function in family.functions for line in _function(function))
        lines.pop()
    return {"docs/reference.md": join(lines)}
