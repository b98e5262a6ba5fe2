"""The benchmark's models with loops and maps. tenon_loops.cpp has the same under the same names."""

from itertools import cycle

import numpy as np
from definition import Model, linear_weights, uniform

STEP = 0.005


def rk4(random, steps):
    """Lotka and Volterra's equations, from a state of two variables and four rates."""

    def forward(ops, inputs, _):
        first, rates = inputs

        def slope(y):
            meetings = y[0] * y[1]
            return ops.stack(
                [rates[0] * y[0] - rates[1] * meetings, rates[2] * meetings - rates[3] * y[1]]
            )

        def step(y):
            a = slope(y)
            b = slope(y + STEP / 2 * a)
            c = slope(y + STEP / 2 * b)
            d = slope(y + STEP * c)
            return y + STEP / 6 * (a + 2 * b + 2 * c + d)

        return ops.repeat(step, first, steps).sum()

    return Model(
        lambda: [1 + uniform(random, n, scale=0.3, dtype=np.float64) for n in (2, 4)], forward
    )


def lstm(random, steps, batch, features, width):
    """The weights are inputs, so that they get gradients. The length differs between the sets."""
    lengths = cycle([steps - 1, steps + 1])

    def draw_inputs():
        shapes = [(4 * width, features), (4 * width, width), (4 * width,), (4 * width,)]
        weights = [uniform(random, *shape, scale=width**-0.5) for shape in shapes]
        return [uniform(random, next(lengths), batch, features), *weights]

    return Model(draw_inputs, lambda ops, inputs, _: (ops.lstm(*inputs) ** 2).sum())


def per_example(random, batch, features, width, classes):
    """Each example's gradient of each weight."""

    def forward(ops, inputs, weights):
        def loss(weights, x, label):
            hidden = ops.tanh(ops.linear(x[None], *weights[:2]))
            return ops.cross_entropy(ops.linear(hidden, *weights[2:]), label[None])

        return tuple(ops.per_example_gradients(loss, list(weights), *inputs))

    return Model(
        lambda: [uniform(random, batch, features), random.integers(classes, size=batch)],
        forward,
        [*linear_weights(random, features, width), *linear_weights(random, width, classes)],
    )
