"""Runs a page's shell blocks as a reader would: in order, with nothing installed or exported.

The folder has links to the checkout's files, the page's first program, and each block that is
labelled as a project's file. rehearsal.sh stands in for the commands that take minutes.
"""

import os
import re
from pathlib import Path

from .pages import ROOT, Block, Fault, top_level
from .programs import LANGUAGES, compare, execute, write
from .prose import dev_faults

# Each is read by a command, which the page must give too.
PROJECT_FILES = {"Cargo.toml": "cargo", "cabal.project": "cabal", "first.cabal": "cabal"}


def reader_environment(home: Path) -> dict[str, str]:
    environment = {**os.environ, "HOME": str(home), "root": str(ROOT)}
    for name in ("CPATH", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH"):
        environment.pop(name, None)
    environment.setdefault("RUSTUP_HOME", str(Path.home() / ".rustup"))
    return environment


def script_of(block: Block) -> str:
    for fault in dev_faults(block.code):
        raise Fault(f"{block.place}: {fault}")
    code = re.sub(r"(\.|/path/to/tenon)/dev\b", "dev", block.code).replace("\\\n", "")
    commands = code.replace("/path/to/tenon", str(ROOT)).splitlines()
    # `set -e` would miss a failure on the left of `&&`.
    return "".join(f"{{ {command}\n}} || exit\n" for command in commands if command) + "ended\n"


def run(blocks: list[Block], files: list[Block], program: Block | None, folder: Path) -> None:
    """A block's output is compared only if the page gives it, since tools report their progress."""
    script = "".join(map(script_of, blocks))
    for block in files:
        if not re.search(rf"^{{ {PROJECT_FILES[block.file]} ", script, re.MULTILINE):
            raise Fault(f"{block.place}: no command on this page reads {block.file}")
        write(folder / block.file, block.code.replace("/path/to/tenon", str(ROOT)))
    if not blocks:
        return

    folder.mkdir(exist_ok=True)
    if program:
        write(folder / LANGUAGES[program.kind].file, program.code)
    for name in top_level():
        (folder / name).symlink_to(ROOT / name)
    script = '. "$root/tests/manual/rehearsal.sh"\n' + script
    outputs = execute(script, folder, reader_environment(folder / "home"), blocks)
    for block, output in zip(blocks, outputs):
        if block.output is not None:
            compare([block], [output])
