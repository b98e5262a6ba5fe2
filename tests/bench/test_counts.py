"""What each row launches, plans and allocates, so that a lost fusion fails a test.

These counts do not depend on how fast the machine is. Lower a bound when its row improves.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import rows
from contenders import TENON, Contender
from definition import INPUT_SETS
from timing import Trial

ONE_KERNEL = ("chain_grad", "fan_grad", "dense_", "gemm_", "conv_", "gelu_", "softmax")
# The most kernels that a run may launch, and the most bytes that its plan's temporaries may take.
PROGRAMS = {
    **{name: (1, 0) for name in rows.NAMED if name.startswith(ONE_KERNEL)},
    **{row.name: (1, 0) for row in rows.FOURIER if row.model in ("fft", "rfft")},
    "fft_2d": (2, 2_100_000),
    "fft_stft": (3, 6_800_000),
    "mlp4": (4, 790_000),
    "train_mlp": (25, 410_000),
    "train_cnn": (111, 13_000_000),
    "train_gpt": (176, 110_000_000),
    "resnet18_b1": (24, 4_100_000),
    "resnet18_b16": (24, 65_000_000),
    "minilm_b1": (62, 350_000),
    "minilm_b16": (62, 22_100_000),
    "minilm_mixed": (62, 350_000),
    "gpt2_decode": (185, 110_000),
    "rk4_grad": (4, 33_000),
    "lstm_grad": (13, 31_200_000),
    "per_example": (10, 100_000),
}
# These take a second to run, so they are only planned. Each has a smaller row that does run.
ONLY_PLANNED = {"resnet18_b16", "minilm_b16"}
# The most kernels that a run may launch.
OP_BY_OP = {"chain_ops": 1, "chain_backward": 1, "chain_record": 0, "train_mlp_ops": 31}


@pytest.fixture(scope="module")
def tenon():
    with Contender(TENON, 2) as contender, contender.turn():
        yield contender


def rises_in_a_warm_run(tenon):
    counters = ("launches", "allocations", "misses")
    # An operand is packed when it is read again, in a block that the next run has to replace.
    tenon.ask("run", 2 * INPUT_SETS + 1)
    before = [tenon.ask(counter) for counter in counters]
    tenon.ask("run", 1)
    return [tenon.ask(counter) - old for counter, old in zip(counters, before)]


def test_every_row_has_its_bounds():
    assert PROGRAMS.keys() | OP_BY_OP.keys() == rows.NAMED.keys()


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_stays_within_its_kernels_and_bytes(tenon, name):
    row, (most_launches, most_bytes) = rows.NAMED[name], PROGRAMS[name]
    with TemporaryDirectory() as folder:
        Trial(row, row.sizes, Path(folder)).open(tenon)
    steps = tenon.ask("steps")
    assert 0 < steps <= most_launches
    assert tenon.ask("arena") <= most_bytes
    if name not in ONLY_PLANNED:
        tenon.ask("inputs", INPUT_SETS)  # Of a stream, these are the shapes that come again.
        assert rises_in_a_warm_run(tenon) == [steps, 0, 0]


@pytest.mark.parametrize("name", OP_BY_OP)
def test_a_warm_step_of_ops_neither_plans_nor_allocates(tenon, tmp_path, name):
    row = rows.NAMED[name]
    Trial(row, row.sizes, tmp_path).open(tenon)
    launches, allocations, misses = rises_in_a_warm_run(tenon)
    assert launches <= OP_BY_OP[name]
    assert (allocations, misses) == (0, 0)
