"""A program's weights, and its function with others in their place."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.oracle.session import Session, TenonError, open_device

from .models import assert_same, floats, ints, load, parse, run, run_in_onnx_runtime, upload

# The weight is read both as it is and through nodes that loading folds.
TIED = """tied (float[batch, 9] x) => (float[batch, 9] y) {
    h = MatMul(x, w) a = Add(h, b) t = Transpose(w) s = Mul(t, gain) y = MatMul(a, s) }"""
WEIGHTS = {"w": floats(9, 8), "b": floats(8), "gain": np.array(0.5, "f4")}


def store_of(tn, **tensors):
    store = tn.store_new()
    for name, tensor in tensors.items():
        tn.store_put(store, name, tensor)
    return store


def weights_of(tn, program):
    store = tn.program_weights(program)
    names = [tn.string(tn.store_name(store, i)) for i in range(tn.store_count(store))]
    return {name: tn.download(tn.store_get(store, name)).values for name in names}


def call(tn, function, *inputs, updates=0):
    return tn.function_call(function, [upload(tn, x) for x in inputs], updates)


def read(tn, tensors):
    return [each.values for each in tn.download_all(tensors)]


def test_weights_have_the_files_names_and_values(tn):
    weights = weights_of(tn, load(tn, parse(TIED, **WEIGHTS, unread=floats(3))))
    assert list(weights) == list(WEIGHTS)
    assert_same(weights.values(), WEIGHTS.values(), 0)


def test_a_function_with_no_replacements_is_the_model_at_any_size(tn):
    model = parse(TIED, **WEIGHTS)
    program = load(tn, model)
    for replacements in (0, tn.program_weights(program)):
        function = tn.program_function(program, replacements)
        for x in (floats(1, 9), floats(5, 9)):
            assert_same(read(tn, call(tn, function, x)), run_in_onnx_runtime(model, x))


def test_gradients_reach_a_weight_through_the_nodes_that_loading_folded(tn):
    variables = {name: tn.variable(upload(tn, values)) for name, values in WEIGHTS.items()}
    function = tn.program_function(load(tn, parse(TIED, **WEIGHTS)), store_of(tn, **variables))
    x, upstream = floats(4, 9), floats(4, 9)
    got = tn.vjp(call(tn, function, x), [upload(tn, upstream)], list(variables.values()))
    w, b, gain = WEIGHTS.values()
    hidden, back = x @ w + b, gain * upstream @ w
    of_gain = np.array((hidden @ w.T * upstream).sum())
    assert_same(read(tn, got), [x.T @ back + gain * upstream.T @ hidden, back.sum(0), of_gain])


def test_a_variable_that_looks_like_part_of_a_layer_is_not_taken_for_it(tn):
    text = """gelu (float[5] x) => (float[5] y) {
        a = Div(x, root2) e = Erf(a) g = Add(e, one) p = Mul(x, g) y = Mul(p, half) }"""
    numbers = {"root2": np.array(2**0.5, "f4"), "one": np.array(1, "f4")}
    half, x = tn.variable(tn.tensor(0.5)), floats(5)
    program = load(tn, parse(text, **numbers, half=np.array(0.5, "f4")))
    function = tn.program_function(program, store_of(tn, half=half))
    tn.assign(half, tn.tensor(3))
    want = run_in_onnx_runtime(parse(text, **numbers, half=np.array(3, "f4")), x)
    assert_same(read(tn, call(tn, function, x)), want)


def test_an_adapter_trains_and_is_merged_into_a_new_model(tn):
    program = load(tn, parse(TIED, **WEIGHTS | {"w": WEIGHTS["w"] / 3}))
    a, b = tn.variable(upload(tn, floats(2, 8) / 3)), tn.variable(tn.zeros([9, 2]))
    adapted = tn.add(tn.store_get(tn.program_weights(program), "w"), tn.matmul(b, a))
    replacements = store_of(tn, w=adapted)
    function, adam = tn.program_function(program, replacements), tn.adam([a, b], tn.scalar(0.02))
    x = floats(2, 9)
    [before] = run(tn, program, x)
    for _ in range(150):
        tn.minimize(adam, tn.mean_all(tn.square(call(tn, function, x)[0])))
    [after] = read(tn, call(tn, function, x))
    assert np.abs(after).max() < np.abs(before).max() / 10

    tuned = tn.program_with_weights(program, store_of(tn, w=tn.add(upload(tn, WEIGHTS["w"] / 3), tn.matmul(b, a))))
    tn.assign(b, tn.zeros([9, 2]))
    assert_allclose(run(tn, tuned, x)[0], after, atol=1e-5)
    assert_array_equal(run(tn, program, x)[0], before)
    assert tn.string(tn.program_input_name(tuned, 0)) == "x"


def test_a_weight_in_a_loop_gets_the_gradient_of_every_iteration(tn):
    text = """loop (float[2] x) => (float[2] y) {
        y = Loop(three, , x) <body = body (int64 i, bool go, float[2] s) => (bool on, float[2] t)
            <float[2] inner = {2, 3}> { on = Identity(go) t = Mul(s, inner) }> }"""
    program, inner = load(tn, parse(text, three=np.array(3))), tn.variable(tn.tensor([2, 5]))
    [y] = call(tn, tn.program_function(program, store_of(tn, inner=inner)), np.ones(2, "f4"))
    assert_array_equal(read(tn, [y, *tn.gradients(tn.sum_all(y), [inner])]), [[8, 125], [12, 75]])


def test_constant_nodes_hold_weights_too(tn):
    numbers = ", ".join(["1"] * 100)
    text = f"""paddle (float[100] x) => (float[100] y) {{
        w = Constant<value = float[100] {{{numbers}}}>() y = Mul(x, w) }}"""
    program, x = load(tn, parse(text)), floats(100)
    assert list(weights_of(tn, program)) == ["w"]
    doubled = tn.program_with_weights(program, store_of(tn, w=tn.tensor(np.full(100, 2))))
    assert_array_equal(run(tn, doubled, x)[0], 2 * x)


def test_what_loading_computes_from_a_large_tensor_is_held_and_named_in_its_place():
    text = """halves (float[n, 256] x) => (float[n, 256] y) {
        w = Cast<to = 1>(stored) t = Transpose(kept) h = MatMul(x, w) y = MatMul(h, t) }"""
    stored, kept = floats(256, 256).astype("f2"), floats(256, 256)
    with open_device() as device, Session(device) as tn:
        program = load(tn, parse(text, stored=stored, kept=kept))
        tn.program_weights(program)
        assert tn.get_stat(device, "live_bytes") < 2 * kept.nbytes + stored.nbytes // 2
        weights = weights_of(tn, program)
    assert list(weights) == ["kept", "w"]
    assert_array_equal(weights["w"], stored)


def test_a_model_that_draws_advances_its_key_through_the_callers_updates(tn):
    text = "noise (float[8] x) => (float[8] y) { n = RandomNormalLike(x) y = Add(x, n) }"
    program, x = load(tn, parse(text)), floats(8)
    assert tn.store_has_variable(tn.program_weights(program), "tenon.random_key")
    function = tn.program_function(program, 0)
    for _ in range(2):
        updates = tn.updates_new()
        got = read(tn, call(tn, function, x, updates=updates))
        tn.apply(updates)
        assert_same(got, run(tn, program, x))
    with pytest.raises(TenonError, match="the function has updates"):
        call(tn, function, x)


def test_each_output_keeps_what_was_assumed_of_sizes(tn):
    text = """grow (float[n] x, float[m] z) => (float[m] a, float[?] y) {
        a = Neg(z) s = Shape(z) y = Expand(x, s) }"""
    function = tn.program_function(load(tn, parse(text)), 0)
    with pytest.raises(TenonError, match="sizes contradict"):
        call(tn, function, floats(1), floats(3))


def test_a_compiled_program_has_its_variables_for_weights(tn):
    x, scale = tn.placeholder("f32", [tn.symbol("n")]), tn.variable(tn.tensor(2))
    program = tn.compile([x], [tn.mul(x, scale)])
    assert weights_of(tn, program) == {"variable_0": 2}
    other = store_of(tn, variable_0=tn.tensor(5))
    for replacements, factor in ((0, 2), (other, 5)):
        function = tn.program_function(program, replacements)
        assert_array_equal(read(tn, call(tn, function, np.ones(3, "f4"))), [[factor] * 3])
    with pytest.raises(TenonError, match="compiled from ops, and program_rebind"):
        tn.program_with_weights(program, other)
    updates = tn.updates_new()
    tn.updates_add(updates, scale, tn.sum_all(x))
    with pytest.raises(TenonError, match="the program has updates"):
        tn.program_function(tn.compile([x], [], updates), 0)


@pytest.mark.parametrize("name", ["program_function", "program_with_weights"])
def test_a_replacement_must_have_a_weights_name_type_and_shape(tn, name):
    program = load(tn, parse(TIED, **WEIGHTS))
    for replacements, message in [
        ({"bias": tn.ones([8])}, 'no weight named "bias"'),
        ({"b": tn.ones([9])}, r'"b" is f32\[8\], but its replacement is f32\[9\]'),
        ({"b": tn.ones([8], "f16")}, r'"b" is f32\[8\], but its replacement is f16\[8\]'),
    ]:
        with pytest.raises(TenonError, match=message):
            getattr(tn, name)(program, store_of(tn, **replacements))


def test_a_model_that_only_a_run_can_record_is_no_function(tn):
    text = "find (float[n] x) => (int64[1, ?] y) { y = NonZero(x) }"
    with pytest.raises(TenonError, match=r"\(NonZero\).*needs what only a run knows"):
        tn.program_function(load(tn, parse(text)), 0)
    with pytest.raises(TenonError, match='rank of the input "x"'):
        tn.program_function(load(tn, parse("any (float[] x) => (float[] y) { y = Neg(x) }")), 0)

    text = "fold (float[6] x) => (float[?, ?] y) { y = Reshape(x, shape) }"
    program, other = load(tn, parse(text, shape=ints(2, 3))), upload(tn, ints(3, 2))
    [y] = call(tn, tn.program_function(program, store_of(tn, shape=other)), floats(6))
    assert tn.download(y).shape == (3, 2)
    with pytest.raises(TenonError, match=r"\(Reshape\).*from a replaced weight"):
        tn.program_function(program, store_of(tn, shape=tn.variable(other, False)))
