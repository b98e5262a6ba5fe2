"""What a size that a model has not seen adds to a call."""

import pickle
import statistics
import sys
from pathlib import Path

import report
from contenders import HERE, TENON, Contender
from onnx_rows import INT8, MINILM

from tests.onnx_models.cases import Case
from tests.onnx_models.files import file_of
from tests.onnx_models.inputs import draw_inputs

NAME = "new_size"
LENGTHS = range(13, 28)
ROUNDS, REPEATS, TARGET = 15, 4, 1.1


def ratio(case: Case, threads: int, folder: Path) -> float:
    lengths = [11, 12, *LENGTHS, *(length for length in LENGTHS for _ in range(REPEATS))]
    calls = [draw_inputs(case.inputs, {"batch": 1, "length": length}) for length in lengths]
    (folder / "calls").write_bytes(pickle.dumps(calls))
    command = [sys.executable, HERE / "onnx_contender.py", TENON]
    with Contender(TENON, threads, keeps_memory=False, command=command) as tenon, tenon.turn():
        tenon.ask("calls", folder / "calls")
        tenon.ask("load", file_of(case))
        ratios = []
        for _ in range(ROUNDS):
            tenon.ask("forget_plans")
            tenon.ask("run", 0, 2)
            new = tenon.ask("run", 2, len(LENGTHS))
            repeated = tenon.ask("run", 2 + len(LENGTHS), REPEATS * len(LENGTHS)) / REPEATS
            ratios.append(new / repeated)
    return statistics.median(ratios)


def sentence(threads: int, folder: Path) -> str:
    plain, int8 = (ratio(case, threads, folder) for case in (MINILM, INT8))
    cells = [report.verdict(f"{each:.2f}", each <= TARGET) for each in (plain, int8)]
    return (
        f"A query of {LENGTHS[0]} to {LENGTHS[-1]} tokens at a new length, over the same call"
        f" repeated: {cells[0]} for MiniLM,\nand {cells[1]} for its int8 file."
        f" The target is {TARGET}."
    )
