"""What defines a model of the benchmark, for models.py and networks.py."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

# How many sets of inputs a contender alternates between. A stream's requests follow as many.
INPUT_SETS = 2


@dataclass
class Model:
    draw_inputs: Callable
    forward: Callable  # (ops, inputs, weights, *state), giving the output or the loss
    weights: list = field(default_factory=list)
    # What a run updates, as lists of two arrays: running statistics, or cached keys and values.
    state: list = field(default_factory=list)
    tables: int = 0  # How many of the first weights are looked up by row, and keep their layout.
    # From Tenon's weights to those of `forward`, where a peer's user would simplify them first.
    fold: Callable = list
    requests: int = 0  # If given, the model serves a stream of so many inputs of varying shape.


def uniform(random, *shape, scale=1.0, dtype=np.float32):
    values = random.random(shape, dtype)
    values -= 0.5
    values *= 2 * scale
    return values


def linear_weights(random, width, outputs):
    return [uniform(random, *shape, scale=width**-0.5) for shape in [(outputs, width), (outputs,)]]
