"""Reads a Markdown page into its code blocks and its prose."""

import re
import subprocess
import textwrap
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

FENCE = re.compile(r"^( *)(```+|~~~+)([^\n]*)\n(.*?)^ *\2$", re.MULTILINE | re.DOTALL)
# The name of a file, alone in a comment on a block's first line.
LABEL = re.compile(r"(?://|#|--) ([\w./-]+\.\w+)\n")


class Fault(Exception):
    """A page says something that is not so."""


@dataclass
class Block:
    place: str
    kind: str
    code: str
    file: str = ""  # What its label names.
    output: str | None = None  # The `text` block that follows it.


@dataclass
class Page:
    path: Path
    prose: str  # With each block's lines left empty.
    blocks: list[Block] = field(default_factory=list)

    def place(self, offset: int) -> str:
        line = self.prose.count("\n", 0, offset) + 1
        return f"{self.path}:{line}"


def read(path: Path) -> Page:
    text = path.read_text(encoding="utf-8")
    page = Page(path, FENCE.sub(lambda fence: "\n" * fence[0].count("\n"), text))
    if stray := re.search(r"```|~~~|<pre|(?<=\n\n)( {4}|\t)", page.prose):
        raise Fault(f"{page.place(stray.start())}: code belongs between a pair of fences")

    end = 0
    for fence in FENCE.finditer(text):
        line = text.count("\n", 0, fence.start()) + 1
        block = Block(f"{path}:{line}", fence[3].strip(), textwrap.dedent(fence[4]))
        if label := LABEL.match(block.code):
            block.file, block.code = label[1], block.code[label.end() :]
        is_adjacent = bool(page.blocks) and not text[end : fence.start()].strip()
        if block.kind == "text" and is_adjacent and page.blocks[-1].output is None:
            page.blocks[-1].output = block.code
        else:
            page.blocks.append(block)
        end = fence.end()
    return page


@cache
def sources(*patterns: str) -> list[str]:
    """The project's files that match, committed or not."""
    command = ["sh", "-c", '. tools/common.sh && sources "$@"', "sh", *patterns]
    return sorted(subprocess.check_output(command, cwd=ROOT, text=True).splitlines())


@cache
def contents(*patterns: str) -> str:
    return "".join((ROOT / name).read_text(encoding="utf-8") for name in sources(*patterns))


def top_level() -> set[str]:
    return {name.split("/")[0] for name in sources()}
