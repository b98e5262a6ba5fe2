"""Running totals and extremes, sorts and order statistics."""

import numpy as np

from ..arrays import REAL
from ..peers import lax, torch
from ..table import Input, N, data, exactly, row


def widened(x):
    return x.astype(np.int64) if x.dtype.kind in "biu" and x.dtype != np.uint64 else x


def recurrence(x, factors, axis):
    x, factors = (np.moveaxis(widened(y), axis, 0) for y in np.broadcast_arrays(x, factors))
    totals = x.copy()
    for index in range(1, len(x)):
        totals[index] += factors[index] * totals[index - 1]
    return np.moveaxis(totals, 0, axis)


def argsort(x, axis, descending):
    if not descending:
        return np.argsort(x, axis, kind="stable")
    return x.shape[axis] - 1 - np.flip(np.argsort(np.flip(x, axis), axis, kind="stable"), axis)


def sort(x, axis, descending):
    return np.take_along_axis(x, argsort(x, axis, descending), axis)


def top_k(x, k, axis, largest):
    return [np.take(each(x, axis, largest), range(k), axis) for each in (sort, argsort)]


def ascending(*shape):
    return Input(shape, lambda *given: np.sort(data().draw(*given)))


def searchsorted(sequence, values, right):
    rows = sequence if sequence.ndim == 1 else sequence[..., None, :]
    return (np.less_equal if right else np.less)(rows, values[..., None]).sum(-1)


def torch_sort(x, axis, descending):
    return torch.sort(x, dim=axis, descending=descending, stable=True)


for shape, axis in (((N, 9), -1), ((2, N, 5), 1)):
    near_one = data(*shape, low=-1.2, high=1.2)
    row(
        "cumsum",
        data(*shape),
        axis,
        numpy=lambda x, axis: widened(x).cumsum(axis),
        unlike_torch=("u64",),
    )
    row(
        "cumprod",
        near_one,
        axis,
        numpy=lambda x, axis: widened(x).cumprod(axis),
        unlike_torch=("u64",),
    )
    row("linear_recurrence", data(*shape), near_one, axis, numpy=recurrence, torch=None)
row("linear_recurrence", data(N, 5), data(low=0, high=1), 1, numpy=recurrence, torch=None)

for arguments in ((data(N, 70), -1, False), (data(2, N, 3), 1, True)):
    row("sort", *arguments, numpy=sort, torch=lambda *given: torch_sort(*given)[0], types=REAL)
    row(
        "argsort", *arguments, numpy=argsort, torch=lambda *given: torch_sort(*given)[1], types=REAL
    )
for arguments in ((data(N, 100), 3, -1, True), (data(70, N), N, 0, False)):
    row(
        "top_k",
        *arguments,
        numpy=top_k,
        torch=lambda x, k, axis, largest: [
            y.narrow(axis, 0, k) for y in torch_sort(x, axis, largest)
        ],
        types=REAL,
    )

for arguments in ((ascending(N), data(2, 5), False), (ascending(N, 6), data(N, 4), True)):
    row(
        "searchsorted",
        *arguments,
        numpy=searchsorted,
        torch=lambda sequence, values, right: torch.searchsorted(sequence, values, right=right),
        types=REAL,
    )


def running(extreme):
    def reference(x, axis):
        values = extreme.accumulate(x, axis)
        places = np.indices(x.shape)[axis]
        return values, np.maximum.accumulate(np.where(x == values, places, 0), axis)

    return reference


def median(x, axis, keepdims):
    index = np.take(argsort(x, axis, False), [(x.shape[axis] - 1) // 2], axis)
    found = [np.take_along_axis(x, index, axis), index]
    return found if keepdims else [np.squeeze(each, axis) for each in found]


def quantile(x, fraction, axis, keepdims, method):
    def of_line(line):
        return np.quantile(line, fraction, method=method)

    # NumPy refuses an empty batch.
    lines = np.moveaxis(x, axis, -1)
    found = np.transpose([of_line(line) for line in lines.reshape(-1, lines.shape[-1])])
    found = found.reshape(fraction.shape + lines.shape[:-1])
    return np.expand_dims(found, fraction.ndim + axis % x.ndim) if keepdims else found


def torch_quantile(x, fraction, axis, keepdims, method):
    return torch.quantile(x, fraction.to(x.dtype), axis, keepdims, interpolation=method)


row("cummax", data(N, 9), -1, numpy=running(np.maximum), types=REAL)
row("cummin", data(2, N, 5), 1, numpy=running(np.minimum), types=REAL)
row(
    "logcumsumexp",
    data(2, N, 5),
    1,
    numpy=lambda x, axis: np.logaddexp.accumulate(x, axis),
    jax=lambda x, axis: lax.cumlogsumexp(x, axis),
    types=REAL,
    floating=True,
)
row("median", data(N, 10), -1, False, numpy=median, types=REAL)
row("median", data(N, 2), 0, True, numpy=median, types=REAL, least_batch=1)
QUANTILES = {"numpy": quantile, "torch": torch_quantile, "types": REAL, "floating": True}
FRACTIONS = data(4, low=0, high=1)
row("quantile", data(N, 9), FRACTIONS, -1, False, "linear", **QUANTILES)
row("quantile", data(N, 2), exactly(0.4, "f64"), 0, True, "midpoint", least_batch=1, **QUANTILES)
