"""libtenon-mpi through its C ABI, with libtenon's functions beside its own."""

from functools import cache
from pathlib import Path

from examples.python.tenon import Library

ROOT = Path(__file__).parents[2]


@cache
def library():
    descriptions = (ROOT / "bindings" / name for name in ("tenon.json", "tenon_mpi.json"))
    return Library(ROOT / "build/mpi/libtenon-mpi.so", *descriptions)
