"""Describes a model's inputs, and draws seeded values for them."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Input:
    """A dimension of `shape` is a number, or the name of a size that differs between runs."""

    shape: tuple[int | str, ...]
    draw: Callable[[np.random.Generator, list[int]], np.ndarray]

    @property
    def dynamic_axes(self):
        return {axis: size for axis, size in enumerate(self.shape) if isinstance(size, str)}


def normal(*shape):
    return Input(shape, lambda random, shape: random.standard_normal(shape, np.float32))


def uniform(high, *shape):
    return Input(shape, lambda random, shape: high * random.random(shape, np.float32))


def integers(low, high, *shape):
    return Input(shape, lambda random, shape: random.integers(low, high, shape))


def padding_mask(*shape):
    """The first row is whole. Each later one has more padding at the end of every other axis."""

    def draw(_, shape):
        batch, *sizes = shape
        mask = np.zeros(shape, np.int64)
        for row in range(batch):
            mask[row][tuple(slice(size - size * row // (batch + 1)) for size in sizes)] = 1
        return mask

    return Input(shape, draw)


def draw_inputs(description, sizes, names=None):
    """A value for each of `names`, or for all. None depends on which others are drawn."""
    values = {}
    for name in names or description:
        shape = [sizes[size] if isinstance(size, str) else size for size in description[name].shape]
        random = np.random.default_rng([zlib.crc32(name.encode()), *shape])
        values[name] = description[name].draw(random, shape)
    return values
