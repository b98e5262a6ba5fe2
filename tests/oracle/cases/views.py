"""Ops that rearrange or choose elements."""

import numpy as np

from ..peers import lax, torch
from ..table import N, data, row

LAST = 2**63 - 1
FIRST = -(2**63)


def alike(op, function, *arguments, **fields):
    """A row whose reference reads the same in NumPy and PyTorch."""
    row(op, *arguments, numpy=function, torch=function, **fields)


def sliced(x, starts, stops, steps):
    return x[tuple(map(slice, starts, stops, steps or [1] * len(starts)))]


def sliced_in_torch(x, starts, stops, steps):
    """PyTorch has no negative steps."""
    for axis, cut in enumerate(map(slice, starts, stops, steps or [1] * len(starts))):
        x = x.index_select(axis, torch.tensor(range(x.shape[axis])[cut], dtype=torch.int64))
    return x


def split(x, sizes, axis):
    rest = x.shape[axis] - sum(sizes) - 1
    return np.split(x, np.cumsum([rest if size < 0 else size for size in sizes])[:-1], axis)


def diagonal(library, x, a, b):
    a, b = a % x.ndim, b % x.ndim
    return library.moveaxis(library.diagonal(x, 0, a, b), -1, a - (a > b))


for shape in ([N, 24], [6, N, 4], [-1], [2, -1, 3]):
    row("reshape", data(N, 4, 6), shape, numpy=np.reshape)
row("reshape", data(N, 4, 6), [N, -1], numpy=np.reshape, least_batch=1)
row("reshape", data(), [1, 1], numpy=np.reshape)
row("flatten", data(N, 2, 3, 4), 0, 2, numpy=lambda x, *_: x.reshape(-1, 4))
row("flatten", data(), numpy=np.ravel)
row("unflatten", data(N, 12), 1, [-1, 4], numpy=lambda x, *_: x.reshape(len(x), 3, 4))
row("squeeze", data(1, N, 1), [-1, 0], numpy=lambda x, axes: x.squeeze(tuple(axes)))
row("squeeze", data(1, N, 1), [], numpy=lambda x, _: x.squeeze(()))
row("unsqueeze", data(N, 2), -2, numpy=np.expand_dims)
row("permute", data(N, 4, 19), [-1, 0, 1], numpy=np.transpose)
row("transpose", data(N, 4, 5), 0, -1, numpy=np.swapaxes)
row("move_axis", data(N, 4, 5, 2), -1, 1, numpy=np.moveaxis, torch="movedim")
row("broadcast_to", data(N, 1), [2, N, 5], numpy=np.broadcast_to)
row("broadcast_to", data(), [4], numpy=np.broadcast_to)
row(
    "broadcast_in_dim",
    data(4, 1, N),
    [N, 2, 4, 5],
    [2, 3, 0],
    numpy=lambda x, shape, _: np.broadcast_to(x.transpose(2, 0, 1)[:, None], shape),
    torch=lambda x, shape, _: x.permute(2, 0, 1)[:, None].expand(shape),
)
row(
    "broadcast_in_dim",
    data(N, 1),
    [N, 2, 5],
    [0, 2],
    numpy=lambda x, shape, _: np.broadcast_to(x[:, None], shape),
    torch=None,
    jax=lambda *arguments: lax.broadcast_in_dim(*arguments),
)

for bounds in (
    ([1, 2], [LAST, -1], []),
    ([-2, 1], [5, 40], [1, 3]),
    ([LAST, 7], [FIRST, 0], [-1, -2]),
    ([-2], [0], [-3]),
    ([FIRST, 5], [2, 2], [LAST, 1]),
    ([0, LAST], [N, FIRST], [2, FIRST]),
    ([0, 1], [LAST, N], [1, 2]),
    ([0, N], [LAST, 1], [1, -1]),
):
    row("slice", data(N, 9), *bounds, numpy=sliced, torch=sliced_in_torch)
alike("slice_axis", lambda x, _, *bounds: x[:, slice(*bounds)], data(N, 9, 2), -2, 1, -1, 3)
row("narrow", data(N, 9), 1, -5, 3, numpy=lambda x, *_: x[:, 4:7])
row("narrow", data(70, N), 0, 2, N, numpy=lambda x, _, start, length: x[start : start + length])
row("select", data(N, 4, 2), 0, -1, numpy=lambda x, *_: x[-1], least_batch=1)
row("select", data(5), 0, 3, numpy=lambda x, *_: x[3])
row("split", data(N, 9), [2, 0, 7], -1, numpy=split)
row("split", data(N, 2), [1, -1], 0, numpy=split, torch=lambda x, *_: [x[:1], x[1:]], least_batch=1)
row("reverse", data(N, 2, 19), [0, -1], numpy=np.flip, torch="flip")
for axes in ((0, 2), (-1, 0)):
    row(
        "extract_diag",
        data(N, 2, N),
        *axes,
        numpy=lambda *arguments: diagonal(np, *arguments),
        torch=lambda *arguments: diagonal(torch, *arguments),
    )
row("shape_of", data(2, N), -1, numpy=lambda x, axis: np.int64(x.shape[axis]), torch=None)
