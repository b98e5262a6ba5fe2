"""Small ONNX models, and running them in Tenon and in ONNX Runtime."""

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from tests.oracle.arrays import array
from tests.oracle.session import DEVICE

RANDOM = np.random.default_rng(0)


def floats(*shape):
    return RANDOM.standard_normal(shape).astype(np.float32)


def ints(*values):
    return np.array(values, np.int64)


def parse(text, opset=18, **weights):
    """A model from a graph, and any functions after it, in ONNX's textual form."""
    imports = f'"": {opset}, "com.microsoft": 1, "local": 1'
    model = onnx.parser.parse_model(f"<ir_version: 10, opset_import: [{imports}]>\n{text}")
    for name, values in weights.items():
        model.graph.initializer.append(numpy_helper.from_array(values, name))
    return model


def declared(name, values, symbolic):
    shape = [f"{name}_{axis}" if symbolic else size for axis, size in enumerate(values.shape)]
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(values.dtype), shape)


def one_node(op, inputs, outputs=(np.float32,), opset=21, weights=(), symbolic=False, **attributes):
    """A model of one node, and its inputs. None leaves an input or an output out, and the inputs at
    the positions `weights` become initializers."""
    domain, _, op = op.rpartition(".")
    names = [f"x{i}" if values is not None else "" for i, values in enumerate(inputs)]
    results = [f"y{i}" if dtype else "" for i, dtype in enumerate(outputs)]
    given = {name: values for name, values in zip(names, inputs) if name}
    stored = {names[i]: given.pop(names[i]) for i in weights if i < len(names) and names[i]}
    graph = helper.make_graph(
        [helper.make_node(op, names, results, domain=domain, **attributes)],
        op,
        [declared(name, values, symbolic) for name, values in given.items()],
        [
            helper.make_tensor_value_info(
                name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), None
            )
            for name, kind in zip(results, outputs)
            if name
        ],
        [numpy_helper.from_array(values, name) for name, values in stored.items()],
    )
    opsets = [helper.make_opsetid("", opset), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10), list(given.values())


def load(tn, model):
    return tn.program_load_memory(model.SerializeToString())


def upload(tn, values):
    if values.dtype.name == "bfloat16":
        return tn.tensor(values.astype(np.float32), "bf16")
    return tn.upload(array(values))


def run(tn, program, *inputs):
    outputs = tn.run(program, [upload(tn, np.asarray(values)) for values in inputs])
    return [each.values for each in tn.download_all(outputs)]


def bad_index(node, index):
    """The pattern of a run's error. CUDA reports it later, and by Tenon's own name for the op."""
    blamed = "to_host: index_select" if DEVICE.startswith("cuda") else node
    return f"{blamed}.*index {index} is out of range"


def is_compiled(tn, program, *inputs):
    """Whether a run uses the program that loading made, and so walks no graph."""
    tensors = [upload(tn, np.asarray(values)) for values in inputs]
    before = tn.get_stat(tn.device, "nodes_visited")
    tn.run(program, tensors)
    return tn.get_stat(tn.device, "nodes_visited") == before


def run_in_onnx_runtime(model, *inputs):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    names = [each.name for each in session.get_inputs()]
    return session.run(None, dict(zip(names, map(np.asarray, inputs), strict=True)))


def assert_same(got, want, tolerance=1e-5):
    """Integers must be equal. Errors in floats count against the largest of them."""
    for ours, theirs in zip(got, want, strict=True):
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=0) if ours.dtype.kind == "f" else 0
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance * float(scale))


def assert_agrees(tn, model, *inputs, tolerance=1e-5):
    got = run(tn, load(tn, model), *inputs)
    assert_same(got, run_in_onnx_runtime(model, *inputs), tolerance)
