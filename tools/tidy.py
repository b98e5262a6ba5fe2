"""Runs clang-tidy on each file that build/ compiles, unless it has passed as it is before.

    tidy.py CACHE_FOLDER JOBS

A pass is remembered by the content of the file and of the project's headers that it includes, with
the flags and the checks. So it holds for any checkout. Most of clang-tidy's time goes on the
standard headers, so the files of a folder are checked together where their private names allow.
"""

import hashlib
import json
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
INCLUDE = re.compile(rb'^\s*#\s*include\s+["<]([^">]+)[">]', re.MULTILINE)
UNNAMED_NAMESPACE = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.MULTILINE | re.DOTALL)
DEFINED_NAME = re.compile(r"^[\w[].*?\b(\w*[a-z]\w*)(?:\(|\[\w*\] =| [={:]|;)", re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    file: str  # Like the flags' paths, this is relative to build/.
    flags: tuple[str, ...]


def units() -> list[Unit]:
    found = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags = tuple(word for word in words if word.startswith(("-I", "-isystem", "-D", "-std")))
        if entry["file"].startswith("../") and not entry["file"].startswith("../subprojects"):
            found[entry["file"]] = Unit(entry["file"], flags)
    return list(found.values())


def fingerprint(unit: Unit, settings: bytes) -> str:
    digest = hashlib.sha256(settings + repr(unit).encode())
    folders = [BUILD / flag[2:] for flag in unit.flags if flag.startswith("-I..")]
    pending, seen = [(BUILD / unit.file).resolve()], set()
    while pending:
        path = pending.pop()
        if path in seen:
            continue
        seen.add(path)
        text = path.read_bytes()
        digest.update(text)
        for name in INCLUDE.findall(text):
            candidates = (folder / name.decode() for folder in [path.parent, *folders])
            pending += [candidate.resolve() for candidate in candidates if candidate.is_file()]
    return digest.hexdigest()


def private_names(unit: Unit) -> set[str]:
    blocks = UNNAMED_NAMESPACE.findall((BUILD / unit.file).read_text())
    return {name for block in blocks for name in DEFINED_NAME.findall(block)}


def stands_alone(unit: Unit) -> bool:
    """Its macros would reach the files after it, or it includes itself."""
    return not unit.file.endswith(".cpp") or "#define" in (BUILD / unit.file).read_text()


def may_join(a: Unit, b: Unit) -> bool:
    alike = a.flags == b.flags and Path(a.file).parent == Path(b.file).parent
    return alike and not (stands_alone(a) or stands_alone(b) or private_names(a) & private_names(b))


def batches(pending: list[Unit]) -> list[list[Unit]]:
    found: list[list[Unit]] = []
    for unit in pending:
        batch = next((each for each in found if all(may_join(unit, u) for u in each)), None)
        if batch is None:
            found.append([unit])
        else:
            batch.append(unit)
    return found


def check(marks: dict[Unit, Path], batch: list[Unit]) -> None:
    """Marks the clean files of a batch, and prints what is wrong with the others."""
    with tempfile.NamedTemporaryFile("w", dir=BUILD, suffix=Path(batch[0].file).suffix) as joined:
        print(*(f'#include "{unit.file}"' for unit in batch), sep="\n", file=joined, flush=True)
        file = joined.name if len(batch) > 1 else batch[0].file
        command = ["clang-tidy", "--quiet", file, "--", *batch[0].flags]
        run = subprocess.run(command, cwd=BUILD, capture_output=True, text=True)
    if run.returncode == 0:
        for unit in batch:
            marks[unit].touch()
    elif len(batch) > 1 and "clang-diagnostic-error" in run.stdout:
        # The files may clash only with one another.
        check(marks, batch[::2])
        check(marks, batch[1::2])
    else:
        print(run.stdout or run.stderr, end="", flush=True)


def main() -> int:
    cache, jobs = Path(sys.argv[1]), int(sys.argv[2])
    cache.mkdir(parents=True, exist_ok=True)
    settings = subprocess.check_output(["clang-tidy", "--version"]).split(b"Host CPU")[0]
    settings += (ROOT / ".clang-tidy").read_bytes()
    marks = {unit: cache / fingerprint(unit, settings) for unit in units()}
    pending = [unit for unit, mark in marks.items() if not mark.exists()]
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(partial(check, marks), batches(pending)))
    clean = sum(mark.exists() for mark in marks.values())
    print(f"clang-tidy: {clean} of {len(marks)} files are known to be clean")
    return 0 if marks and clean == len(marks) else 1


if __name__ == "__main__":
    sys.exit(main())
