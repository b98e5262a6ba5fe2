"""Gradients through imported models, beside PyTorch's, and the files that training then writes."""

import numpy as np
import onnx
import pytest
import torch
import transformers
from onnx import numpy_helper

from tests.oracle.arrays import array

from .agreement import assert_agree
from .cases import CASES, MINILM
from .export import pretrained
from .files import file_of
from .inputs import draw_inputs
from .runners import OnnxRuntime, Tenon

[RESNET] = [case for case in CASES if case.name == "resnet50-torchscript-17"]


def gradients_in_tenon(tn, path, inputs, upstream, names):
    """Of the first output, by the weights of those names."""
    model = Tenon(tn, path)
    weights, replacements = tn.program_weights(model.program), tn.store_new()
    variables = [tn.variable(tn.store_get(weights, name)) for name in names]
    for name, variable in zip(names, variables):
        tn.store_put(replacements, name, variable)
    function = tn.program_function(model.program, replacements)
    output, *_ = tn.function_call(function, [tn.upload(array(inputs[name])) for name in model.inputs])
    gradients = tn.download_all(tn.vjp([output], [tn.upload(array(upstream))], variables))
    return {name: each.values for name, each in zip(names, gradients)}


def gradients_in_torch(model, inputs, parameters):
    """In f64. It also gives the upstream gradient that it drew."""
    tensors = {name: torch.from_numpy(x.astype("f8") if x.dtype.kind == "f" else x) for name, x in inputs.items()}
    output = model.double().eval()(**tensors)[0]
    upstream = np.random.default_rng(0).standard_normal(output.shape, np.float32)
    gradients = torch.autograd.grad(output, list(parameters.values()), torch.from_numpy(upstream).double())
    return {name: each.numpy().astype("f4") for name, each in zip(parameters, gradients)}, upstream


def initializers(path):
    graph = onnx.load(path).graph
    return graph, {each.name: numpy_helper.to_array(each) for each in graph.initializer}


def test_gradients_through_minilm_agree(tn):
    path = file_of(MINILM)
    graph, stored = initializers(path)
    config = transformers.BertConfig(hidden_size=384, intermediate_size=1536, num_hidden_layers=6)
    model = transformers.BertModel(config, add_pooling_layer=False)
    # The exporter transposed each matrix and gave it a number. Its node keeps the layer's path.
    matrices = {
        node.name.strip("/").replace("/", ".").replace("MatMul", "weight"): node.input[1]
        for node in graph.node
        if node.op_type == "MatMul" and node.input[1] in stored
    }
    parameters = {matrices.get(name, name): each for name, each in model.named_parameters()}
    for name, parameter in parameters.items():
        parameter.data = torch.tensor(stored[name].T if name in matrices.values() else stored[name])

    inputs = draw_inputs(MINILM.inputs, {"batch": 3, "length": 17})
    want, upstream = gradients_in_torch(model, inputs, parameters)
    got = gradients_in_tenon(tn, path, inputs, upstream, list(want))
    want |= {name: want[name].T for name in matrices.values()}
    # A key's bias moves all of a query's scores alike, so its gradient is only rounding.
    for name in [name for name in want if name.endswith("key.bias")]:
        assert np.abs(got.pop(name) - want.pop(name)).max() < 1e-4
    assert len(want) == 95
    assert_agree(got, want, 1e-4, "MiniLM")


def test_gradients_through_resnet50_agree(tn):
    path = file_of(RESNET)
    graph, stored = initializers(path)
    model = pretrained.resnet50().eval()
    # The exporter folded each batch norm into its convolution, so PyTorch's model gets the same.
    parameters = {}
    layers = {name: each for name, each in model.named_modules() if hasattr(each, "convolution")}
    for node in (node for node in graph.node if node.op_type == "Conv"):
        steps = node.name.split("/")[2:-2]
        layer = layers[".".join(step for step, after in zip(steps, [*steps[1:], ""]) if not after.startswith(f"{step}."))]
        layer.normalization = torch.nn.Identity()
        for name, role in zip(node.input[1:], ("weight", "bias"), strict=True):
            parameters[name] = torch.nn.Parameter(torch.tensor(stored[name]))
            setattr(layer.convolution, role, parameters[name])
    parameters |= {f"model.classifier.{name}": each for name, each in model.classifier.named_parameters()}

    inputs = draw_inputs(RESNET.inputs, {"batch": 2, "height": 64, "width": 64})
    want, upstream = gradients_in_torch(model, inputs, parameters)
    assert len(want) == 108
    # In f32 a ReLU near 0 may fall on the other side, in PyTorch too, which moves single elements.
    for name, got in gradients_in_tenon(tn, path, inputs, upstream, list(want)).items():
        assert np.linalg.norm(got - want[name]) < 5e-3 * np.linalg.norm(want[name]), name


@pytest.mark.parametrize("case", [MINILM, RESNET], ids=lambda case: case.name)
def test_a_models_function_is_compiled_and_saved(tn, tmp_path, case):
    model, path = Tenon(tn, file_of(case)), tmp_path / "model.onnx"
    placeholders = [tn.program_input(model.program, i) for i in range(len(model.inputs))]
    outputs = tn.function_call(tn.program_function(model.program, 0), placeholders)
    tn.program_save(tn.compile(placeholders, outputs), str(path))
    onnx.checker.check_model(path, full_check=True)
    for saved in (OnnxRuntime(path), Tenon(tn, path)):
        inputs = draw_inputs(case.inputs, case.sizes[0])
        got = saved(dict(zip(saved.inputs, (inputs[name] for name in model.inputs))))
        assert_agree(dict(zip(model.outputs, got.values())), model(inputs), case.tolerance, saved)
