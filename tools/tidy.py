"""Runs clang-tidy on each file that build/ compiles, unless it has passed as it is before.

    tidy.py CACHE_FOLDER JOBS

A pass is remembered by the content of the file and of the project's headers that it includes, with
the flags and the checks. So it holds for any checkout.
"""

import hashlib
import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
INCLUDE = re.compile(rb'^\s*#\s*include\s+["<]([^">]+)[">]', re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    file: str  # Like the flags' paths, this is relative to build/.
    flags: tuple[str, ...]


def units() -> list[Unit]:
    found = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags = tuple(word for word in words if word.startswith(("-I", "-isystem", "-D", "-std")))
        is_ours = entry["file"].startswith("../") or "-unity" in entry["file"]
        if is_ours and "subprojects/" not in entry["file"]:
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


def check(unit: Unit, mark: Path) -> None:
    """Marks a clean file, or prints what is wrong with it."""
    command = ["clang-tidy", "--quiet", unit.file, "--", *unit.flags]
    run = subprocess.run(command, cwd=BUILD, capture_output=True, text=True)
    if run.returncode == 0:
        mark.touch()
    else:
        print(run.stdout or run.stderr, end="", flush=True)


def main() -> int:
    cache, jobs = Path(sys.argv[1]), int(sys.argv[2])
    cache.mkdir(parents=True, exist_ok=True)
    settings = subprocess.check_output(["clang-tidy", "--version"]).split(b"Host CPU")[0]
    settings += (ROOT / ".clang-tidy").read_bytes()
    marks = {unit: cache / fingerprint(unit, settings) for unit in units()}
    pending = {unit: mark for unit, mark in marks.items() if not mark.exists()}
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(check, pending.keys(), pending.values()))
    clean = sum(mark.exists() for mark in marks.values())
    print(f"clang-tidy: {clean} of {len(marks)} files are known to be clean")
    return 0 if marks and clean == len(marks) else 1


if __name__ == "__main__":
    sys.exit(main())
