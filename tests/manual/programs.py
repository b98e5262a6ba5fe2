"""Joins a page's samples into programs, and builds and runs them.

A block with a `main` starts a program. Each later block in its language continues that `main`, in
a scope of its own inside the last, so a page costs one build. C that comes before any `main`
continues the one in the guide to C.
"""

import os
import re
import shlex
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

from .pages import ROOT, Block, Fault, read

NOWHERE = r"(?!)"


@dataclass(frozen=True)
class Language:
    """The last four fields are regular expressions."""

    file: str
    command: str  # Builds and runs the file. tools/parts/manual.sh sets the variables.
    form_feed: str  # A statement that prints one, and so ends a block's output.
    indent: str  # Of the statements of `main`, where that matters.
    braces: bool
    main: str  # Matches from the start of `main` to where more statements go.
    imports: str = NOWHERE  # Lines that move to the top of the file.
    top: str = r"\A"
    definitions: str = NOWHERE  # Blocks that go before `main`.


LANGUAGES = {
    "c": Language(
        file="main.c",
        command="cc -std=c99 -pedantic -Wall -Wextra -Wno-unused-parameter -Werror main.c "
        "$(pkg-config --cflags --libs tenon) -lm && ./a.out",
        form_feed=r'puts("\f");',
        indent="",
        braces=True,
        main=r"^int main\(.*?(?=^  tn_release\(cpu\);|^})",
        imports=r"^#include .*\n",
        definitions=r"(//.*\n|\n)*(static|typedef) ",
    ),
    "rust": Language(
        file="src/main.rs",
        command="rustc --edition 2021 --deny warnings $MANUAL_RUSTC_FLAGS src/main.rs && ./main",
        form_feed=r'println!("\x0c");',
        indent="",
        braces=True,
        main=r"^fn main\(.*?(?=^    Ok\(\(\)\)|^})",
    ),
    "go": Language(
        file="main.go",
        command='module=$(cd "$MANUAL_GO_MODULE" && go list -m) && go mod init page && '
        'go mod edit -require "$module@v0.0.0" -replace "$module=$MANUAL_GO_MODULE" && go run .',
        form_feed=r'fmt.Println("\f")',
        indent="",
        braces=True,
        main=r"^func main\(.*?(?=^})",
        imports=r'^import ".*\n',
        top=r"package main\n",
    ),
    "haskell": Language(
        file="Main.hs",
        command="ghc -v0 -O0 -XHaskell2010 $MANUAL_GHC_FLAGS Main.hs && ./Main",
        form_feed=r'putStrLn "\f"',
        indent="  ",
        braces=False,
        main=r"^main =.*",
        imports=r"^(?:import |{-# LANGUAGE ).*\n",
    ),
    "python": Language(
        file="main.py",
        command=f"{shlex.quote(sys.executable)} main.py",
        form_feed=r'print("\f")',
        indent="",
        braces=False,
        main=r"^import .*",
    ),
}


def find_main(block: Block) -> re.Match[str] | None:
    return re.search(LANGUAGES[block.kind].main, block.code, re.MULTILINE | re.DOTALL)


def group(blocks: list[Block]) -> list[list[Block]]:
    """Splits blocks of one language into programs."""
    programs: list[list[Block]] = []
    for block in blocks:
        if find_main(block):
            programs.append([])
        elif not programs and block.kind == "c":
            programs.append([read(ROOT / "docs" / "c.md").blocks[0]])
        elif not programs:
            raise Fault(f"{block.place}: there is no program before this for it to continue")
        programs[-1].append(block)
    return programs


def join(program: list[Block]) -> str:
    first, *rest = program
    language, main = LANGUAGES[first.kind], find_main(first)
    assert main
    imports: list[str] = []
    definitions, statements = "", language.form_feed + "\n"
    for block in rest:
        imports += re.findall(language.imports, block.code, re.MULTILINE)
        code = re.sub(language.imports, "", block.code, flags=re.MULTILINE)
        if re.match(language.definitions, code):
            definitions, code = definitions + code, ""
        statements += "{\n" * language.braces + code + language.form_feed + "\n"
    statements += "}\n" * language.braces * len(rest)

    before, after = first.code[: main.start()], first.code[main.end() :]
    source = before + definitions + main[0] + textwrap.indent(statements, language.indent) + after
    imports.sort(key=lambda line: "LANGUAGE" not in line)
    return re.sub(language.top, lambda top: top[0] + "".join(imports), source, count=1)


def execute(
    script: str, folder: Path, environment: dict[str, str], blocks: list[Block]
) -> list[str]:
    """Runs a script that prints a form feed after each block, and gives what each printed."""
    done = subprocess.run(
        ["sh", "-c", script], cwd=folder, env=environment, input="", text=True, capture_output=True
    )
    outputs = done.stdout.split("\f\n")
    if done.returncode or len(outputs) <= len(blocks):
        reached = blocks[min(len(outputs), len(blocks)) - 1]
        raise Fault(f"{reached.place}: failed in {folder}\n{outputs[-1]}{done.stderr}")
    return outputs


def compare(blocks: list[Block], outputs: list[str]) -> None:
    faults = [
        f"{block.place}: this prints\n{output}but the page says\n{block.output or ''}"
        for block, output in zip(blocks, outputs)
        if output != (block.output or "")
    ]
    if faults:
        raise Fault("\n".join(faults))


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def readable_folders() -> dict[str, Path]:
    """What a sample finds beside it: parts of the checkout, and the downloaded models."""
    models = map(Path, os.environ.get("MANUAL_MODELS", "").splitlines())
    return {folder.name: folder for folder in (ROOT / "bindings", ROOT / "tests", *models)}


def run(blocks: list[Block], folder: Path) -> None:
    """Each block must print just what the `text` block after it says, and without one, nothing."""
    for number, program in enumerate(group(blocks)):
        language, home = LANGUAGES[program[0].kind], folder / str(number)
        write(home / language.file, join(program))
        for name, target in readable_folders().items():
            (home / name).symlink_to(target)
        compare(program, execute(language.command, home, dict(os.environ), program))
