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


def split_heads(projected, heads):
    return projected.unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4).unbind()


def attention(*parts, **options):
    return functional.scaled_dot_product_attention(*parts, **options).transpose(1, 2).flatten(2)


def self_attention(x, weight, bias, heads, is_text):
    """Causal, unless `is_text` says which tokens are not padding."""
    parts = split_heads(functional.linear(x, weight, bias), heads)
    if is_text is None:
        return attention(*parts, is_causal=True)
    return attention(*parts, attn_mask=is_text[:, None, None])


def attend_to_cache(projected, cache):
    query, *news = split_heads(projected, cache[0].shape[1])
    for part, new in zip(cache, news):
        part[:, :, -1:] = new
    return attention(query, *cache)


def lstm(x, *weights):
    zeros = x.new_zeros(1, x.shape[1], weights[1].shape[1])
    return torch.lstm(x, (zeros, zeros), weights, True, 1, 0.0, True, False, False)[0]


def per_example_gradients(loss, weights, *inputs):
    return torch.func.vmap(torch.func.grad(loss), (None, 0, 0))(weights, *inputs)


OPS = SimpleNamespace(
    attend_to_cache=attend_to_cache,
    batch_norm_train=lambda x, scale, shift, statistics: functional.batch_norm(
        x, *statistics, scale, shift, training=True
    ),
    conv=functional.conv2d,
    cross_entropy=functional.cross_entropy,
    embedding=functional.embedding,
    fft=torch.fft,
    flatten=lambda x: x.flatten(1),
    gelu=functional.gelu,
    gelu_tanh=lambda x: functional.gelu(x, approximate="tanh"),
    layer_norm=lambda x, scale, shift: functional.layer_norm(x, scale.shape, scale, shift),
    linear=functional.linear,
    lstm=lstm,
    max_pool=functional.max_pool2d,
    mean_of_pixels=lambda x: functional.adaptive_avg_pool2d(x, 1).flatten(1),
    per_example_gradients=per_example_gradients,
    relu=torch.relu,
    self_attention=self_attention,
    softmax=lambda x: torch.softmax(x, -1),
    stft=lambda x, window, hop: torch.stft(x, len(window), hop, window=window, return_complex=True),
    tanh=torch.tanh,
)


def channels_last(x):
    return x.contiguous(memory_format=torch.channels_last) if x.dim() == 4 else x


def turned(weight):
    return weight.T.contiguous().T if weight.dim() == 2 else channels_last(weight)


class Module(torch.nn.Module):
    def __init__(self, model, other_layout=False):
        super().__init__()
        weights = [torch.tensor(weight) for weight in model.weights]
        if other_layout:
            weights[model.tables :] = map(turned, weights[model.tables :])
        # A plain list is quicker to walk than the ParameterList that registers it.
        self.weights = [torch.nn.Parameter(weight) for weight in weights]
        self.registered = torch.nn.ParameterList(self.weights)
        self.state = [upload(pair) for pair in model.state]
        self.formula = model.forward

    def forward(self, *inputs):
        return self.formula(OPS, inputs, self.weights, *self.state)


def upload(inputs, requires_grad=False):
    return [torch.tensor(array, requires_grad=requires_grad) for array in inputs]


def uploader(other_layout):
    return (lambda inputs: list(map(channels_last, upload(inputs)))) if other_layout else upload


def download(outputs):
    outputs = outputs if isinstance(outputs, tuple) else [outputs]
    return [output.detach().numpy() for output in outputs]


def training(module, forward, other_layout, reads_loss):
    # On a GPU, the whole step may become a CUDA graph.
    options = {"fused": True, "capturable": module.weights[0].is_cuda}
    optimizer = torch.optim.AdamW(module.weights, lr=1e-3, weight_decay=0.01, **options)

    def run(inputs):
        loss = forward(*inputs)
        if reads_loss:
            loss.item()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return loss

    return Work(uploader(other_layout), run, download)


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
        return training(module, forward, other_layout, reads_loss=mode == "train_ops")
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
    dynamic = model.requests > 0
    function = torch.compile(function, dynamic=dynamic, fullgraph=True, options=options)
    if mode == "train":
        return training(module, function, other_layout, reads_loss=False)
    return Work(uploader(other_layout), lambda inputs: function(*inputs), download)
