"""Reductions, each over inner, outer, adjacent, scattered and no axes."""

import numpy as np

from ..arrays import REAL, UNSIGNED
from ..peers import torch
from ..table import N, data, row

PATTERNS = [
    ((N, 37), [-1], False),
    ((N, 19), [0], True),
    ((N, 3, 2, 5), [2, 1], True),
    ((N, 3, 5), [0, 2], False),
]


def widened(function):
    """NumPy would add unsigned integers up in u64."""

    def reference(x, axis=None, keepdims=False):
        narrow = x.dtype.kind in "biu" and x.dtype != np.uint64
        return function(x.astype(np.int64) if narrow else x, axis=axis, keepdims=keepdims)

    return reference


def mean(x, axis=None, keepdims=False):
    return x.sum(axis, keepdims=keepdims) / np.ones(x.shape).sum(axis, keepdims=keepdims)


def var(x, axes, correction, keepdims):
    squares = np.abs(x - mean(x, tuple(axes), True)) ** 2
    count = np.prod([x.shape[axis] for axis in axes])
    return squares.sum(tuple(axes), keepdims=keepdims) / max(count - correction, 0)


def logsumexp(x, axis, keepdims):
    return np.log(np.exp(x).sum(axis, keepdims=keepdims))


def vector_norm(x, axes, order):
    return np.linalg.norm(x, order, axes[0])


def torch_prod(x, axes, keepdims):
    for axis in sorted((axis % x.dim() for axis in axes), reverse=True):
        x = x.prod(axis, keepdims)
    return x


def reduction(op, function, *, whole=True, extreme=False, low=-3, high=3, **fields):
    def along(x, axes, keepdims):
        return function(x, axis=tuple(axes), keepdims=keepdims)

    for shape, axes, keepdims in PATTERNS:
        x = data(*shape, low=low, high=high)
        row(op, x, axes, keepdims, numpy=along, least_batch=int(extreme and 0 in axes), **fields)
    # PyTorch takes an empty list to mean every axis.
    row(op, data(N, 5), [], False, numpy=along, **{**fields, "torch": None})
    for shape in [(N, 7), ()] if whole else []:
        x = data(*shape, low=low, high=high)
        row(f"{op}_all", x, numpy=function, least_batch=int(extreme), **{**fields, "torch": op})


reduction("sum", widened(np.sum), unlike_torch=("u64",))
reduction(
    "prod", widened(np.prod), low=-1.5, high=1.5, torch=torch_prod, unlike_torch=("u64",), slack=8
)
reduction("mean", mean, floating=True)
reduction("amax", np.amax, extreme=True, types=REAL)
reduction("amin", np.amin, extreme=True, types=REAL)
reduction("any", np.any, low=0, high=1, unlike_torch=UNSIGNED)
reduction("all", np.all, low=0, high=9, unlike_torch=UNSIGNED)
reduction("logsumexp", logsumexp, whole=False, types=REAL, floating=True)

for (shape, axes, keepdims), correction in zip(PATTERNS, [1.0, 0.0, 1.0, 0.5]):
    for op, reference in [("var", var), ("std", lambda *arguments: np.sqrt(var(*arguments)))]:
        row(
            op,
            data(*shape),
            axes,
            correction,
            keepdims,
            numpy=reference,
            torch=lambda x, axes, c, keep, op=op: getattr(torch, op)(
                x, axes, correction=c, keepdim=keep
            ),
            floating=True,
        )

for order in (2.0, 1.0, 0.0, 3.0, -1.5, np.inf, -np.inf):
    row(
        "vector_norm",
        data(N, 11),
        [1],
        order,
        numpy=vector_norm,
        torch=lambda x, axes, order: torch.linalg.vector_norm(x, order, axes),
        floating=True,
    )

for op in ("argmax", "argmin"):
    for shape, axis, keepdims in [((N, 37), -1, False), ((N, 19), 0, True), ((N, 5, 3), 1, False)]:
        row(
            op,
            data(*shape),
            axis,
            keepdims,
            numpy=lambda x, axis, keep, op=op: getattr(np, op)(x, axis, keepdims=keep),
            types=REAL,
            least_batch=int(axis == 0),
        )
