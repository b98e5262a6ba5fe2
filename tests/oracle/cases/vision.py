"""Sampling images at points and over boxes, and suppressing boxes."""

import itertools
import math

import numpy as np

from ..arrays import FLOATS
from ..peers import functional
from ..table import Input, N, data, row
from .pooling import cubic

MODES = {"nearest": "nearest", "linear": "bilinear", "cubic": "bicubic"}


def mirrored(position, low, high):
    while low < high and not low <= position <= high:
        position = 2 * (low if position < low else high) - position
    return position


def weights_at(coordinate, length, mode, padding, align_corners):
    """How much each element along an axis counts at a coordinate."""
    low, high = (0, length - 1) if align_corners else (-0.5, length - 0.5)
    position = low + (coordinate + 1) / 2 * (high - low)
    if padding == "reflection":
        position = mirrored(position, low, high)
    weights = np.zeros(length)
    for place in range(math.floor(position) - 1, math.floor(position) + 3):
        weight = {
            "nearest": place == round(position),
            "linear": max(1 - abs(place - position), 0),
            "cubic": cubic(place - position, -0.75),
        }[mode]
        source = round(mirrored(place, low, high)) if padding == "reflection" else place
        if padding != "zeros" or 0 <= source < length:
            weights[min(max(source, 0), length - 1)] += weight
    return weights


def grid_sample(x, grid, *options):
    result = np.zeros((*x.shape[:2], *grid.shape[1:-1]), x.dtype)
    for image, *point in np.ndindex(grid.shape[:-1]):
        values = x[image]
        for coordinate in grid[image, *point]:
            values = values @ weights_at(float(coordinate), values.shape[-1], *options)
        result[image, :, *point] = values
    return result


def torch_grid_sample(x, grid, mode, *options):
    return functional.grid_sample(x, grid.to(x.dtype), MODES[mode], *options)


def bin_weights(low, high, bins, length, ratio, aligned):
    """How much each element along an axis counts in each bin."""
    size = (high - low if aligned else max(high - low, 1)) / bins
    samples = ratio if ratio > 0 else math.ceil(size)
    weights = np.zeros((bins, length))
    for index, sample in itertools.product(range(bins), range(samples)):
        position = low - aligned / 2 + (index + (sample + 0.5) / samples) * size
        if -1 <= position <= length:
            weights[index] += [np.interp(position, range(length), one) for one in np.eye(length)]
    return weights / max(samples, 1)


def roi_align(x, boxes, sizes, scale, *options):
    result = np.zeros((len(boxes), x.shape[1], *sizes))
    for index, (image, *box) in enumerate(boxes):
        left, top, right, bottom = np.multiply(box, scale)
        down = bin_weights(top, bottom, sizes[0], x.shape[2], *options)
        across = bin_weights(left, right, sizes[1], x.shape[3], *options)
        result[index] = down @ x[int(image)] @ across.T
    return result


def overlap(a, b):
    shared = np.prod(np.maximum(np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2]), 0))
    return shared / (np.prod(a[2:] - a[:2]) + np.prod(b[2:] - b[:2]) - shared)


def nms(boxes, scores, threshold, limit=-1):
    kept = []
    for index in np.argsort(-scores, kind="stable"):
        if not any(overlap(boxes[index], boxes[other]) > threshold for other in kept):
            kept.append(index)
    return np.array(kept if limit < 0 else kept[:limit], np.int64)


def boxes(count, images=0):
    """Boxes around the square from 0 to 10, each after its image's index if there are `images`."""

    def draw(random, shape, _):
        low = random.uniform(-3, 6, (shape[0], 2))
        index = [random.integers(0, images, (shape[0], 1))] if images else []
        return np.hstack([*index, low, low + random.uniform(0.5, 12, low.shape)])

    return Input((count, 5 if images else 4), draw, differentiate=False)


for x, points, *options in (
    (data(N, 2, 3, 4), (N, 2, 3, 2), "linear", "zeros", False),
    (data(2, 16, 2, 3, 2), (2, N, 1, 2, 3), "linear", "border", True),
    (data(2, 2, N, 4), (2, 3, 3, 2), "cubic", "reflection", False),
):
    row(
        "grid_sample",
        x,
        data(*points, low=-1.6, high=1.6),
        *options,
        numpy=grid_sample,
        torch=torch_grid_sample,
        types=FLOATS,
        least_batch=int(x.shape[2] is N),
    )
row(
    "grid_sample",
    data(N, 2, 3, 4),
    data(N, 2, 3, 2, dtype="f32"),
    "nearest",
    "reflection",
    True,
    numpy=grid_sample,
    torch=torch_grid_sample,
)

# torchvision is not among the peers.
for options in ((0.5, 2, False), (0.5, -1, True)):
    row(
        "roi_align",
        data(2, 3, 4, 5),
        boxes(N, images=2),
        [2, 3],
        *options,
        numpy=roi_align,
        torch=None,
        types=FLOATS,
    )
row("nms", boxes(N), data(N), 0.1, numpy=nms, torch=None, types=FLOATS)
