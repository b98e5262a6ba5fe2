"""Files and inputs that are wrong, and external data."""

import os

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from examples.python.tenon import TenonError

from .models import assert_same, bad_index, floats, ints, load, parse, run

WEIGHT = floats(4, 3)
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9000\n"


def linear():
    return parse("linear (float[n, 4] x) => (float[n, 3] y) { [layer] y = MatMul(x, w) }", w=WEIGHT)


def refusal(call, *arguments):
    with pytest.raises(TenonError) as raised:
        call(*arguments)
    return raised.value


def test_one_error_lists_every_unsupported_op(tn):
    model = parse("""
        main (bool c, float[2] x) => (float[2] y) {
            a = Frobnicate(x) b = Frobnicate(a) d = local.f(b)
            y = If(c) <then_branch = t () => (float[2] r) { r = ai.onnx.ml.Scaler(d) },
                       else_branch = e () => (float[2] r) { r = Frobnicate(d) }>
        }
        <domain: "local", opset_import: ["": 18]> f (x) => (y) { y = com.microsoft.Mystery(x) }""")
    error = refusal(load, tn, model)
    assert error.code == tn.UNSUPPORTED
    assert error.message.endswith(
        ": Frobnicate (3), ai.onnx.ml.Scaler (1), com.microsoft.Mystery (1)"
    )


def doubling_functions(count):
    text = "main (float x) => (float y) { y = local.f0(x) }"
    for i in range(count):
        body = f"a = local.f{i + 1}(x) y = local.f{i + 1}(a)" if i + 1 < count else "y = Neg(x)"
        text += (
            f'<domain: "local", opset_import: ["": 18, "local": 1]> f{i} (x) => (y) {{ {body} }}'
        )
    return text


BAD_GRAPHS = {
    'cyclic: node "a" \\(Add\\) depends on its own': "[a] p = Add(x, y) y = Neg(p)",
    'node "a" .* reads "ghost", which nothing defines': "[a] y = Neg(ghost)",
    'the value "y" is defined twice': "y = Neg(x) y = Abs(x)",
    'an output reads "y", which nothing defines': "z = Neg(x)",
    'node "a" \\(Add\\), of "x" f32\\[n,4\\]: input 1 is missing': "[a] y = Add(x)",
    'node "a" \\(Concat\\).*the attribute axis is missing': "[a] y = Concat(x, x)",
    'node "a" \\(Pad\\).*its mode is "smear"': '[a] y = Pad<mode = "smear">(x, four)',
    'the node \\(MatMul\\) that makes "y", of "x" f32\\[n,4\\], "w" f32\\[3,4\\]': (
        "y = MatMul(x, w)"
    ),
    'node "a" \\(BatchNormalization\\).*an axis of channels': """s = ReduceSum<keepdims = 0>(x)
        [a] y = BatchNormalization<training_mode = 1>(s, s, s, s, s)""",
    'node "a" \\(Reshape\\).*input 1 has 1099511627776 elements': """
        k = Constant<value_ints = [1099511627776]>()
        s = ConstantOfShape<value = int64[1] {1}>(k) [a] y = Reshape(x, s)""",
    'node "a" \\(SplitToSequence\\).*the size of a part is 0': """k = Constant<value_int = 0>()
        [a] s = SplitToSequence(x, k) y = SequenceAt(s, k)""",
    'node "a" \\(Gather\\).*index 4 is out of range': "[a] z = Gather(w, four) y = Add(x, z)",
}


@pytest.mark.parametrize("message", BAD_GRAPHS)
def test_a_wrong_graph_is_refused_with_the_cause(tn, message):
    text = f"bad (float[n, 4] x) => (float[n, 4] y) {{ {BAD_GRAPHS[message]} }}"
    with pytest.raises(TenonError, match=message):
        load(tn, parse(text, w=WEIGHT.T, four=ints(1, 2, 4, 0)))


BAD_MODELS = {
    "more than 1000000 nodes": doubling_functions(30),
    "nest more than 32 deep": doubling_functions(40),
    'the function "f0" calls itself': doubling_functions(2).replace("y = Neg", "y = local.f0"),
    'the input "x": Tenon has no tensors of strings': """g (string[2] x) => (int64 y) {
        y = Size(x) }""",
    'the output "y": it is not declared as a tensor': """g (float x) => (seq(float) y) {
        y = SequenceConstruct(x) }""",
    'the input "x": Tenon has no tensors of INT4': "g (int4[2] x) => (int64 y) { y = Size(x) }",
}


@pytest.mark.parametrize("message", BAD_MODELS)
def test_a_model_past_a_limit_is_refused(tn, message):
    with pytest.raises(TenonError, match=message):
        load(tn, parse(BAD_MODELS[message]))


