"""The element types that ONNX has and Tenon lacks."""

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from .models import RANDOM, assert_agrees, assert_same, floats, ints, load, parse, run


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("INT4", [-8, 7, -1, 0, 3]),
        ("UINT4", [15, 0, 9, 1, 8]),
        ("INT2", [-2, 1, -1, 0, 1]),
        ("FLOAT8E4M3FN", [448, -0.5, 2**-9, 0, 3.5]),
        ("FLOAT8E5M2FNUZ", [57344, -0.5, 2**-17, 0, 3.5]),
        ("FLOAT4E2M1", [6, -0.5, 1.5, 0, -4]),
    ],
)
@pytest.mark.parametrize("is_raw", [False, True])
def test_narrow_weights_are_read_exactly(tn, kind, values, is_raw):
    model = parse("narrow (float scale) => (float[5] y) { y = DequantizeLinear(w, scale) }", 25)
    number = getattr(TensorProto, kind)
    stored = np.array(values).astype(helper.tensor_dtype_to_np_dtype(number))
    weight = (
        numpy_helper.from_array(stored, "w")
        if is_raw
        else helper.make_tensor("w", number, [5], values)
    )
    model.graph.initializer.append(weight)
    assert_same(run(tn, load(tn, model), np.float32(2)), [np.array(values, np.float32) * 2], 0)


@pytest.mark.parametrize(
    "kind", ["INT4", "UINT4", "FLOAT8E4M3FN", "FLOAT8E4M3FNUZ", "FLOAT8E5M2", "FLOAT4E2M1"]
)
def test_activations_round_to_a_narrow_type_and_back(tn, kind):
    model = parse(
        """narrow (float[n] x, float scale) => (float[n] y) {
            zero = Reshape(zeros, no_axes)
            q = QuantizeLinear(x, scale, zero)
            y = DequantizeLinear(q, scale, zero)
        }""",
        23,
        no_axes=ints(),
    )
    model.graph.initializer.append(
        helper.make_tensor("zeros", getattr(TensorProto, kind), [1], [0])
    )
    x = np.concatenate(
        [floats(500) * 10.0 ** RANDOM.integers(-5, 6, 500), np.arange(-40, 40) / 8]
    ).astype(np.float32)
    want = ReferenceEvaluator(model).run(None, {"x": x, "scale": np.array(0.5, np.float32)})
    assert_same(run(tn, load(tn, model), x, np.float32(0.5)), want, 0)


@pytest.mark.parametrize(
    ("settings", "exponents"),
    [
        ("saturate = 1", [3, 4, 4, -9, -127, -127, 127, 127]),
        ('round_mode = "down"', [3, 3, 3, -10, -127, -127, 127, 127]),
        ('round_mode = "nearest", saturate = 0', [3, 3, 4, -10, -127, np.nan, np.nan, np.nan]),
    ],
)
def test_a_scale_rounds_to_a_power_of_two(tn, settings, exponents):
    text = f"""g (float[n] x) => (float[n] y) {{
        p = Cast<to = 24, {settings}>(x) y = Cast<to = 1>(p) }}"""
    x = np.float32([8, 8.000001, 12, 0.001, 2**-127, 0, 3e38, np.inf, np.nan])
    [y] = run(tn, load(tn, parse(text, 24)), x)
    np.testing.assert_array_equal(y, 2.0 ** np.array([*exponents, np.nan]))


@pytest.mark.parametrize("axis", [0, 1])
def test_rows_of_four_bits_are_gathered(tn, axis):
    model = parse(
        f"""
        rows (int64[2] i, float[{2 if axis == 0 else 32}, {32 if axis == 0 else 2}] s)
            => (float[2, 32] y) {{
            y = com.microsoft.GatherBlockQuantized<block_size = 16, quantize_axis = {axis}>(w, i, s)
        }}""",
        21,
    )
    model.graph.initializer.append(
        helper.make_tensor("w", TensorProto.INT4, [32, 32], RANDOM.integers(-8, 8, 1024))
    )
    assert_agrees(tn, model, ints(30, 2), floats(2, 32) if axis == 0 else floats(32, 2))
