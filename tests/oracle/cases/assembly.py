"""Joining, repeating and padding."""

import numpy as np

from ..peers import functional, lax, torch
from ..table import N, data, exactly, row


def pad(x, value, low, high, interior):
    for axis, (before, after, gap) in enumerate(zip(low, high, interior)):
        x = np.moveaxis(x, axis, 0)
        size = before + len(x) + max(len(x) - 1, 0) * gap + after
        padded = np.full((size, *x.shape[1:]), 0 if value is None else value, x.dtype)
        for index, layer in enumerate(x):
            if 0 <= before + index * (gap + 1) < size:
                padded[before + index * (gap + 1)] = layer
        x = np.moveaxis(padded, 0, axis)
    return x


def torch_widths(low, high):
    return [width for pair in zip(low[::-1], high[::-1]) for width in pair]


def pad_to_match(x, reference, axis):
    high = [0] * x.ndim
    high[axis] = max(reference.shape[axis] - x.shape[axis], 0)
    return np.pad(x, [(0, width) for width in high])


def embed_diag(x, a, b):
    source = a - (a > b)
    embedded = np.zeros(np.insert(x.shape, b, x.shape[source]), x.dtype)
    for index, layer in enumerate(np.moveaxis(x, source, 0)):
        np.moveaxis(embedded, (a, b), (0, 1))[index, index] = layer
    return embedded


row("concatenate", [data(N, 2), data(N, 0), data(N, 19)], -1, numpy=np.concatenate, torch="cat")
row("concatenate", [data(2, 3), data(N, 3), data(1, 3)], 0, numpy=np.concatenate, torch="cat")
row("stack", [data(N, 2)] * 3, -1, numpy=np.stack)
row("stack", [data(), data()], 0, numpy=np.stack)
row("tile", data(N, 2), [2, 1, 3], numpy=np.tile)
row("tile", data(N, 3), [N], numpy=np.tile)
row("repeat_interleave", data(2, N, 2), 3, 1, numpy=np.repeat)
row("roll", data(N, 7), [2, -9], [0, 1], numpy=np.roll)

for widths in (([1, 0], [2, 19], [0, 0]), ([2, -1], [0, 3], [1, 2]), ([0, -7], [N, 4], [0, 0])):
    row(
        "pad",
        data(N, 5),
        data(),
        *widths,
        numpy=pad,
        torch=None,
        jax=lambda x, value, *lists: lax.pad(x, value, list(zip(*lists))),
    )
row(
    "pad",
    data(N, 5),
    None,
    [1, -2],
    [0, 3],
    [0, 0],
    numpy=pad,
    torch=lambda x, _, low, high, __: functional.pad(x, torch_widths(low, high)),
)
for op, in_numpy, in_torch in (
    ("pad_reflect", "reflect", "reflect"),
    ("pad_edge", "edge", "replicate"),
):
    row(
        op,
        data(2, N, 5),
        [0, 2, 4],
        [0, 0, 1],
        numpy=lambda x, low, high, mode=in_numpy: np.pad(x, list(zip(low, high)), mode),
        torch=lambda x, low, high, mode=in_torch: functional.pad(
            x, torch_widths(low[1:], high[1:]), mode
        ),
        least_batch=3,
    )
row("pad_to_match", data(N, 2), data(5, dtype="i32"), 0, numpy=pad_to_match, torch=None)
row("pad_to_match", data(2, 2), data(4, N, dtype="i32"), -1, numpy=pad_to_match, torch=None)

for offset in (0, -1, 2):
    row("tril", data(2, N, 5), offset, numpy=np.tril)
    row("triu", data(N, 5), offset, numpy=np.triu)
for a, b in ((0, 2), (2, 0)):
    row(
        "embed_diag",
        data(N, 2),
        a,
        b,
        numpy=embed_diag,
        torch=lambda x, a, b: torch.diag_embed(x.movedim(a - (a > b), -1), 0, a, b),
    )

for size in (2.6, 99.0, -1.0):
    row(
        "dynamic_truncate",
        data(N, 5),
        exactly(size, "f32"),
        -1,
        numpy=lambda x, size, _: x[:, : max(round(float(size)), 0)],
        torch=lambda x, size, _: x[:, : max(round(float(size)), 0)],
    )
