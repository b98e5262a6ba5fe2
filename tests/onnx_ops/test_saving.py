"""Saving a loaded model, and a program that was compiled from ops."""

import os

import numpy as np
import onnx
import pytest
from numpy.testing import assert_array_equal
from onnx import TensorProto, helper

from tests.oracle.closures import traced
from tests.oracle.session import Session, TenonError, open_device
from tests.oracle.test_conventions import apply, zero_op

from .models import assert_same, floats, ints, load, parse, run, run_in_onnx_runtime, upload
from .test_training import TIED, WEIGHTS, store_of


@pytest.fixture
def save(tn, tmp_path):
    def saved(program):
        tn.program_save(program, str(tmp_path / "model.onnx"))
        model = onnx.load(tmp_path / "model.onnx")
        onnx.checker.check_model(model, full_check=True)
        return model

    return saved


def assert_survives(tn, program, model, *inputs):
    want = run(tn, program, *inputs)
    assert_same(run_in_onnx_runtime(model, *inputs), want)
    assert_same(run(tn, load(tn, model), *inputs), want)


def ops_of(model):
    return [node.op_type for node in model.graph.node]


def sizes_of(port):
    return [each.dim_param or each.dim_value for each in port.type.tensor_type.shape.dim]


def test_a_loaded_model_keeps_its_graph_names_and_metadata(tn, save):
    model = parse(TIED, **WEIGHTS)
    model.producer_name, model.model_version, model.doc_string = "someone", 7, "a test"
    helper.set_model_props(model, {"licence": "MIT"})
    new = floats(8)
    saved = save(
        tn.program_with_weights(load(tn, model), store_of(tn, b=tn.variable(upload(tn, new))))
    )
    model.graph.initializer[1].CopyFrom(onnx.numpy_helper.from_array(new, "b"))
    del model.opset_import[1:]
    for node in model.graph.node:
        node.ClearField("domain")
    assert saved == model


LOADED = {
    "a size from data": "(float[n] x) => (float[?] y) { p = Greater(x, zero) y = Compress(x, p) }",
    "an unread output": "(float[n] x) => (int64[2] y) { v, y = TopK(x, two) }",
    "another domain": "(float[n] x) => (float[n] y) { y = com.microsoft.Gelu(x) }",
    "attributes": """(float[n] x) => (float[?] y) {
        s = Shape(x) c = ConstantOfShape<value = float[1] {3}>(s) l = LeakyRelu<alpha = 0.3>(x)
        f = Constant<value_floats = [1.5, 2.5]>() j = Concat<axis = 0>(c, l, f)
        p = Constant<value_ints = [1, 2]>() y = Pad<mode = "edge">(j, p) }""",
    "branches that share names": """(float[n] x) => (float[?] y) {
        t = ReduceSum<keepdims = 0>(x) c = Less(t, zero)
        y = If(c) <then_branch = a () => (float[?] r) <float[1] k = {2}> { r = Mul(x, k) },
                   else_branch = b () => (float[?] r) <float[1] k = {3}> { r = Identity(k) }> }""",
    "a loop that grows": """(float[n] x) => (float[?] y) {
        y = Loop(two, , x) <body = body (int64 i, bool go, float[?] s) => (bool on, float[?] t) {
            on = Identity(go) t = Concat<axis = 0>(s, s) }> }""",
    "functions": """(float[n] x) => (float[n] y) { h = local.twice(x) y = local.twice(h) }
        <domain: "local", opset_import: ["": 18]> twice (a) => (b) { n = Neg(a) b = Sub(a, n) }""",
}


@pytest.mark.parametrize("name", LOADED)
def test_a_loaded_model_survives(tn, save, name):
    program = load(tn, parse(f"model {LOADED[name]}", zero=np.array(0, "f4"), two=ints(2)))
    x = floats(5)
    for each in (x, -x):
        assert_survives(tn, program, save(program), each)


@pytest.mark.parametrize("kind", ["INT4", "UINT4", "FLOAT8E4M3FN", "FLOAT8E5M2"])
def test_narrow_weights_are_packed_again(tn, save, kind):
    text = """narrow (float[5] x) => (float[5] y) {
        s = ReduceMax<keepdims = 0>(x) y = DequantizeLinear(w, s) }"""
    values = [0, 1, 7, 3, 2] if kind == "UINT4" else [0, 1, -8, 3, -2]
    model = parse(text, opset=21)
    model.graph.initializer.append(helper.make_tensor("w", getattr(TensorProto, kind), [5], values))
    [weight] = save(load(tn, model)).graph.initializer
    assert weight.data_type == getattr(TensorProto, kind)
    assert_array_equal(onnx.numpy_helper.to_array(weight).astype("f4"), values)


def test_functions_of_another_opset_are_refused(tn, save):
    text = """mixed (float[2, 2, 2] x) => (float[2, 2, 2] y) { h = Neg(x) y = local.old(h) }
        <domain: "local", opset_import: ["": 11]> old (a) => (b) { b = Softmax(a) }"""
    with pytest.raises(TenonError, match=r"\(Softmax\).*mix the opsets 18 and 11"):
        save(load(tn, parse(text)))


