"""The tests in the `onnx` package whose inputs and outputs are tensors of Tenon's types."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, numpy_helper

from examples.python.tenon import TenonError

from .models import load, run

DATA = Path(onnx.__file__).parent / "backend/test/data"
TYPES = set(range(TensorProto.FLOAT, TensorProto.BFLOAT16 + 1)) - {TensorProto.STRING}
# What is out of scope is refused by name.
UNSUPPORTED = ("ai.onnx.ml", "ai.onnx.preview.training", "ImageDecoder")
# Their expected values come from NumPy's generator. test_random.py checks their distributions.
RANDOM = ("test_bernoulli", "test_training_dropout")


def has_plain_tensors(folder):
    graph = onnx.load(folder / "model.onnx").graph
    return all(each.type.tensor_type.elem_type in TYPES for each in [*graph.input, *graph.output])


CASES = sorted(filter(has_plain_tensors, (path.parent for path in DATA.glob("*/*/model.onnx"))))


def read_all(folder, pattern):
    paths = sorted(folder.glob(pattern), key=lambda path: int(path.stem.split("_")[1]))
    return [numpy_helper.to_array(onnx.load_tensor(path)) for path in paths]


def out_of_scope(model):
    names = [f"{node.domain}.{node.op_type}".lstrip(".") for node in model.graph.node]
    return [name for name in names if name.startswith(UNSUPPORTED)]


def as_exported(model, inputs):
    """As exporters write a model: the large inputs have symbolic sizes, and the rest, such as
    shapes and axes, are constants. Gives the inputs that are left."""
    graph = model.graph
    stored = {each.name for each in graph.initializer}
    left = []
    for info, values in zip([each for each in graph.input if each.name not in stored], inputs):
        if left and values.ndim <= 1:
            graph.initializer.append(numpy_helper.from_array(values, info.name))
            continue
        left.append(values)
        for axis, dim in enumerate(info.type.tensor_type.shape.dim):
            dim.dim_param = f"{info.name}_{axis}"
    return left


def expected_outputs(folder, inputs):
    """The package's, but for six cases whose values were made wrongly."""
    outputs = read_all(folder / "test_data_set_0", "output_*.pb")
    if folder.name.startswith("test_dft_inverse"):  # Rounding in f32 left 5e-7 where 0 is right.
        spectrum = np.fft.ifft(inputs[0].astype(np.float64) @ [1, 1j], axis=1)
        return [np.stack([spectrum.real, spectrum.imag], -1).astype(np.float32)]
    if folder.name.startswith("test_qlinearmatmul") and "_int8" in folder.name:
        a, a_scale, a_zero, b, b_scale, b_zero, scale, zero = (x.astype(np.float64) for x in inputs)
        exact = np.rint((a - a_zero) @ (b - b_zero) * a_scale * b_scale / scale) + zero
        # They wrapped, where the operator's definition saturates.
        return [
            np.where(np.abs(exact + 0.5) < 128, outputs[0], exact.clip(-128, 127)).astype(np.int8)
        ]
    return outputs


def assert_as_expected(got, want):
    """With the tolerances of the package's own runner."""
    if want.dtype.name == "bfloat16":
        want = want.astype(np.float32)
    assert (got.dtype, got.shape) == (want.dtype, want.shape)
    if want.dtype.kind in "fc":
        np.testing.assert_allclose(got, want, rtol=1e-3, atol=1e-7)
    else:
        np.testing.assert_array_equal(got, want)


def test_nearly_all_of_the_cases_are_in_scope():
    refused = [folder for folder in CASES if out_of_scope(onnx.load(folder / "model.onnx"))]
    assert (len(CASES), len(refused)) == (1593, 22)


@pytest.mark.parametrize(
    "form", ["as_written", pytest.param("as_exported", marks=pytest.mark.thorough)]
)
@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_a_case(tn, folder, form):
    model = onnx.load(folder / "model.onnx")
    if names := out_of_scope(model):
        with pytest.raises(TenonError, match=f"does not support: .*{names[0]}"):
            load(tn, model)
        return
    inputs = read_all(folder / "test_data_set_0", "input_*.pb")
    expected = expected_outputs(folder, inputs)
    if form == "as_exported":
        inputs = as_exported(model, inputs)
    for got, want in zip(run(tn, load(tn, model), *inputs), expected, strict=True):
        if folder.name.startswith(RANDOM) and "zero_ratio" not in folder.name:
            assert (got.dtype, got.shape) == (want.dtype, want.shape)
        else:
            assert_as_expected(got, want)


def test_the_manual_lists_every_op_of_the_default_domain_that_is_in_scope():
    page = (Path(__file__).parents[2] / "docs/onnx-ops.md").read_text()
    listed = {op for row in page.splitlines()[7:] for op in row.split("|")[2].strip().split(", ")}
    defined = {each.name for each in onnx.defs.get_all_schemas_with_history() if not each.domain}
    on_strings = {"RegexFullMatch", "StringConcat", "StringNormalizer", "StringSplit"}
    assert defined - listed == on_strings | {"ImageDecoder"}
