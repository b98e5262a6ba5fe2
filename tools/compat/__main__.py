"""Reports each break since the last release, unless the changelog gives its upgrade step."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from . import abi, changelog, promises
from .promises import Break

BASELINE = "tests/compat/baseline"
# The second is built only where there is MPI.
LIBRARIES = {"tenon": "build/libtenon.so", "tenon-mpi": "build/mpi/libtenon-mpi.so"}


def breaks(root: Path, stubs: dict[str, Path]) -> list[Break]:
    """All that a program written against the baseline could notice."""
    promised = (root / BASELINE / "promises.txt").read_text().splitlines()
    found = list(promises.broken(promised, promises.current(root)))
    for library, stub in stubs.items():
        found += map(Break, abi.changes(root / BASELINE / f"lib{library}.abi", stub))
        built = root / LIBRARIES[library]
        if library == "tenon" or built.exists():
            found += map(Break, abi.differences(stub, built))
    return found


def complaints(root: Path, stubs: dict[str, Path]) -> Iterator[str]:
    """The breaks that may not be released, each with what it would take."""
    steps = changelog.upgrade_steps(root)
    for each in breaks(root, stubs):
        if each.name is None:
            yield f"{each.report}\n  No release may do this."
        elif not any(changelog.covers(step, each.name) for step in steps):
            where = 'under "Upgrading" in the unreleased section of CHANGELOG.md'
            yield f"{each.report}\n  This needs a step that names {each.name}, {where}."


def freeze(root: Path, stubs: dict[str, Path]) -> None:
    """Makes the tree as it is the baseline."""
    (root / BASELINE).mkdir(exist_ok=True)
    (root / BASELINE / "promises.txt").write_text("\n".join(promises.current(root)) + "\n")
    for library, stub in stubs.items():
        (root / BASELINE / f"lib{library}.abi").write_text(abi.describe(stub))


def main(root: Path, arguments: list[str]) -> int:
    """Returns the exit status."""
    parser = argparse.ArgumentParser(prog="python3 -m tools.compat", description=__doc__)
    parser.add_argument(
        "--freeze", action="store_true", help="if there is none, renew the baseline"
    )
    is_freezing = parser.parse_args(arguments).freeze
    with TemporaryDirectory() as folder:
        stubs = {library: abi.build_stub(root, library, Path(folder)) for library in LIBRARIES}
        is_first = is_freezing and not (root / BASELINE).exists()
        if found := [] if is_first else list(complaints(root, stubs)):
            print(*found, "See docs/compatibility.md.", sep="\n")
            return 1
        if is_freezing:
            freeze(root, stubs)
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(__file__).resolve().parents[2], sys.argv[1:]))
