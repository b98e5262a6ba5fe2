"""Layers that exporters spell out run as one op, and what only resembles them keeps its meaning."""

import numpy as np
import pytest

from tests.oracle.session import DEVICE

from .models import (
    assert_agrees,
    assert_same,
    floats,
    ints,
    load,
    one_node,
    parse,
    run,
    run_in_onnx_runtime,
    upload,
)

NUMBERS = {"half": 0.5, "one": 1, "two": 2, "three": 3, "zero": 0, "eps": 1e-5, "root2": 2**0.5}
NUMBERS |= {"slope": (2 / np.pi) ** 0.5, "cubic": 0.044715, "lowest": np.finfo("f4").min}
WEIGHTS = {name: np.array(value, "f4") for name, value in NUMBERS.items()} | {
    **{f"i{i}": ints(i) for i in (0, 1, 2, 4, 8)},
    **{"last": ints(-1), "w": floats(8), "b": floats(8), "column": floats(5, 1)},
    **{"cos": floats(5, 8), "sin": floats(5, 8), "causal": np.tri(5, dtype=bool)},
    **{"padding": np.where(np.arange(5) < 3, 0, np.finfo("f4").min).astype("f4")},
    **{"no_row": np.where(np.arange(5)[:, None] > np.arange(5), 0, -np.inf).astype("f4")},
    **{"stretch": ints(1, 2, 2, 5, 8), "heads": ints(-1, 4, 5, 8), "flat": ints(-1, 5, 8)},
    **{"turned": ints(-1, 4, 8, 5), "twice": ints(1, 2, 1, 1, 1)},
}

CENTERED = "m = ReduceMean(x, last) d = Sub(x, m) s = Pow(d, two) v = ReduceMean(s, last)"
NORMED = f"{CENTERED} e = Add(v, eps) r = Sqrt(e) n = Div(d, r)"
ROOT = "s = Mul(x, x) v = ReduceMean(s, last) e = Add(eps, v) r = Sqrt(e)"
GATE = "a = Div(x, root2) e = Erf(a) g = Add(e, one)"
CUBIC = """p = Pow(x, three) c = Mul(p, cubic) s = Add(x, c) a = Mul(s, slope) t = Tanh(a)
    g = Add(one, t) h = Mul(x, half) y = Mul(h, g)"""
ROTARY = """a = Slice(x, i0, i4, last) z = Slice(x, i4, i8, last) n = Neg(z)
    t = Concat<axis = -1>(n, a) p = Mul(x, cos) q = Mul(t, sin) y = Add(p, q)"""
SCORES = "k = Sin(x) v = Cos(x) t = Transpose<perm = [0, 1, 3, 2]>(k) s = MatMul(x, t)"
MIXED = "p = Softmax(m) y = MatMul(p, v)"
GROUPED = """g = Slice(x, i0, i2, i1) u = Unsqueeze(g, i2) e = Expand(u, stretch)
    k = Reshape(e, heads) f = Reshape(k, flat) o = Transpose<perm = [0, 2, 1]>(f)
    t = Reshape(o, turned) a = Mul(x, half) c = Mul(t, half) m = MatMul(a, c)
    p = Softmax(m) y = MatMul(p, k)"""

