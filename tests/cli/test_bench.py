"""The inputs that are made, and the parts of the report. No time is compared with anything."""

import re

import pytest
from onnx import TensorProto, helper

from .command import AFFINE, ANY_RANK, complaint, given, identity, printed, save_model


def rows(*words):
    return [line.split() for line in printed("bench", *words).splitlines()]


def test_the_report_has_the_setting_the_times_and_a_profile():
    report = printed("bench", AFFINE, "--runs", "3", "--threads", "1", "--device", "cpu")
    summary, profile = report.split("profile of one more run:\n")
    assert "  threads  1\n  runs     3\n" in summary
    timed = re.findall(r"^  (\w+(?: run)?) +\d+\.\d{3} ms$", summary, re.MULTILINE)
    assert timed == ["load", "first run", "fastest", "median", "slowest"]
    assert "launches" in profile and "dot f32[1,2]" in profile


def test_a_symbol_is_1_unless_an_option_or_a_file_gives_it():
    assert ["x", "f32[1,2]", "made"] in rows(AFFINE)
    assert ["x", "f32[7,2]", "made"] in rows(AFFINE, "--size", "batch=7")
    assert ["x", "f32[3,2]", "given"] in rows(AFFINE, given("x", [[1, 2]] * 3))


def test_a_given_input_sizes_those_that_are_made():
    a, b, y = ((name, TensorProto.FLOAT) for name in "aby")
    model = save_model([helper.make_node("Add", ["a", "b"], ["y"])], [a, b], [y])
    assert ["a", "f32[5]", "made"] in rows(model, given("b", range(5)))


@pytest.mark.parametrize(
    ("dtype", "name"), [("?", "bool"), ("u1", "u8"), ("i8", "i64"), ("f2", "f16"), ("f8", "f64")]
)
def test_inputs_of_each_type_are_made(dtype, name):
    assert ["x", f"{name}[4]", "made"] in rows(identity(dtype), "-s", "n=4")


def test_sizes_that_cannot_be_met_are_refused():
    assert '"rows" is unknown; the model has "batch"' in complaint("bench", AFFINE, "-s", "rows=2")
    clash = complaint("bench", AFFINE, "-s", "batch=2", given("x", [[1, 2]]))
    assert '"batch" is 2, but the input "x" is f32[1,2]' in clash
    assert "must be given as a file" in complaint("bench", ANY_RANK)
