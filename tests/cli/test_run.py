"""Inputs by name, their conversion, and the files for outputs."""

from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto, helper

from .command import AFFINE, ANY_RANK, complaint, given, identity, printed, save_model


def test_outputs_are_printed_and_saved():
    inputs = given("shift", [10, 20]), given("x", [[1, 1]])
    assert printed("run", AFFINE, *inputs) == "y: f32[1,2]\n[[14.0, 26.0]]\ntotal: f32[] 40.0\n"
    assert "new/folder/y.npy" in printed("run", AFFINE, *inputs, "-o", "new/folder", "--threads=1")
    assert np.load("new/folder/y.npy").tolist() == [[14, 26]]
    assert np.load("new/folder/total.npy") == 40
    assert "cannot make the folder x.npy/a" in complaint("run", AFFINE, *inputs, "-o", "x.npy/a")


def test_a_long_output_is_shown_by_its_edges_unless_asked_for():
    words = "run", ANY_RANK, given("x", range(200))
    assert "-123.0" not in printed(*words)
    assert "-123.0" in printed(*words, "--elements", "200")


@pytest.mark.parametrize(
    ("names", "fault"),
    [
        (["x"], '"shift" is missing'),
        (["x", "shift", "x"], '"x" is repeated'),
        (["x", "bias"], '"bias" is unknown'),
    ],
)
def test_a_wrong_name_lists_the_right_ones(names, fault):
    message = complaint("run", AFFINE, *(f"{name}=absent.npy" for name in names))
    assert message == f'tenon: the input {fault}; the model takes "x", "shift"\n'


def test_a_name_and_a_path_may_hold_an_equals_sign():
    assert "7.0" in printed("run", identity(np.float32, "a=b"), given("a=b", [7]))


@pytest.mark.parametrize(
    ("values", "stored", "declared"),
    [
        ([-(2**31), 5], "i8", "i4"),
        ([255], "u1", "i8"),
        ([2**63 - 1], "i8", "u8"),
        ([0.5, np.nan, -np.inf], "f8", "f4"),
        ([0.1], "f2", "f8"),
        ([], "f8", "f4"),
    ],
)
def test_another_width_is_converted_if_that_is_exact(values, stored, declared):
    printed("run", identity(declared), given("x", values, stored), "--output", ".")
    expected = np.array(values, stored).astype(declared)
    np.testing.assert_array_equal(np.load("y.npy"), expected, strict=True)


@pytest.mark.parametrize(
    ("value", "stored", "declared"),
    [
        (2**31, "i8", "i4"),
        (-1, "i8", "u8"),
        (-1, "i1", "u4"),
        (2**63, "u8", "i8"),
        (0.1, "f8", "f4"),
        (1e6, "f4", "f2"),
    ],
)
def test_a_conversion_that_changes_a_value_is_refused(value, stored, declared):
    assert "x.npy exactly" in complaint("run", identity(declared), given("x", [1, value], stored))


def test_another_kind_or_shape_is_refused():
    assert "must be f32" in complaint("run", identity("f4"), given("x", [1], "i4"))
    assert '"x"' in complaint("run", AFFINE, given("x", [[1, 2, 3]]), given("shift", [1, 2]))


def test_every_output_gets_a_file_of_its_own_inside_the_folder():
    names = ["../up", "/root", "a/b", "a%2Fb", "a_b", "..", "-o", "y", "Y", "y~8", "\x1b\n"]
    names += ["z" * 300, "z" * 301]
    nodes = [helper.make_node("Sum", ["x"] * i, [name]) for i, name in enumerate(names, 1)]
    outputs = [(name, TensorProto.FLOAT) for name in names]
    model = save_model(nodes, [("x", TensorProto.FLOAT)], outputs)
    assert "\x1b" not in printed("run", model, given("x", [1]), "-o", "out")

    assert {path.name for path in Path().iterdir()} == {"model.onnx", "x.npy", "out"}
    files = {path.name: np.load(path).item() for path in Path("out").iterdir()}
    assert sorted(files.values()) == list(range(1, len(names) + 1))
    assert len({name.lower() for name in files if name[0] not in ".-"}) == len(names)
    assert (files["%2E.%2Fup.npy"], files["y.npy"], files["Y~8.npy"]) == (1, 8, 9)


def test_bf16_is_saved_as_f32():
    cast = helper.make_node("Cast", ["x"], ["y"], to=TensorProto.BFLOAT16)
    model = save_model([cast], [("x", TensorProto.FLOAT)], [("y", TensorProto.BFLOAT16)])
    printed("run", model, given("x", [1.5, 257]), "-o", ".")
    np.testing.assert_array_equal(np.load("y.npy"), np.float32([1.5, 256]), strict=True)