# The nodes, a word that the plan has, and one that it lacks.
LAYERS = {
    "bare layer norm": (f"{NORMED} y = Identity(n)", "layer_norm", "sqrt"),
    "layer norm": (f"{NORMED} o = Mul(n, w) y = Add(b, o)", "layer_norm", "mul"),
    "norm with a weight by row": (f"{NORMED} y = Mul(n, column)", "layer_norm", "sqrt"),
    "norm of another axis": (NORMED.replace("last", "i2") + " y = Neg(n)", "sqrt", "layer_norm"),
    "norm by two axes": (NORMED.replace("x, last", "x, i2") + " y = Neg(n)", "sqrt", "layer_norm"),
    "rms norm": (f"{ROOT} i = Reciprocal(r) n = Mul(x, i) y = Mul(w, n)", "rms_norm", "mul"),
    "rms norm, cast": (
        f"{ROOT} i = Div(one, r) n = Mul(x, i) c = Cast<to = 1>(n) y = Mul(w, c)",
        *("rms_norm", "mul"),
    ),
    "another's rms": (f"{ROOT} o = Neg(x) y = Div(o, r)", "sqrt", "rms_norm"),
    "gelu": (f"{GATE} p = Mul(x, g) y = Mul(p, half)", "erf", "div"),
    "gelu, halved first": (f"{GATE} h = Mul(half, g) y = Mul(x, h)", "erf", "div"),
    "not gelu": (f"{GATE} p = Mul(x, g) y = Mul(p, two)", "div", "sigmoid"),
    "gelu by tanh": (CUBIC, "sigmoid", "tanh"),
    "not gelu by tanh": (CUBIC.replace("three", "two"), "tanh", "sigmoid"),
    "rotary": (ROTARY, "mul", "concatenate"),
    "not rotary": (ROTARY.replace("i4, i8", "i0, i4"), "concatenate", "attention"),
    "attention": (f"{SCORES} d = Div(s, two) m = Add(d, padding) {MIXED}", "attention", "softmax"),
    "two masks": (
        f"{SCORES} c = Where(causal, s, lowest) m = Add(padding, c) {MIXED}",
        *("attention", "softmax"),
    ),
    "a guarded softmax": (
        f"""{SCORES} m = Add(s, no_row) p = Softmax(m) n = IsNaN(p) g = Where(n, zero, p)
        y = MatMul(g, v)""",
        *("attention", "softmax"),
    ),
    "grouped heads": (GROUPED, "attention", "softmax"),
    "tiled heads": (
        GROUPED.replace("(g, i2)", "(g, i1)").replace("stretch", "twice"),
        *("attention", "softmax"),
    ),
    "a scaled mask": (
        f"{SCORES} a = Add(s, column) m = Mul(a, half) {MIXED}",
        *("softmax", "attention"),
    ),
    "a softmax over queries": (
        f"{SCORES} p = Softmax<axis = 2>(s) y = MatMul(p, v)",
        *("dot", "attention"),
    ),
    "weights that are read twice": (
        f"{SCORES} p = Softmax(s) o = MatMul(p, v) r = ReduceMax(p) y = Add(o, r)",
        *("softmax", "attention"),
    ),
}


@pytest.mark.parametrize("name", LAYERS)
def test_a_spelled_layer_keeps_its_values_in_fewer_steps(tn, name):
    nodes, kept, lost = LAYERS[name]
    model = parse(
        f"layer (float[batch, 4, 5, 8] x) => (float[?, ?, ?, ?] y) {{ {nodes} }}", **WEIGHTS
    )
    x = floats(2, 4, 5, 8)
    assert_agrees(tn, model, x)
    plan = tn.string(tn.program_explain(load(tn, model), [upload(tn, x)], tn.PLAN_FORMAT_TEXT))
    assert kept in plan
    assert lost not in plan


QUANTIZED = {"scale": np.array(0.02, "f4"), "middle": np.array(121, "u1"), "b": floats(20)}
QUANTIZED |= {"scales": np.abs(floats(20)) / 100, "zeros": np.zeros(20, "i1")}