def test_inlining_may_not_multiply_a_long_name(tn):
    model = parse(doubling_functions(12))
    model.functions[-1].node[0].name = "n" * (1 << 20)
    with pytest.raises(TenonError, match="more than 536870912 bytes of names and texts"):
        load(tn, model)


def test_the_calls_of_a_function_share_its_subgraphs_tensors(tn):
    body = """c = Constant<value = bool {1}>()
        y = If(c) <then_branch = a () => (float r) { s = Add(x, w) r = ReduceMax<keepdims = 0>(s) },
                   else_branch = b () => (float r) { r = Neg(x) }>"""
    model, weight = parse(doubling_functions(5).replace("y = Neg(x)", body)), floats(1 << 16)
    branch = model.functions[-1].node[1].attribute[0].g
    branch.initializer.append(numpy_helper.from_array(weight, "w"))
    before = tn.get_stat(tn.device, "live_bytes")
    program = load(tn, model)
    assert tn.get_stat(tn.device, "live_bytes") - before < 2 * weight.nbytes
    assert_same(run(tn, program, np.float32(0)), [16 * weight.max()])


def test_a_scan_of_opset_8_has_a_limit_on_its_batch(tn):
    text = """g (float[1099511627776, 1, 0] x) => (float[?, ?, ?] y) {
        y = Scan<num_scan_inputs = 1, body = b (float[0] a) => (float[0] a) {}>("", x) }"""
    with pytest.raises(TenonError, match="a batch of 1099511627776 is more than 1000000"):
        load(tn, parse(text, 8))


def test_metadata_does_not_stand_for_the_version_of_the_format(tn):
    model = linear()
    del model.opset_import[:]
    model.metadata_props.add(key="ir_version", value="unknown")
    with pytest.raises(TenonError, match="it names no opset"):
        load(tn, model)


def test_a_newer_opset_is_refused(tn):
    with pytest.raises(TenonError, match="its opset is 27, and Tenon reads 1 to 26"):
        load(tn, parse("g (float x) => (float y) { y = Neg(x) }", 27))


def test_a_file_that_is_cut_short_anywhere_is_refused(tn):
    model = linear()
    del model.opset_import[1:]
    data = model.SerializeToString()
    for length in range(1, len(data)):
        error = refusal(tn.program_load_memory, data[:length])
        assert error.code == tn.FILE_ERROR and "cut short" in error.message


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "it is empty"),
        (LFS_POINTER, "Git LFS pointer"),
        (b"<!DOCTYPE html><html>Not Found</html>", "an HTML page"),
        (b"\x08\0\0\0\0\0\0\0{}      ", "safetensors, .* open it with store_load"),
        (b"PK\x03\x04" + bytes(26) + b"model/data.pkl", "a pickle, .*export it to ONNX"),
        (b"\x1f\x8b\x08" + bytes(20), "compressed with gzip"),
        (b"\x08\x07\xff\xff\xff", "cut short or damaged"),
    ],
)
def test_another_kind_of_file_is_named(tn, tmp_path, contents, message):
    path = tmp_path / "model.onnx"
    path.write_bytes(contents)
    with pytest.raises(TenonError, match=f"{path}: .*{message}"):
        tn.program_load(str(path))


def test_a_file_past_the_limit_is_refused_unread(tn, tmp_path):
    path = tmp_path / "model.onnx"
    path.write_bytes(linear().SerializeToString())
    os.truncate(path, 1 << 40)
    assert refusal(tn.program_load, str(path)).code == tn.LIMIT_EXCEEDED


def test_a_tensor_must_have_the_bytes_of_its_shape(tn):
    model = linear()
    model.graph.initializer[0].dims[0] = 1 << 40
    with pytest.raises(TenonError, match='the tensor "w": FLOAT.* bytes, but it has 48'):
        load(tn, model)


@pytest.mark.parametrize("indices", [ints(1, 11), ints([0, 1], [3, 2])])
def test_a_sparse_initializer_is_made_dense(tn, indices):
    model = linear()
    del model.graph.initializer[:]
    values = numpy_helper.from_array(np.float32([5, 7]), "w")
    sparse = helper.make_sparse_tensor(values, numpy_helper.from_array(indices), [4, 3])
    model.graph.sparse_initializer.append(sparse)
    assert_same(run(tn, load(tn, model), np.ones((1, 4), np.float32)), [np.float32([[0, 5, 7]])], 0)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([np.zeros((2, 4))], 'the input "x" must be f32\\[n,4\\], but it is f64\\[2,4\\]'),
        ([floats(2, 5)], 'the input "x" must be f32\\[n,4\\], but it is f32\\[2,5\\]'),
        ([floats(4)], "but it is f32\\[4\\]"),
        ([], "has 1 inputs, but was given 0"),
    ],
)
def test_a_wrong_input_is_named(tn, given, message):
    with pytest.raises(TenonError, match=message):
        run(tn, load(tn, linear()), *given)


