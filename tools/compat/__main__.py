"""Reports what has changed since the baseline, apart from additions."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from . import abi, promises

BASELINE = "tests/compat/baseline"
# The second is built only where there is MPI.
LIBRARIES = {"tenon": "build/libtenon.so", "tenon-mpi": "build/mpi/libtenon-mpi.so"}


def breaks(root: Path, stubs: dict[str, Path]) -> list[str]:
    """All that a program written against the baseline could notice."""
    promised = (root / BASELINE / "promises.txt").read_text().splitlines()
    found = promises.broken(promised, promises.current(root))
    for library, stub in stubs.items():
        found += abi.changes(root / BASELINE / f"lib{library}.abi", stub)
        built = root / LIBRARIES[library]
        if library == "tenon" or built.exists():
            found += abi.differences(stub, built)
    return found


def freeze(root: Path, stubs: dict[str, Path]) -> None:
    """Makes the tree as it is the baseline."""
    (root / BASELINE).mkdir(exist_ok=True)
    (root / BASELINE / "promises.txt").write_text("\n".join(promises.current(root)) + "\n")
    for library, stub in stubs.items():
        (root / BASELINE / f"lib{library}.abi").write_text(abi.describe(stub))


def main(root: Path, arguments: list[str]) -> int:
    """Returns the exit status."""
    parser = argparse.ArgumentParser(prog="python3 -m tools.compat", description=__doc__)
    parser.add_argument("--freeze", action="store_true", help="if nothing has, add the additions")
    is_freezing = parser.parse_args(arguments).freeze
    with TemporaryDirectory() as folder:
        stubs = {library: abi.build_stub(root, library, Path(folder)) for library in LIBRARIES}
        is_first = is_freezing and not (root / BASELINE).exists()
        if found := [] if is_first else breaks(root, stubs):
            print(*found, "A release allows only additions: see docs/compatibility.md.", sep="\n")
            return 1
        if is_freezing:
            freeze(root, stubs)
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(__file__).resolve().parents[2], sys.argv[1:]))