# The layer, the shapes of its input and its weight, the weight's axis of outputs, and the kernel.
@pytest.mark.parametrize(
    ("layer", "x", "w", "axis", "kernel"),
    [
        ("MatMul(d, w)", (2, 3, 18), (18, 20), 1, "byte_product"),
        ("MatMul(d, w)", (2, 3, 20), (20, 18), 0, "dot"),
        ("Gemm<transB = 1, alpha = 2.0>(d, w, b)", (3, 18), (20, 18), 0, "byte_product"),
        ("Conv(d, w, b)", (2, 16, 5, 4), (20, 16, 1, 1), 0, "byte_product"),
        (
            "Conv<pads = [1, 0, 2, 1], strides = [2, 1]>(d, w)",
            (1, 17, 6, 5),
            (20, 17, 3, 2),
            0,
            "byte_product",
        ),
        (
            'Conv<dilations = [2], auto_pad = "NOTSET">(d, w, b)',
            (2, 16, 9),
            (20, 16, 3),
            0,
            "byte_product",
        ),
        ("Conv<group = 2>(d, w, b)", (1, 32, 4, 4), (20, 16, 3, 3), 0, "conv"),
    ],
)
def test_a_layer_of_dequantized_operands_multiplies_their_integers(tn, layer, x, w, axis, kernel):
    sizes = ", ".join(["batch", *map(str, x[1:])])
    model = parse(
        f"""layer (float[{sizes}] x) => (float[{", ".join("?" * len(x))}] y) {{
            q = QuantizeLinear(x, scale, middle) d = DequantizeLinear(q, scale, middle)
            w = DequantizeLinear<axis = {axis}>(bytes, scales, zeros) y = {layer} }}""",
        bytes=(floats(*w) * 60).clip(-128, 127).astype("i1"),
        **QUANTIZED,
    )
    assert_agrees(tn, model, floats(*x))
    inputs = [upload(tn, floats(*x))]
    plan = tn.string(tn.program_explain(load(tn, model), inputs, tn.PLAN_FORMAT_TEXT))
    assert kernel in plan or DEVICE != "cpu"


@pytest.mark.parametrize(("bits", "has_zeros"), [(2, True), (4, False), (4, True), (8, False)])
@pytest.mark.parametrize("size", [1e-7, 1e6])
def test_few_bits_at_accuracy_level_4_stay_in_blocks(tn, bits, has_zeros, size):
    random = np.random.default_rng(bits)
    numbers, zeros = (
        random.integers(0, 256, shape, "u1") for shape in [(6, 4, 8 * bits), 3 * bits]
    )
    inputs = [floats(3, 256), numbers, size * floats(24), zeros if has_zeros else None, None]
    bias = size * floats(6)
    layout = {"K": 256, "N": 6, "bits": bits, "block_size": 64, "weights": range(1, 6)}
    exact, rounding = (
        one_node("com.microsoft.MatMulNBits", [*inputs, bias], accuracy_level=level, **layout)[0]
        for level in (0, 4)
    )
    program = load(tn, rounding)
    assert_same(run(tn, program, inputs[0]), run_in_onnx_runtime(exact, inputs[0]), 0.02)
    plan = tn.program_explain(program, [upload(tn, inputs[0])], tn.PLAN_FORMAT_TEXT)
    assert "block_product" in tn.string(plan)


@pytest.mark.parametrize("zero", [np.int8(-128), np.int8(5), np.uint8(0), np.uint8(200)], ids=str)
@pytest.mark.parametrize("reader", ["Neg(r)", "Add(r, r)", "MatMul(r, w)"])
def test_a_round_trip_through_bytes_keeps_its_values(tn, zero, reader):
    """Every step is exact, since the scales are powers of 2."""
    model = parse(
        f"""layer (uint8[batch, 20] x) => (float[?, ?] y) {{
            d = DequantizeLinear(x, fine, middle) w = DequantizeLinear(bytes, fine)
            p = MatMul(d, w) q = QuantizeLinear(p, coarse, zero)
            r = DequantizeLinear(q, coarse, zero) y = {reader} }}""",
        **{"fine": np.array(2**-6, "f4"), "coarse": np.array(2**-4, "f4"), "zero": np.array(zero)},
        **{
            "middle": QUANTIZED["middle"],
            "bytes": (floats(20, 20) * 60).clip(-99, 99).astype("i1"),
        },
    )
    assert_agrees(tn, model, np.random.default_rng(0).integers(0, 256, (9, 20), "u1"), tolerance=0)
