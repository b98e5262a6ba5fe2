"""Writes a case's ONNX file, with either of PyTorch's exporters."""

from dataclasses import replace

import torch

from ..cases import DYNAMO
from ..files import file_of
from ..inputs import draw_inputs
from . import audio, language, pretrained, rewrites, scripted, vision


class Positional(torch.nn.Module):
    """A model as the exporters want it, from a list of tensors to a tuple of them."""

    def __init__(self, model, call, names):
        super().__init__()
        self.model, self.call, self.names = model, call, names

    def by_name(self, inputs):
        outputs = self.call(self.model, **dict(zip(self.names, inputs)))
        return {name: value for name, value in outputs.items() if torch.is_tensor(value)}

    def forward(self, inputs):
        return tuple(self.by_name(inputs).values())


def build(case):
    """A case's function gives a model, or a model and how to call it for a mapping of outputs."""
    torch.manual_seed(0)
    modules = pretrained, language, vision, audio, scripted
    [function] = [getattr(each, case.model) for each in modules if hasattr(each, case.model)]
    built = function(case.layers) if case.layers else function()
    model, call = built if isinstance(built, tuple) else (built, torch.nn.Module.__call__)
    return Positional(model, call, list(case.inputs)).eval().requires_grad_(False)


def write(case, path):
    if case.rewrite:
        getattr(rewrites, case.rewrite)(file_of(replace(case, rewrite=None)), path, case)
        return
    model = build(case)
    example = [torch.from_numpy(each) for each in draw_inputs(case.inputs, case.sizes[0]).values()]
    axes = {name: each.dynamic_axes for name, each in case.inputs.items()}
    if case.exporter == DYNAMO:
        options = {"dynamo": True, "dynamic_shapes": (list(axes.values()),), "verbose": False}
    else:
        options = {"dynamo": False, "dynamic_axes": axes}
    torch.onnx.export(
        model,
        (example,),
        str(path),
        input_names=list(case.inputs),
        output_names=list(model.by_name(example)),
        opset_version=case.opset,
        **options,
    )
