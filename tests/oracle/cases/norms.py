"""Layer norm, RMS norm, and scaling to unit length."""

import numpy as np

from ..arrays import REAL, Array
from ..peers import functional
from ..table import N, data, row


def rms_norm(x, weight, first_axis, epsilon):
    axes = tuple(range(first_axis % x.ndim, x.ndim))
    standard = x / np.sqrt(np.mean(x * x, axes, keepdims=True) + epsilon)
    return standard if weight is None else standard * weight


def layer_norm(x, weight, bias, first_axis, epsilon):
    centered = x - np.mean(x, tuple(range(first_axis % x.ndim, x.ndim)), keepdims=True)
    return rms_norm(centered, weight, first_axis, epsilon) + (0 if bias is None else bias)


def normalize(x, axes, order=2.0, epsilon=1e-12):
    length = np.sum(np.abs(x) ** order, tuple(axes), keepdims=True) ** (1 / order)
    return x / np.maximum(length, epsilon)


def torch_normalize(x, axes, order=2.0, epsilon=1e-12):
    return functional.normalize(x, order, axes, epsilon)


def torch_layer_norm(x, weight, bias, first_axis, epsilon):
    return functional.layer_norm(x, x.shape[first_axis:], weight, bias, epsilon)


def torch_rms_norm(x, weight, first_axis, epsilon):
    return functional.rms_norm(x, x.shape[first_axis:], weight, epsilon)


for x, weight, bias, first_axis in [
    (data(N, 37), data(37), data(37), -1),
    (data(N, 2, 9), None, None, -1),
    (data(N, 3, 7), data(3, 7), None, 1),
    (data(70), None, data(70), 0),
]:
    kinds = {"types": REAL, "floating": True}
    arguments = (first_axis, 0.01)
    row(
        "layer_norm", x, weight, bias, *arguments, numpy=layer_norm, torch=torch_layer_norm, **kinds
    )
    row("rms_norm", x, weight, *arguments, numpy=rms_norm, torch=torch_rms_norm, **kinds)

# Values so small that the default epsilon decides the result.
row(
    "rms_norm",
    data(N, 9, low=-1e-3, high=1e-3, dtype="f32", differentiate=False),
    numpy=lambda x: Array(rms_norm(x, None, -1, 2.0**-23).astype("f4"), "f32"),
    torch=lambda x: functional.rms_norm(x, x.shape[-1:]),
)

for arguments in [
    (data(N, 37), [-1]),
    (data(N, 4, 5), [1, 2], 1.0),
    (data(N, 6, 5), [1], 3.0, 3.3),  # An epsilon that is above some of the norms.
]:
    row("normalize", *arguments, numpy=normalize, torch=torch_normalize, floating=True)