@pytest.mark.parametrize(
    ("sizes", "index", "message"),
    [
        ((2, 3), 0, 'node "join" \\(Add\\), of "a" f32\\[2\\], "b" f32\\[3\\]: '),
        ((2, 2), -3, bad_index('node "pick" \\(Gather\\), of "s" f32\\[2\\], "i" i64\\[\\]: ', -3)),
        ((2, 1), 2, bad_index('node "pick" \\(Gather\\), ', 2)),
    ],
)
def test_a_run_that_fails_names_the_node_and_leaves_the_program_sound(tn, sizes, index, message):
    model = parse(
        """g (float[n] a, float[m] b, int64 i) => (float y) {
            [join] s = Add(a, b) [pick] y = Gather(s, i) }"""
    )
    program = load(tn, model)
    with pytest.raises(TenonError, match=message):
        run(tn, program, *map(floats, sizes), ints(index)[0])
    assert_same(
        run(tn, program, np.float32([1, 2]), np.float32([3]), ints(-1)[0]),
        [np.array(5, np.float32)],
    )


def save_with_external_data(folder, location, offset=0):
    model = linear()
    weight = model.graph.initializer[0]
    weight.ClearField("raw_data")
    weight.data_location = TensorProto.EXTERNAL
    weight.external_data.add(key="location", value=location)
    weight.external_data.add(key="offset", value=str(offset))
    folder.mkdir(exist_ok=True)
    (folder / "model.onnx").write_bytes(model.SerializeToString())
    return str(folder / "model.onnx")


def assert_is_linear(tn, path):
    x = floats(2, 4)
    assert_same(run(tn, tn.program_load(path), x), [x @ WEIGHT])


@pytest.mark.parametrize("location", ["data/w.bin", "./data/w.bin", "data\\w.bin"])
def test_external_data_is_read_from_any_offset(tn, tmp_path, monkeypatch, location):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/w.bin").write_bytes(b"odd" + WEIGHT.tobytes())
    assert_is_linear(tn, save_with_external_data(tmp_path, location, 3))
    monkeypatch.chdir(tmp_path)
    assert_is_linear(tn, "model.onnx")


def test_a_hub_cache_links_both_the_model_and_its_data(tn, tmp_path):
    save_with_external_data(tmp_path / "blobs", "model.onnx_data")
    (tmp_path / "blobs/f00d").write_bytes(WEIGHT.tobytes())
    (tmp_path / "snapshot").mkdir()
    (tmp_path / "snapshot/model.onnx").symlink_to("../blobs/model.onnx")
    (tmp_path / "snapshot/model.onnx_data").symlink_to("../blobs/f00d")
    assert_is_linear(tn, str(tmp_path / "snapshot/model.onnx"))


@pytest.mark.parametrize(
    "location", ["../secret", "sub/../../secret", "..\\secret", "{}/secret", "link", "up/secret"]
)
def test_external_data_never_comes_from_outside_the_folder(tn, tmp_path, location):
    (tmp_path / "secret").write_bytes(WEIGHT.tobytes())
    path = save_with_external_data(tmp_path / "model", location.format(tmp_path))
    (tmp_path / "model/link").symlink_to("../secret")
    (tmp_path / "model/up").symlink_to("..")
    assert "is outside the model's folder" in refusal(tn.program_load, path).message


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (None, "No such file"),
        (WEIGHT.tobytes()[:-1], "cut short"),
        (LFS_POINTER, "Git LFS pointer"),
    ],
)
def test_missing_external_data_is_named(tn, tmp_path, contents, message):
    path = save_with_external_data(tmp_path, "w.bin")
    if contents is not None:
        (tmp_path / "w.bin").write_bytes(contents)
    with pytest.raises(TenonError, match=f'the tensor "w": .*w.bin: .*{message}'):
        tn.program_load(path)
    with pytest.raises(TenonError, match="must be loaded by its path"):
        load(tn, onnx.load(path, load_external_data=False))


def test_a_model_given_to_the_wrong_loader_is_recognised(tn, tmp_path):
    model = linear()
    model.producer_name = "a test"
    onnx.save(model, tmp_path / "model.onnx")
    assert (
        "open it with program_load" in refusal(tn.store_load, str(tmp_path / "model.onnx")).message
    )