def test_symbols_keep_their_names_and_variables_are_saved_as_they_are(tn, save):
    batch, length = tn.symbol("batch"), tn.symbol("length")
    x, weight = tn.placeholder("f32", [batch, length, 4]), tn.variable(upload(tn, floats(3, 4)))
    y = tn.layer_norm(tn.linear(tn.slice_axis(x, 1, 1, 2**62, 2), weight, 0), 0, 0)
    program = tn.compile([x], [tn.softmax(y), tn.flatten(x, 0, 1)])
    tn.assign(weight, upload(tn, new := floats(3, 4)))
    model = save(program)
    assert sizes_of(model.graph.input[0]) == ["batch", "length", 4]
    assert sizes_of(model.graph.output[1])[0] in ("(batch * length)", "(length * batch)")
    [stored] = [each for each in model.graph.initializer if each.name == "variable_0"]
    assert_array_equal(onnx.numpy_helper.to_array(stored), new)
    assert {"MatMul", "LayerNormalization", "Softmax"} <= set(ops_of(model))
    for shape in ((2, 5, 4), (1, 2, 4), (3, 8, 4)):
        assert_survives(tn, program, model, floats(*shape))


def test_a_convolutional_network_needs_no_transposes_or_pads(tn, save):
    y = x = tn.placeholder("f32", [tn.symbol("batch"), 3, tn.symbol("height"), tn.symbol("width")])
    for _ in range(2):
        y = tn.conv(y, upload(tn, floats(3, 3, 3, 3)), upload(tn, floats(3)), [2], [1])
        y = tn.max_pool(tn.relu(y), [3], [2], [1])
    program = tn.compile([x], [y])
    model = save(program)
    assert set(ops_of(model)) == {"Conv", "Reshape", "Add", "Relu", "MaxPool", "Identity"}
    assert_survives(tn, program, model, floats(2, 3, 33, 40))


def test_loops_and_branches_nest_in_a_saved_program(tn, save):
    rows, weight = (
        tn.placeholder("f32", [tn.symbol("steps"), 3]),
        tn.variable(upload(tn, floats(3))),
    )
    start = tn.zeros([3])
    halve = traced(tn, lambda x: tn.mul(x, tn.scalar(0.5)), [start])
    is_large = traced(tn, lambda x: tn.gt(tn.amax_all(tn.abs(x)), tn.scalar(0.3)), [start])
    shrink = traced(tn, lambda x: tn.while_loop(halve, is_large, [x]), [start])
    weigh = traced(tn, lambda x: tn.mul(x, weight), [start])

    def step(state, row):
        [y] = tn.cond(shrink, weigh, tn.gt(tn.sum_all(row), tn.scalar(0)), [tn.add(state, row)])
        return [y, tn.neg(y)]

    program = tn.compile(
        [rows], tn.scan(traced(tn, step, [start, start]), [start, rows], 1, -1, True)
    )
    model = save(program)
    for steps in (0, 1, 12):
        assert_survives(tn, program, model, floats(steps, 3))


def test_quantised_weights_are_saved_expanded_and_once(tn, save):
    ids = tn.placeholder("i64", [tn.symbol("length")])
    weight = tn.quantize(upload(tn, floats(40, 64)), tn.BLOCK_FORMAT_Q8_0)
    rows = tn.embedding(weight, ids)
    program = tn.compile([ids], [tn.linear(rows, weight, 0), tn.mul(weight, tn.sum_all(rows))])
    model = save(program)
    assert [list(each.dims) for each in model.graph.initializer].count([40, 64]) == 1
    assert_survives(tn, program, model, ints(3, 39, 0))


def test_the_function_of_a_model_can_be_compiled_into_another_and_saved(tn, save):
    model = load(tn, parse(TIED, **WEIGHTS))
    function = tn.program_function(model, store_of(tn, w=tn.variable(upload(tn, floats(9, 8)))))
    x = tn.program_input(model, 0)
    program = tn.compile([x], [tn.argmax(tn.function_call(function, [x])[0], 1)])
    assert_survives(tn, program, save(program), floats(6, 9))


def test_a_custom_op_is_refused(tmp_path):
    with open_device() as device, Session(device) as tn:
        family, _callbacks = zero_op(tn, [])
        x = tn.placeholder("f32", [2])
        program = tn.compile([x], [apply(tn, family, x)])
        with pytest.raises(TenonError, match="the program has a custom op"):
            tn.program_save(program, str(tmp_path / "model.onnx"))


def test_a_refusal_gives_its_reason_and_leaves_the_old_file(tn, tmp_path):
    path = tmp_path / "model.onnx"
    path.write_text("old")
    x, total, updates = tn.placeholder("f32", [2]), tn.variable(tn.zeros([2])), tn.updates_new()
    tn.updates_add(updates, total, x)
    for program, reason in [
        (tn.compile([x], [x], updates), "the program has updates"),
        (tn.compile([x], []), "the program has no outputs"),
        (tn.compile([x], [tn.complex(x, x)]), "no arithmetic on complex numbers"),
    ]:
        with pytest.raises(TenonError, match=reason):
            tn.program_save(program, str(path))
    with pytest.raises(TenonError, match=r"absent/model\.onnx: cannot create it"):
        tn.program_save(tn.compile([x], [x]), str(tmp_path / "absent/model.onnx"))
    assert (os.listdir(tmp_path), path.read_text()) == (["model.onnx"], "old")


def test_a_save_replaces_a_link_and_not_what_it_leads_to(tn, tmp_path):
    cached, link = tmp_path / "blob", tmp_path / "model.onnx"
    cached.write_bytes(original := parse(TIED, **WEIGHTS).SerializeToString())
    link.symlink_to(cached)
    tn.program_save(tn.program_load(str(link)), str(link))
    assert not link.is_symlink()
    assert cached.read_bytes() == original
