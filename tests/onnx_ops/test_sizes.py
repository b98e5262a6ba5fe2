"""Symbolic sizes, sizes that come from data, and what happens when a run breaks an assumption."""

import ctypes

import numpy as np
import pytest

from examples.python.tenon import TenonError

from .models import assert_agrees, assert_same, floats, ints, is_compiled, load, parse, run

NUMBERS = {
    "zero": ints(0),
    "one": ints(1),
    "two": ints(2),
    "back": ints(-1),
    "end": ints(2**63 - 1),
}
NUMBERS["three"] = np.float32([3])
# As exporters write them. Each has x[n, m], and `n` and `m` as vectors of one element.
IDIOMS = {
    "reshape by a product": "k = Mul(n, m) s = Concat<axis = 0>(k, back) y = Reshape(x, s)",
    "double and halve": """d = Mul(n, two) h = Div(d, two) s = Concat<axis = 0>(h, m)
        z = Reshape(x, s) y = Add(z, x)""",
    "expand with -1": """s = Concat<axis = 0>(two, back, m) e = Equal(s, back) w = Where(e, one, s)
        y = Expand(x, w)""",
    "positions": """a = Squeeze(zero) b = Squeeze(m) c = Squeeze(one) r = Range(a, b, c)
        f = Cast<to = 1>(r) y = Add(x, f)""",
    "last column": "c = Slice(x, back, end, one) y = Sub(x, c)",
    "tail by a size": """k = Neg(n) z = Concat<axis = 0>(x, x) t = Slice(z, k, end, zero)
        y = Add(t, x)""",
    "pad to a multiple": """r = Mod(m, two) p = Sub(two, r) q = Mod(p, two)
        s = Concat<axis = 0>(zero, zero, zero, q) y = Pad(x, s)""",
    "ceiling in floats": """f = Cast<to = 1>(m) d = Div(f, three) c = Ceil(d) k = Cast<to = 7>(c)
        y = Slice(x, zero, k, one)""",
    "at least 2, in floats": """f = Cast<to = 1>(m) l = Cast<to = 1>(two) s = Squeeze(l)
        c = Clip(f, s) k = Cast<to = 7>(c) y = ConstantOfShape(k)""",
    "through i32": """a = Cast<to = 6>(n) b = Cast<to = 7>(a) s = Concat<axis = 0>(b, one)
        y = Tile(x, s)""",
    "scale by a size": "f = Cast<to = 1>(m) r = Sqrt(f) y = Div(x, r)",
    "count by a reduction": "k = ReduceProd(shape) y = ConstantOfShape(k)",
}
# Symbols cannot decide these.
OPEN_IDIOMS = {
    "squeeze every axis": "z = Neg(x) y = Squeeze(z)",
    "branch on a size": """c = Equal(n, one) y = If(c) <
        then_branch = a () => (float r) { r = Squeeze(x, zero) },
        else_branch = b () => (float r) { r = Neg(x) }>""",
    "root of a size": """f = Cast<to = 1>(m) r = Sqrt(f) k = Cast<to = 7>(r)
        y = Slice(x, zero, k, one)""",
    "non-zeros": "p = Relu(x) i = NonZero(p) t = Transpose(i) y = GatherND(x, t)",
    "length from data": """a = Abs(x) t = ReduceSum<keepdims = 0>(a)
        b = Constant<value_float = 0.0>() d = Constant<value_float = 0.7>() y = Range(b, t, d)""",
}


def idiom(nodes):
    model = parse(
        f"""idiom (float[n, m] x) => (float y) {{
            shape = Shape(x) n = Gather(shape, zero) m = Gather(shape, one) {nodes}
        }}""",
        **NUMBERS,
    )
    for graph in [model.graph] + [each.g for node in model.graph.node for each in node.attribute]:
        for output in graph.output:
            output.type.tensor_type.ClearField("shape")
    return model


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (3, 1), (4, 7)])
@pytest.mark.parametrize("name", IDIOMS | OPEN_IDIOMS)
def test_an_idiom_gives_what_onnx_runtime_does(tn, name, shape):
    model = idiom((IDIOMS | OPEN_IDIOMS)[name])
    assert_agrees(tn, model, floats(*shape))
    assert is_compiled(tn, load(tn, model), floats(*shape)) == (name in IDIOMS)


@pytest.mark.parametrize("sizes", [(3, 3), (1, 3), (3, 1), (0, 1)])
@pytest.mark.parametrize("result", ["y = Identity(z)", "s = Shape(z) y = ConstantOfShape(s)"])
def test_two_unknown_sizes_broadcast_either_way(tn, sizes, result):
    model = parse(f"sum (float[n] a, float[m] b) => (float[?] y) {{ z = Add(a, b) {result} }}")
    assert_agrees(tn, model, *map(floats, sizes))


def test_a_size_of_0_still_copies_in_a_reshape(tn):
    model = parse(
        """copy (float[n, 2] x, float[m] z) => (float[?, ?] y) {
            k = Shape(z) s = Concat<axis = 0>(k, back) y = Reshape(x, s)
        }""",
        back=ints(-1),
    )
    for count in (0, 2):
        assert_agrees(tn, model, floats(3, 2), floats(count))


