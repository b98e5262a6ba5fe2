"""Rust's names, and its line breaks as rustfmt makes them under .rustfmt.toml."""

from collections.abc import Iterable, Sequence

from .text import NOTICE, WIDTH, wrap

STEP = "    "
OPENING = f"// {NOTICE}\n"

_KEYWORDS = """
    abstract as async await become box break const continue crate do dyn else enum extern false
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self
    static struct super trait true try type typeof unsafe unsized use virtual where while yield"""
# What generated methods call their own variables and helpers.
_TAKEN = "options owner query raw scope status text"


def identifier(name: str) -> str:
    """`name`, set apart from a keyword."""
    return f"{name}_" if name in _KEYWORDS.split() else name


def variable(name: str) -> str:
    """`name`, for a parameter of a safe method."""
    return f"{name}_" if name in _TAKEN.split() else identifier(name)


def doc(text: str, indent: str = "") -> list[str]:
    """A documentation comment."""
    return wrap(text, f"{indent}/// ") if text else []


def enclose(indent: str, head: str, items: Sequence[str], tail: str) -> list[str]:
    """A list between `head` and `tail`, on one line or with an item on each."""
    line = f"{indent}{head}{', '.join(items)}{tail}"
    if len(line) <= WIDTH:
        return [line]
    each_on_a_line = (f"{indent}{STEP}{item}," for item in items)
    return [f"{indent}{head}".rstrip(), *each_on_a_line, f"{indent}{tail.lstrip()}"]


def let(indent: str, name: str, head: str, items: Sequence[str], tail: str) -> list[str]:
    """A binding, whose value moves to the next line if that keeps it whole."""
    lines = enclose(indent, f"let {name} = {head}", items, f"{tail};")
    below = enclose(indent + STEP, head, items, f"{tail};")
    return [f"{indent}let {name} =", *below] if len(lines) > 1 and len(below) == 1 else lines


def unsafe_call(indent: str, around: str, name: str, items: Sequence[str], tail: str) -> list[str]:
    """`around(unsafe { name(items) })tail`."""
    whole = f"unsafe {{ {name}({', '.join(items)}) }}"
    line = f"{indent}{around}({whole}){tail}"
    if len(line) <= WIDTH:
        return [line]
    binding = let(indent, "raw", whole, [], "")
    if any(len(each) > WIDTH for each in binding) or len(binding) > 2:
        call = enclose(indent + STEP, f"{name}(", items, ")")
        binding = [f"{indent}let raw = unsafe {{", *call, f"{indent}}};"]
    return [*binding, f"{indent}{around}(raw){tail}"]


def index(modules: Iterable[str], exported: Iterable[str]) -> list[str]:
    """The lines of a mod.rs."""
    declarations = [f"mod {name};" for name in sorted(map(identifier, modules))]
    exports = [f"pub use {name}::*;" for name in sorted(map(identifier, exported))]
    return [OPENING, *declarations, "", *exports]


def behind_feature(feature: str, item: str) -> list[str]:
    """An item that exists only with a Cargo feature, set apart so that rustfmt leaves it there."""
    return ["", f'#[cfg(feature = "{feature}")]', item]
