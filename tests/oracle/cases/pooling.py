"""Pooling and resizing, in one to three dimensions."""

import math

import numpy as np

from ..arrays import FLOATS
from ..peers import functional
from ..table import N, data, row


def spread(values, x):
    return list(values) * (x.ndim - 2) if len(values) == 1 else list(values)


def sliding(length, size, stride, low, high, dilation, ceil_mode):
    """Each window's positions along an axis, as far as the padding reaches."""
    room = length + low + high - (size - 1) * dilation - 1
    count = (math.ceil if ceil_mode else math.floor)(room / stride) + 1
    starts = [start for start in range(-low, count * stride - low, stride) if start < length]
    return [range(start, min(start + size * dilation, length + high), dilation) for start in starts]


def slide(x, window, stride, padding, dilation, ceil_mode):
    paired = len(padding) == 2 * (x.ndim - 2)
    low, high = (padding[::2], padding[1::2]) if paired else (padding, padding)
    lists = [spread(each, x) for each in (window, stride or window, low, high, dilation)]
    return [sliding(*axis, ceil_mode) for axis in zip(x.shape[2:], *lists)]


def adapt(x, sizes):
    return [
        [range(i * length // count, math.ceil((i + 1) * length / count)) for i in range(count)]
        for length, count in zip(x.shape[2:], spread(sizes, x))
    ]


def pool(x, windows, combine):
    """Every pooling here can be done one axis at a time."""
    for axis, along in enumerate(windows, 2):
        inside = [[i for i in window if 0 <= i < x.shape[axis]] for window in along]
        parts = [
            combine(np.take(x, own, axis), axis, len(whole)) for own, whole in zip(inside, along)
        ]
        x = np.stack(parts, axis)
    return x


def largest(part, axis, _):
    return part.max(axis)


def average(part, axis, _):
    return part.mean(axis)


def avg_pool(x, window, stride, padding, ceil_mode, count_padding, divisor):
    windows = slide(x, window, stride, padding, [1], ceil_mode)
    if divisor:
        return pool(x, windows, lambda part, axis, _: part.sum(axis)) / divisor
    return pool(
        x, windows, (lambda part, axis, n: part.sum(axis) / n) if count_padding else average
    )


def resize_nearest(x, sizes, centered):
    for axis, size in enumerate(spread(sizes, x), 2):
        x = np.take(x, ((np.arange(size) + centered / 2) * x.shape[axis] / size).astype(int), axis)
    return x


def resize_linear(x, sizes, align_corners):
    for axis, size in enumerate(spread(sizes, x), 2):
        length = x.shape[axis]
        centres = (np.arange(size) + 0.5) * length / size - 0.5
        positions = np.linspace(0, length - 1, size) if align_corners else centres
        weights = np.array([np.interp(positions, range(length), one) for one in np.eye(length)])
        x = np.moveaxis(np.moveaxis(x, axis, -1) @ weights, -1, axis)
    return x


def antialiased(x, sizes, *_):
    for axis, size in enumerate(spread(sizes, x), 2):
        spacing = x.shape[axis] / size
        distances = np.arange(x.shape[axis])[:, None] + 0.5 - (np.arange(size) + 0.5) * spacing
        weights = np.maximum(1 - abs(distances) / max(spacing, 1), 0)
        x = np.moveaxis(np.moveaxis(x, axis, -1) @ (weights / weights.sum(0)), -1, axis)
    return x


def cubic(distance, a):
    """Keys's kernel."""
    d = np.abs(distance)
    near, far = np.polyval([a + 2, -a - 3, 0, 1], d), a * np.polyval([1, -5, 8, -4], d)
    return np.select([d <= 1, d < 2], [near, far])


def resize_cubic(x, sizes, align_corners, antialias):
    for axis, size in enumerate(spread(sizes, x), 2):
        length = x.shape[axis]
        centres = (np.arange(size) + 0.5) * length / size - 0.5
        positions = np.linspace(0, length - 1, size) if align_corners else centres
        places = np.arange(length) if antialias else np.arange(-2, length + 2)
        distances = places[:, None] - positions
        if antialias:
            weights = cubic(distances / max(length / size, 1), -0.5)
        else:
            weights = cubic(distances, -0.75)
        edged = np.moveaxis(np.take(x, places, axis, mode="clip"), axis, -1)
        x = np.moveaxis(edged @ (weights / weights.sum(0)), -1, axis)
    return x


def in_torch(name):
    """PyTorch has a function for each rank, and wants whole lists."""

    def call(x, *arguments):
        whole = [spread(each, x) or None if isinstance(each, list) else each for each in arguments]
        return getattr(functional, f"{name}{x.ndim - 2}d")(x, *whole)

    return call


def torch_avg_pool(x, *arguments):
    return in_torch("avg_pool")(x, *(arguments if arguments[-1] else arguments[:-1]))


def pooling(op, numpy, *arguments, **fields):
    row(op, *arguments, numpy=numpy, types=FLOATS, **{"torch": in_torch(op), **fields})


def max_pool(x, *arguments):
    return pool(x, slide(x, *arguments), largest)


# 23 channels take a vector of each width, and single lanes.
pooling("max_pool", max_pool, data(N, 23, 4, 5), [2], [], [0], [1], False)
pooling("max_pool", max_pool, data(N, 2, 7, 6), [3, 2], [2, 1], [1, 1], [1, 2], True)
pooling("max_pool", max_pool, data(2, 5, N), [3], [2], [1], [1], True, least_batch=1)
pooling("max_pool", max_pool, data(N, 2, 3, 4, 5), [2, 3, 2], [1, 2, 2], [1, 0, 1], [1], False)
pooling("max_pool", max_pool, data(N, 2, 3, 4), [2], [1], [0, 1, 1, 0], [1], False, torch=None)
for arguments in (
    (data(N, 23, 4, 5), [2], [], [0], False, True, 0),
    (data(N, 2, 6, 7), [3], [2], [1], True, True, 0),
    (data(N, 2, 6, 7), [3], [2], [1], True, False, 0),
    (data(N, 2, 3, 4, 5), [2], [1, 2, 3], [1], False, True, 3),
):
    pooling("avg_pool", avg_pool, *arguments, torch=torch_avg_pool)
pooling(
    "avg_pool",
    avg_pool,
    data(2, 5, N),
    [3],
    [2],
    [1],
    True,
    True,
    0,
    torch=torch_avg_pool,
    least_batch=1,
)
for op, combine in (("adaptive_max_pool", largest), ("adaptive_avg_pool", average)):

    def adaptive(x, sizes, combine=combine):
        return pool(x, adapt(x, sizes), combine)

    pooling(op, adaptive, data(N, 23, 3, 3), [1])
    pooling(op, adaptive, data(2, 2, N, 7), [5, 3], least_batch=1)
    pooling(op, adaptive, data(N, 2, 3, 4, 5), [2])

for flag in (False, True):
    row(
        "resize_nearest",
        data(2, 3, N, 7),
        [8, 4],
        flag,
        numpy=resize_nearest,
        torch=lambda x, sizes, centered: functional.interpolate(
            x, sizes, mode="nearest-exact" if centered else "nearest"
        ),
        least_batch=1,
    )
    for x, sizes, mode in (
        (data(N, 2, 3, 7), [8, 4], "bilinear"),
        (data(2, 2, N), [5], "linear"),
        (data(N, 16, 2, 1), [6, 2], "bilinear"),
        (data(N, 16, 3), [4], "linear"),
    ):
        row(
            "resize_linear",
            x,
            sizes,
            flag,
            numpy=resize_linear,
            torch=lambda x, sizes, align, mode=mode: functional.interpolate(
                x, sizes, None, mode, align
            ),
            types=FLOATS,
            least_batch=int(x.shape[-1] is N),
        )

for x, sizes in (
    (data(N, 2, 11, 7), [4, 2]),
    (data(N, 16, 8, 3), [2, 5]),
    (data(2, 2, N, 9), [1, 2]),
    (data(1, 2, N, 4), [7, 3]),
):
    row(
        "resize_linear",
        x,
        sizes,
        False,
        True,
        numpy=antialiased,
        torch=lambda x, sizes, *_: functional.interpolate(
            x, sizes, mode="bilinear", antialias=True
        ),
        types=FLOATS,
        least_batch=int(x.shape[2] is N),
    )

for x, *arguments in (
    (data(N, 2, 3, 7), [8, 4], False, False),
    (data(1, 16, N, 4), [5, 2], True, False),
    (data(1, 2, N, 9), [5, 2], False, True),
):
    row(
        "resize_cubic",
        x,
        *arguments,
        numpy=resize_cubic,
        torch=lambda x, sizes, align, antialias: functional.interpolate(
            x, sizes, None, "bicubic", align, antialias=antialias
        ),
        types=FLOATS,
        least_batch=int(x.shape[2] is N),
    )