@pytest.mark.parametrize("rows", ["n", "0"])
def test_an_empty_batch_keeps_the_size_that_a_reshape_infers(tn, rows):
    text = f"flat (float[{rows}, 2, 6] x) => (float[?, ?, ?] y) {{ y = Reshape(x, s) }}"
    [y] = run(tn, load(tn, parse(text, s=ints(0, -1, 4))), floats(0, 2, 6))
    assert y.shape == (0, 3, 4)


def test_an_empty_axis_can_be_padded_by_a_size_that_turns_out_0(tn):
    model = parse(
        """edge (float[n] z, float[0] x) => (float[?] y) {
            k = Shape(z) s = Concat<axis = 0>(k, k) y = Pad<mode = "edge">(x, s)
        }"""
    )
    assert_agrees(tn, model, floats(0), floats(0))


def test_a_scaled_size_rounds_as_an_f32_does(tn):
    model = parse(
        """long (uint8[1, 1, n] x) => (int64[3] y) { z = Resize(x, "", scales) y = Shape(z) }""",
        scales=np.float32([1, 1, 3]),
    )
    length = 2**23 + 1
    [y] = run(tn, load(tn, model), np.zeros((1, 1, length), np.uint8))
    assert y[2] == int(np.float32(length) * np.float32(3)) != 3 * length


def test_runs_that_record_again_share_a_plan_whatever_their_one_token(tn):
    table = floats(50, 80)
    model = parse(
        """merged (int64[1, 1] token, bool cached) => (float[?, ?, ?] y) {
            e = Gather(table, token) h = Tanh(e)
            y = If(cached) <then_branch = a () => (float[?, ?, ?] r) { r = Concat<axis = 1>(h, e) },
                            else_branch = b () => (float[?, ?, ?] r) { r = Neg(h) }>
        }""",
        table=table,
    )
    program, plans = load(tn, model), []
    for token in (3, 17, -1):
        assert_same(run(tn, program, ints([token]), False), [-np.tanh(table[token])[None, None]])
        plans.append(tn.get_stat(tn.device, "cache_misses"))
    assert plans == plans[:1] * 3


def test_declared_sizes_may_be_wrong(tn):
    model = parse("wrong (float[n] a, float[n] b) => (float[7] y) { y = Concat<axis = 0>(a, b) }")
    a, b = floats(2), floats(3)
    assert_same(run(tn, load(tn, model), a, b), [np.concatenate([a, b])])


def test_nothing_before_a_size_from_data_is_computed_twice(tn):
    weight = floats(80, 80)
    model = parse(
        """stages (float[n, 80] x) => (float[?, 80] y) {
            h = MatMul(x, w) t = Transpose(h) s = ReduceSum<keepdims = 0>(h, one)
            p = Greater(s, zero) c = Compress<axis = 1>(t, p) y = Transpose(c)
        }""",
        w=weight,
        one=ints(1),
        zero=np.float32(0),
    )
    program, x = load(tn, model), floats(9, 80)
    tn.set("profile", 1)
    tn.profile(tn.device, "chrome_trace")
    h = x @ weight
    assert_same(run(tn, program, x), [h[h.sum(1) > 0]])
    assert tn.string(tn.profile(tn.device, "chrome_trace")).count('"name":"dot') == 1


def test_ports_have_names_types_and_dimensions(tn):
    model = parse(
        """ports (float[batch, 3] x, int64[?] i, float[3] w) => (float[9, 9] y, int64[2, found] z) {
            d = Concat<axis = 0>(x, x) y = Mul(d, w) z = Identity(i)
        }""",
        w=floats(3),
    )
    model.producer_name = "a test"
    model.metadata_props.add(key="größe", value="klein")
    program = load(tn, model)

    def describe(role, index):
        name = tn.string(getattr(tn, f"program_{role}_name")(program, index))
        port = getattr(tn, f"program_{role}")(program, index)
        dims = (ctypes.c_int64 * tn.rank(port))()
        tn.dims(port, dims)
        return name, tn.type_of(port), [tn.string(tn.dim_to_text(dim)) for dim in dims]

    assert (tn.program_input_count(program), tn.program_output_count(program)) == (2, 2)
    assert describe("input", 0) == ("x", "f32", ["batch", "3"])
    assert describe("input", 1) == ("i", "i64", ["i[0]"])
    assert describe("output", 0) == ("y", "f32", ["(2 * batch)", "3"])
    keys = [
        tn.string(tn.program_metadata_key(program, i))
        for i in range(tn.program_metadata_count(program))
    ]
    metadata = {key: tn.string(tn.program_metadata(program, key)) for key in keys}
    assert metadata == {
        "graph_name": "ports",
        "größe": "klein",
        "ir_version": "10",
        "opset": "18",
        "producer_name": "a test",
    }
    with pytest.raises(TenonError, match="index is 2, but the program has 2 inputs"):
        tn.program_input(program, 2)


def test_a_loaded_program_can_be_explained(tn):
    for name in ("last column", "non-zeros"):
        program = load(tn, idiom((IDIOMS | OPEN_IDIOMS)[name]))
        plan = tn.string(tn.program_explain(program, [tn.tensor(floats(2, 3))], "text"))
        assert ("sub" if name in IDIOMS else "gather") in plan
