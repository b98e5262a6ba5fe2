"""Branches, loops, sequences and a model's own functions."""

import threading

import numpy as np
import pytest

from examples.python.tenon import TenonError
from tests.oracle.session import library

from .models import (
    assert_agrees,
    assert_same,
    bad_index,
    floats,
    ints,
    is_compiled,
    load,
    parse,
    run,
)

ONE = {"one": ints(1), "zero": ints(0), "limit": np.float32(100), "yes": np.array(True)}
# Each takes x[n] and a count, and says whether it stays one program.
LOOPS = {
    "counted by a size": (
        True,
        """k = Size(x) y, z = Loop(k, "", x) <body = b (int64 i, bool c, float[?] s)
            => (bool d, float[?] t, float u) {
            d = Identity(c) e = Gather(x, i) t = Add(s, e) u = ReduceSum<keepdims = 0>(t) }>""",
    ),
    "until a condition": (
        True,
        """y = Loop(count, yes, x) <body = b (int64 i, bool c, float[?] s) => (bool d, float[?] t) {
            t = Add(s, s) m = ReduceL1<keepdims = 0>(t) d = Less(m, limit) }> z = Identity(x)""",
    ),
    "stacking until a condition": (
        False,
        """y, z = Loop(count, yes, x) <body = b (int64 i, bool c, float[?] s)
            => (bool d, float[?] t, float m) {
            t = Add(s, s) m = ReduceL1<keepdims = 0>(t) d = Less(m, limit) }>""",
    ),
    "growing": (
        False,
        """y = Loop(count, yes, x) <body = b (int64 i, bool c, float[?] s) => (bool d, float[?] t) {
            d = Identity(c) f = Cast<to = 1>(i) g = Unsqueeze(f, zero) t = Concat<axis = 0>(s, g) }>
        z = Identity(x)""",
    ),
    "slicing by its number": (
        False,
        """y, z = Loop(count, yes, x) <body = b (int64 i, bool c, float[?] s)
            => (bool d, float[?] t, float u) {
            d = Identity(c) t = Neg(s) j = Unsqueeze(i, zero) p = Slice(x, zero, j)
            u = ReduceSum<keepdims = 0>(p) }>""",
    ),
    "filling a sequence": (
        False,
        """q = SequenceConstruct(x)
        r = Loop(count, yes, q) <body = b (int64 i, bool c, seq(float[?]) s)
            => (bool d, seq(float[?]) t) {
            d = Identity(c) e = SequenceAt(s, i) f = Mul(e, x) t = SequenceInsert(s, f) }>
        y = ConcatFromSequence<axis = 0>(r) z = Identity(x)""",
    ),
    "nested in a branch": (
        True,
        """a = ReduceSum<keepdims = 0>(x) p = Less(a, limit) z = Identity(x)
        y = If(p) <else_branch = e () => (float[?] r) { r = Neg(x) },
                   then_branch = t () => (float[?] r) {
            r = Loop(count, yes, x) <body = b (int64 i, bool c, float[?] s)
                => (bool d, float[?] u) { d = Identity(c) u = Sin(s) }> }>""",
    ),
}


@pytest.mark.parametrize("count", [0, 1, 9])
@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_gives_what_onnx_runtime_does(tn, name, count):
    stays_compiled, nodes = LOOPS[name]
    model = parse(
        f"loop (float[n] x, int64 count) => (float[?] y, float[?] z) {{ {nodes} }}", **ONE
    )
    inputs = floats(3), ints(count)[0]
    assert_agrees(tn, model, *inputs)
    assert count == 0 or is_compiled(tn, load(tn, model), *inputs) == stays_compiled


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("r = Gather(x, far)", bad_index('node "wrong"', 7)),
        ("r = Reshape(x, far)", 'node "wrong"'),
        ("r = Gather(zero, far)", bad_index('node "wrong"', 7)),
    ],
)
def test_only_the_branch_that_is_taken_can_fail(tn, wrong, message):
    model = parse(
        f"""branch (bool c, float[1] x) => (float[?] y) {{
            y = If(c) <then_branch = a () => (float[?] r) {{ r = Neg(x) }},
                       else_branch = b () => (float[?] r) {{ [wrong] {wrong} }}>
        }}""",
        far=ints(7, 8),
        zero=floats(1),
    )
    program = load(tn, model)
    assert_same(run(tn, program, True, np.float32([2])), [np.float32([-2])])
    with pytest.raises(TenonError, match=message):
        run(tn, program, False, np.float32([2]))


def test_a_scan_goes_along_any_axis_in_either_direction(tn):
    model = parse("""
        scan (float[2] s, float[2, n] a, float[n, 2] b) => (float[2] y, float[2, n] z) {
            y, z = Scan<num_scan_inputs = 2,
                        scan_input_axes = [-1, 0], scan_input_directions = [0, 1],
                        scan_output_axes = [1], scan_output_directions = [1],
                        body = step (float[2] t, float[2] p, float[2] q)
                            => (float[2] u, float[2] v) {
                            w = Mul(t, p) u = Add(w, q) v = Tanh(u) }>(s, a, b)
        }""")
    inputs = floats(2), floats(2, 5), floats(5, 2)
    assert_agrees(tn, model, *inputs)
    assert is_compiled(tn, load(tn, model), *inputs)


def test_functions_take_attributes_defaults_and_absent_inputs(tn):
    model = parse("""
        main (float[n] x, float low) => (float[n] y, float[n] z) {
            y = local.outer<slope = 0.25>(x, low)
            z = local.outer(x)
        }
        <domain: "local", opset_import: ["": 18, "local": 1]>
        outer <slope: float = 0.5> (x, low) => (y) {
            z = local.inner<rate: float = @slope>(x) y = Clip(z, low) }
        <domain: "local", opset_import: ["": 18]>
        inner <rate> (x) => (y) { y = LeakyRelu<alpha: float = @rate>(x) }""")
    got = run(tn, load(tn, model), np.float32([-8, -2, 3]), np.float32(-1))
    assert_same(got, [np.float32([-1, -0.5, 3]), np.float32([-4, -1, 3])], 0)


def test_nodes_may_be_out_of_order(tn):
    model = parse("backwards (float[2] x) => (float[2] y) { y = Neg(b) b = Add(a, x) a = Abs(x) }")
    assert_same(run(tn, load(tn, model), np.float32([-1, 2])), [np.float32([0, -4])], 0)


@pytest.mark.parametrize("stacked", ["", ", float[2] u"])
def test_a_loop_that_never_ends_can_be_cancelled(tn, stacked):
    model = parse(
        f"""forever (float[2] x) => (float[2] y) {{
            y {", z" if stacked else ""} = Loop("", yes, x) <
                body = b (int64 i, bool c, float[2] s) => (bool d, float[2] t {stacked}) {{
                d = Identity(c) t = Sin(s) u = Cos(s) }}>
        }}""",
        **ONE,
    )
    program, scope = load(tn, model), tn.scope_open()
    x = tn.tensor(floats(2))
    canceller = threading.Timer(0.05, tn.scope_cancel, [scope])
    canceller.start()
    with pytest.raises(TenonError) as raised:
        library().run(scope, program, [x])
    canceller.join()
    assert raised.value.code == tn.CANCELLED
