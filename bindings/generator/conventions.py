"""How arguments are named and ordered, so that one function can be guessed from another."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from .model import Argument, Category, Function, holds_handles

# Other libraries' names for arguments, with the one word that Tenon has for each idea.
_SYNONYMS = {
    "dims": "axes",
    "dim": "axis",
    "eps": "epsilon",
    "keepdim": "keepdims",
    "kernel_size": "window",
    "lr": "rate",
    "p": "probability",
    "self": "x",
    "tensor": "x",
}


def count_of(name: str) -> str:
    """`input_count` for `inputs`."""
    singular = name.replace("axes", "axis") if name.endswith("axes") else name.removesuffix("s")
    return f"{singular}_count"


def with_counts(arguments: tuple[Argument, ...], counts_outputs: bool) -> tuple[Argument, ...]:
    """The arguments, with a name for the count of each array and each run of bytes."""
    arrays = sum(each.type.category is Category.ARRAY for each in arguments) + counts_outputs

    def length(argument: Argument) -> str:
        kind = argument.type
        if kind.name == "bytes":
            return "bytes"
        if argument.out and kind.name in ("chars", "int64[]"):
            return "capacity"
        if kind.category not in (Category.ARRAY, Category.BYTES):
            return ""
        if argument.name == "shape":
            return "rank"
        # Inputs go with outputs, and keep their count's name where those are not asked for.
        is_alone = arrays == 1 and argument.name != "inputs"
        return "count" if is_alone else count_of(argument.name)

    return tuple(replace(each, length=length(each)) for each in arguments)


def breaches(function: Function) -> Iterator[str]:
    """What a function does against the conventions."""
    for name in (function.name, *(each.name for each in function.parameters)):
        if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
            yield f"{name} is not in snake_case"
    for each in function.arguments:
        # A symbolic size is called a dim.
        if each.name in _SYNONYMS and not function.name.startswith("dim"):
            yield f"call the argument {_SYNONYMS[each.name]}, not {each.name}"
    is_op = function.returns.name == "tensor" or bool(function.outputs)
    for before, after in pairwise(function.arguments):
        if is_op and holds_handles(after) and not holds_handles(before):
            yield f"the operand {after.name} must come before the attribute {before.name}"
        if before.default is not None and after.default is None and not after.optional:
            yield f"{after.name} has no default, so it must come before {before.name}"
