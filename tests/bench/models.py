"""The benchmark's models: their data, and what they compute, written once for every Python peer.

A model is a function from sizes to a `Model`. Its `forward` uses operators and the few functions of
`ops`, which each peer supplies. tenon_models.cpp has the same models under the same names.
"""

from itertools import pairwise

import loops
import networks
import numpy as np
import spectra
from definition import INPUT_SETS, Model, linear_weights, uniform


def chain(random, length, size):
    def forward(ops, inputs, _):
        x, w = inputs
        steps = [lambda x: x + w, lambda x: x * w, ops.tanh, lambda x: x * 0.25]
        for op in range(length):
            x = steps[op % 4](x)
        return x.sum()

    return Model(lambda: [uniform(random, size, dtype=np.float64) for _ in range(2)], forward)


def fan(random, leaves, size):
    def forward(_ops, inputs, _):
        x, first, *others = inputs
        total = x * first
        for leaf in others:
            total = total + x * leaf
        return total.sum()

    return Model(lambda: list(uniform(random, leaves + 1, size, dtype=np.float64)), forward)


def dense(random, batch, width, outputs):
    return Model(
        lambda: [uniform(random, batch, width)],
        lambda ops, inputs, weights: ops.relu(inputs[0] @ weights[0]),
        [uniform(random, width, outputs, scale=width**-0.5)],
    )


def layer_weights(random, widths):
    return [weight for pair in pairwise(widths) for weight in linear_weights(random, *pair)]


def layers(ops, x, weights):
    for i in range(0, len(weights), 2):
        x = ops.linear(ops.relu(x) if i else x, weights[i], weights[i + 1])
    return x


def mlp(random, batch, *widths):
    return Model(
        lambda: [uniform(random, batch, widths[0])],
        lambda ops, inputs, weights: ops.relu(layers(ops, inputs[0], weights)),
        layer_weights(random, widths),
    )


def classifier(random, batch, *widths):
    def draw_inputs():
        # Each image comes twice with different labels. A network that could learn its two batches
        # by heart would soon be timed on subnormal gradients.
        images = np.resize(uniform(random, batch // 2, widths[0]), (batch, widths[0]))
        return [images, random.integers(widths[-1], size=batch)]

    return Model(
        draw_inputs,
        lambda ops, inputs, weights: ops.cross_entropy(layers(ops, inputs[0], weights), inputs[1]),
        layer_weights(random, widths),
    )


def gemm(random, size):
    return Model(
        lambda: list(uniform(random, 2, size, size)), lambda _ops, inputs, _: inputs[0] @ inputs[1]
    )


def conv(random, batch, channels, outputs, height, width, stride=1):
    def draw_inputs():
        result = (batch, outputs, -(-height // stride), -(-width // stride))
        return [uniform(random, batch, channels, height, width), uniform(random, *result)]

    return Model(
        draw_inputs,
        lambda ops, inputs, weights: ops.relu(ops.conv(inputs[0], *weights, stride, 1) + inputs[1]),
        [uniform(random, outputs, channels, 3, 3), uniform(random, outputs)],
    )


def strided_conv(random, *sizes):
    return conv(random, *sizes, stride=2)


def gelu(random, size):
    def forward(ops, inputs, _):
        x, y = inputs
        z = x * y + 0.5
        return 0.5 * z * (1 + ops.tanh(0.7978845608028654 * (z + 0.044715 * (z * z * z)))) + y

    return Model(lambda: list(uniform(random, 2, size, scale=2.0)), forward)


def softmax(random, rows, columns):
    return Model(
        lambda: [uniform(random, rows, columns, scale=4.0)],
        lambda ops, inputs, _: ops.softmax(inputs[0]),
    )


def build(name, sizes):
    """Returns a model, from here or a module beside, and its inputs: the same in every process."""
    known = vars(loops) | vars(networks) | vars(spectra) | globals()
    model = known[name](np.random.default_rng(0), *sizes)
    return model, [model.draw_inputs() for _ in range(INPUT_SETS + model.requests)]
