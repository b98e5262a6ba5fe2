"""Tensors made from numbers alone."""

import numpy as np

from ..arrays import ALL, FLOATS, array
from ..peers import torch, torch_type
from ..table import N, data, row


def creation(op, numpy, *arguments, types, in_torch=None):
    for dtype in types:
        row(
            op,
            *arguments,
            dtype,
            numpy=lambda *given: array(numpy(*given[:-1]), given[-1]),
            torch=lambda *given: (in_torch or getattr(torch, op))(
                *given[:-1], dtype=torch_type(given[-1])
            ),
        )


creation("zeros", np.zeros, [N, 5], types=["bool", "f32", "complex128"])
creation("ones", np.ones, [N, 1, 5], types=ALL)
creation("ones", np.ones, [], types=["f32"])
creation("arange", np.arange, 0, N, 1, types=["i64", "u8", "f16"])
creation("arange", np.arange, 40, -3, -6, types=["i32", "f64"])
creation(
    "arange_float",
    np.arange,
    -1.0,
    2.1,
    0.25,
    types=FLOATS,
    in_torch=lambda *a, **k: torch.arange(*a, **k),
)
creation("linspace", np.linspace, -1.0, 2.5, 8, types=["f32", "f64", "complex64"])
creation("linspace", np.linspace, 3.0, 7.0, 1, types=["f32"])
creation("linspace", np.linspace, 0.0, 1.0, N, types=["f64"])
creation("eye", np.eye, N, 5, types=["bool", "i32", "bf16", "complex64"])

row(
    "full",
    data(N, 1, dtype="f64"),
    [N, 4],
    "f64",
    numpy=lambda value, shape, _: np.full(shape, value),
    torch=lambda value, shape, _: value.expand(shape),
)
row("zeros_like", data(N, 4), numpy=np.zeros_like)
row("ones_like", data(N, 4), numpy=np.ones_like)
row("full_like", data(N, 4), data(4), numpy=np.full_like, torch=lambda x, value: value.expand_as(x))
