"""PyTorch as a contender, eager and compiled."""

import ctypes
import sys
from pathlib import Path
from types import SimpleNamespace

import torch
from peer import Work
from torch.nn import functional

# conda's PyTorch keeps SLEEF in a library of its own, which compiled kernels call but do not link.
# Without it torch.compile would fall back to scalar code.
for sleef in Path(sys.prefix).glob("lib/libsleef.so"):
    ctypes.CDLL(sleef, ctypes.RTLD_GLOBAL)

OPS = SimpleNamespace(
    conv3x3=lambda x, weight, bias, stride: functional.conv2d(x, weight, bias, stride, 1),
    cross_entropy=functional.cross_entropy,
    linear=functional.linear,
    relu=torch.relu,
    softmax=lambda x: torch.softmax(x, -1),
    tanh=torch.tanh,
)


def channels_last(x):
    return x.contiguous(memory_format=torch.channels_last) if x.dim() == 4 else x


class Module(torch.nn.Module):
    def __init__(self, model, other_layout=False):
        super().__init__()
        weights = [torch.tensor(weight) for weight in model.weights]
        if other_layout:
            weights = [w.T.contiguous().T if w.dim() == 2 else channels_last(w) for w in weights]
        # A plain list is quicker to walk than the ParameterList that registers it.
        self.weights = [torch.nn.Parameter(weight) for weight in weights]
        self.registered = torch.nn.ParameterList(self.weights)
        self.formula = model.forward

    def forward(self, *inputs):
        return self.formula(OPS, inputs, self.weights)


def upload(inputs, requires_grad=False):
    return [torch.tensor(array, requires_grad=requires_grad) for array in inputs]


def uploader(other_layout):
    return (lambda inputs: list(map(channels_last, upload(inputs)))) if other_layout else upload


def download(outputs):
    outputs = outputs if isinstance(outputs, tuple) else [outputs]
    return [output.detach().numpy() for output in outputs]


def training(module, forward, reads_loss):
    optimizer = torch.optim.AdamW(module.weights, lr=1e-3, weight_decay=0.01, fused=True)

    def run(inputs):
        loss = forward(*inputs)
        if reads_loss:
            loss.item()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return loss

    return Work(upload, run, download)


def recorded_once(forward):
    def record(inputs):
        leaves = upload(inputs, requires_grad=True)
        return forward(*leaves), leaves

    return Work(record, lambda graph: torch.autograd.grad(*graph, retain_graph=True), download)


def start(model, mode, other_layout, threads):
    torch.set_num_threads(threads)
    torch.set_grad_enabled(mode != "infer")
    return Module(model, other_layout).eval()


def eager(model, _inputs, mode, other_layout, threads):
    module = start(model, mode, other_layout, threads)
    forward = module.forward
    if mode == "infer":
        return Work(uploader(other_layout), lambda inputs: forward(*inputs), download)
    if mode in ("train", "train_ops"):
        return training(module, forward, reads_loss=mode == "train_ops")
    if mode == "backward":
        return recorded_once(forward)
    return Work(
        lambda inputs: upload(inputs, requires_grad=True),
        lambda leaves: torch.autograd.grad(forward(*leaves), leaves),
        download,
    )


def compiled(model, inputs, mode, other_layout, threads):
    module = function = start(model, mode, other_layout, threads)
    torch.compiler.reset()
    if mode == "gradients":
        function = torch.func.grad(module, argnums=tuple(range(len(inputs))))
    # Freezing makes the weights constants, which lets it pack them once.
    options = {"freezing": mode == "infer"}
    function = torch.compile(function, dynamic=False, fullgraph=True, options=options)
    if mode == "train":
        return training(module, function, reads_loss=False)
    return Work(uploader(other_layout), lambda inputs: function(*inputs), download)
