"""Each model in the table of cases is saved, and so is one past 2 GiB."""

import os

import numpy as np
import pytest

from .agreement import assert_agree
from .cases import CASES
from .files import file_of
from .inputs import draw_inputs
from .runners import OnnxRuntime, Tenon


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_saved_model_agrees_in_onnx_runtime(tn, tmp_path, case):
    path = tmp_path / "model.onnx"
    tn.program_save(Tenon(tn, file_of(case)).program, str(path))
    saved, oracle = OnnxRuntime(path), OnnxRuntime(file_of(case))
    path.unlink()
    inputs = draw_inputs(case.inputs, case.sizes[0], oracle.inputs)
    assert_agree(saved(inputs), oracle(inputs), case.tolerance, case.name)


def test_weights_past_2_gib_go_in_a_new_file_that_replaces_the_last(tn, tmp_path):
    path, rows = tmp_path / "model.onnx", 2**19 + 1
    table = tn.variable(tn.broadcast_to(tn.unsqueeze(tn.arange(0, rows, 1, "f32"), 1), [rows, 1024]))
    ids = tn.placeholder("i64", [tn.symbol("count")])
    output = tn.add(tn.embedding(table, tn.neg(ids)), tn.tensor(np.arange(1024)))
    odd = tn.mul(tn.tensor(np.ones(257)), tn.sum_all(ids))
    program = tn.compile([ids], [odd, output])
    for number in (1, 2):
        tn.program_save(program, str(path))
        assert sorted(os.listdir(tmp_path)) == ["model.onnx", f"model.onnx.{number}.data"]

    chosen = np.array([rows - 1, 0, 12345])
    for runner in (OnnxRuntime, lambda path: Tenon(tn, path)):
        got = runner(path)({"input_0": -chosen})["output_1"]
        np.testing.assert_array_equal(got, chosen[:, None] + np.arange(1024))
    tn.program_save(tn.compile([ids], [ids]), str(path))
    assert os.listdir(tmp_path) == ["model.onnx"]
