"""Compares a library's functions with those of the last release, by abidiff.

A release build has no debug information, from which abidiff would learn the signatures. So it is
shown a stub: the header's functions with empty bodies, compiled with -g. The real library must then
export what the stub does.
"""

import re
import subprocess
from pathlib import Path


def _output(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def build_stub(root: Path, library: str, folder: Path) -> Path:
    """The stub of a library such as `tenon-mpi`, built in `folder`."""
    name = library.replace("-", "_")
    include = f"-I{root / 'include'}"
    header = _output("cc", "-E", "-P", include, root / f"include/{name}.h")
    prefix = name.replace("tenon", "tn")
    functions = re.findall(rf"^\w[\w *]* {prefix}_\w+\([^;]*", header, re.MULTILINE)
    lines = [f"#include <{name}.h>\n", *(f"{each} {{}}\n" for each in functions)]
    (folder / f"{name}.c").write_text("".join(lines))
    soname = f"lib{library}.so.0"
    linking = f"-Wl,-soname,{soname},--version-script={root / 'lib/capi/exports.map'}"
    flags = ("-g", "-w", "-shared", "-fPIC", include, linking)
    _output("cc", *flags, f"{name}.c", "-o", soname, cwd=folder)
    return folder / soname


def describe(stub: Path) -> str:
    """A baseline, with nothing in it of the machine or the folder."""
    left_out = ("architecture", "comp-dir-path", "corpus-path", "elf-needed", "show-locs")
    return _output("abidw", *(f"--no-{each}" for each in left_out), "--type-id-style", "hash", stub)


def changes(baseline: Path, stub: Path) -> list[str]:
    """abidiff's report, unless all that has changed is that there are more functions."""
    options = ("--no-added-syms", "--no-architecture", "--no-default-suppression")
    result = subprocess.run(["abidiff", *options, baseline, stub], capture_output=True, text=True)
    return [result.stdout + result.stderr] if result.returncode else []


def _linkage(library: Path) -> set[str]:
    """What the loader goes by: the soname, and each symbol with its version."""
    soname = re.findall(r"soname: \[.*\]", _output("readelf", "--dynamic", library))
    symbols = _output("nm", "--dynamic", "--defined-only", "--with-symbol-versions", library)
    return {*soname, *re.findall(r" T (\S+)", symbols)}


def differences(stub: Path, library: Path) -> list[str]:
    """Where the real library is not as its stub."""
    declared, built = _linkage(stub), _linkage(library)
    return [
        *(f"{library.name} lacks {each}" for each in sorted(declared - built)),
        *(f"{library.name} has {each}, unlike its stub" for each in sorted(built - declared)),
    ]
