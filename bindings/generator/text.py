"""Names, comments and line breaking, for every emitter."""

import re
import textwrap
from collections.abc import Iterable, Sequence

WIDTH = 100
NOTICE = "Generated from bindings/api; do not edit."


def words_of(name: str) -> list[str]:
    """The words between underscores. One between two digits stays, as in `q8_0`."""
    return re.split(r"(?<!\d)_|_(?!\d)", name)


def pascal_case(name: str) -> str:
    """`log_softmax` as `LogSoftmax`."""
    return "".join(word.capitalize() for word in words_of(name))


def camel_case(name: str) -> str:
    """`log_softmax` as `logSoftmax`."""
    return name[0] + pascal_case(name)[1:]


def wrap(text: str, prefix: str = "", width: int = WIDTH) -> list[str]:
    """The lines of `text`, filled, each after `prefix`. Blank lines part its paragraphs."""
    lines: list[str] = []
    for paragraph in text.strip().split("\n\n"):
        lines += [prefix.rstrip()] if lines else []
        lines += textwrap.wrap(
            paragraph,
            width,
            initial_indent=prefix,
            subsequent_indent=prefix,
            break_long_words=False,
            break_on_hyphens=False,
        )
    return lines


def parenthesize(head: str, items: Sequence[str], tail: str) -> list[str]:
    """`head(items)tail`, broken into lines that align after the parenthesis."""
    pieces = [f"{item}," for item in items[:-1]] + [f"{items[-1] if items else ''}){tail}"]
    lines = [f"{head}({pieces[0]}"]
    for piece in pieces[1:]:
        if len(lines[-1]) + 1 + len(piece) <= WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append(" " * (len(head) + 1) + piece)
    return lines


def spaced(blocks: Iterable[Iterable[str]]) -> list[str]:
    """The blocks' lines, with a blank one between blocks."""
    return [line for block in blocks for line in ("", *block)][1:]


def join(lines: Sequence[str]) -> str:
    """The text of a file."""
    return "\n".join(lines).rstrip() + "\n"
