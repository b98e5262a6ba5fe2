"""Writes the generated files, or with --check lists those that have drifted."""

import argparse
import sys
from pathlib import Path

from . import c_header, cpp_enums, go, haskell, manifest, reference, rust, rust_sys, shims
from .load import DescriptionError, load

ROOT = Path(__file__).resolve().parents[2]

EMITTERS = (
    c_header.emit,
    cpp_enums.emit,
    go.emit,
    haskell.emit,
    manifest.emit,
    reference.emit,
    rust.emit,
    rust_sys.emit,
    shims.emit,
)
# Folders that hold only generated files, so that any other file in them is left over.
FOLDERS = (haskell.FOLDER, rust.FOLDER, rust_sys.FOLDER, shims.FOLDER)


def _changes() -> dict[Path, str | None]:
    """The new text of each file that differs from the description, or None to remove it."""
    api = load(ROOT)
    files: dict[Path, str | None] = {
        path: None for folder in FOLDERS for path in (ROOT / folder).glob("*")
    }
    files |= dict.fromkeys(ROOT.glob(go.FILES))
    for emit in EMITTERS:
        files |= {ROOT / path: text for path, text in emit(api).items()}
    return {
        path: text
        for path, text in files.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }


def main() -> int:
    """Returns the exit status."""
    parser = argparse.ArgumentParser(prog="python3 -m bindings.generator", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail on drift")
    check = parser.parse_args().check
    try:
        changes = _changes()
    except DescriptionError as error:
        print(f"bindings/api/{error}", file=sys.stderr)
        return 1
    for path, text in changes.items():
        print(f"{'out of date:' if check else 'updated'} {path.relative_to(ROOT)}")
        if check:
            continue
        if text is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    return 1 if check and changes else 0


if __name__ == "__main__":
    sys.exit(main())
