"""Each model in the table of cases, beside ONNX Runtime."""

import pytest

from .agreement import assert_agree
from .cases import CASES
from .files import file_of
from .inputs import draw_inputs
from .runners import OnnxRuntime, Tenon


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_one_program_agrees_at_every_size(tn, case):
    path = file_of(case)
    ours, oracle = Tenon(tn, path), OnnxRuntime(path)
    assert ours.inputs == oracle.inputs
    for sizes in case.sizes:
        inputs = draw_inputs(case.inputs, sizes, oracle.inputs)
        assert_agree(ours(inputs), oracle(inputs), case.tolerance, sizes)
