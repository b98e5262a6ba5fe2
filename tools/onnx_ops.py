"""Writes docs/onnx-ops.md from the importer's tables, to standard output."""

import re
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ROW = re.compile(r'\{"([\w.]+)",')
MICROSOFT = "com.microsoft."
INTRODUCTION = """
The ops that [a loaded model](onnx.md) may have, each at every opset that defines it. That is all of
the default domain but for the ops on strings and `ImageDecoder`. `./dev generate` writes this page.
"""


def main() -> None:
    lines = ["# ONNX ops", "", textwrap.fill(INTRODUCTION.strip(), 100), ""]
    lines += ["| Family | Default domain | `com.microsoft` |", "| --- | --- | --- |"]
    for path in sorted((ROOT / "lib/onnx/ops").glob("*.cpp")):
        source = path.read_text(encoding="utf-8")
        names = ROW.findall(source.partition("constexpr Operator k")[2])
        if names:
            family = source.partition("\n")[0].removeprefix("// ").removesuffix(".")
            own = [name for name in names if not name.startswith(MICROSOFT)]
            others = [name.removeprefix(MICROSOFT) for name in names if name not in own]
            lines.append(f"| {family} | {', '.join(own)} | {', '.join(others)} |")
    sys.stdout.write("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
