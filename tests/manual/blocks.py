"""Gives each code block to the check for its kind. A block that no check takes is a fault."""

import re
from collections import defaultdict
from pathlib import Path

from . import programs, shell
from .pages import Block, Fault, Page, contents, sources
from .prose import path_faults


def is_excerpt(block: Block, file: str) -> bool:
    """Whether the file has those words in that order, however its lines are broken."""
    words, whole = " ".join(block.code.split()), " ".join(contents(file).split())
    return bool(words) and block.output is None and f" {words} " in f" {whole} "


def check_diagram(block: Block) -> None:
    for word in block.code.split():
        for fault in path_faults(word):
            raise Fault(f"{block.place}: {fault}")


def check(page: Page, folder: Path) -> None:
    runnable: dict[str, list[Block]] = defaultdict(list)
    project: list[Block] = []
    for block in page.blocks:
        if block.file in shell.PROJECT_FILES and block.output is None:
            project.append(block)
        elif block.file:
            if block.file not in sources() or not is_excerpt(block, block.file):
                raise Fault(f"{block.place}: this is not an excerpt of {block.file}")
        elif block.kind == "c" and is_excerpt(block, "include"):
            continue  # A declaration, as in the reference.
        elif block.kind == "text" and re.search("[─│]", block.code):
            check_diagram(block)
        elif block.kind == "sh" or block.kind in programs.LANGUAGES:
            runnable[block.kind].append(block)
        else:
            raise Fault(f"{block.place}: nothing tests a block of the kind `{block.kind}` here")

    commands = runnable.pop("sh", [])
    for kind, blocks in runnable.items():
        programs.run(blocks, folder / kind)
    first = next((blocks[0] for blocks in runnable.values()), None)
    shell.run(commands, project, first, folder / "sh")
