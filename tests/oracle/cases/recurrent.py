"""Recurrent layers."""

import numpy as np

from ..arrays import FLOATS
from ..peers import torch
from ..table import N, data, exactly, row
from .activations import sigmoid

STEPS, FEATURES, WIDTH = 4, 3, 5


def lstm_cell(from_x, from_hidden, _hidden, cell):
    entry, forget, fresh, output = np.split(from_x + from_hidden, 4, axis=1)
    cell = sigmoid(forget) * cell + sigmoid(entry) * np.tanh(fresh)
    return [sigmoid(output) * np.tanh(cell), cell]


def gru_cell(from_x, from_hidden, hidden):
    xs, hs = np.split(from_x, 3, axis=1), np.split(from_hidden, 3, axis=1)
    reset, update = sigmoid(xs[0] + hs[0]), sigmoid(xs[1] + hs[1])
    return [(1 - update) * np.tanh(xs[2] + reset * hs[2]) + update * hidden]


def unrolled(cell, x, weights, biases, states, lengths, reverse):
    biases = [0 if bias is None else bias for bias in biases]
    states = [np.zeros((x.shape[1], WIDTH)) if each is None else each for each in states]
    output = np.zeros((*x.shape[:2], WIDTH))
    for step in sorted(range(STEPS), reverse=reverse):
        valid = True if lengths is None else (step < lengths)[:, None]
        from_x = x[step] @ weights[0].T + biases[0]
        following = cell(from_x, states[0] @ weights[1].T + biases[1], *states)
        states = [np.where(valid, new, old) for new, old in zip(following, states)]
        output[step] = np.where(valid, states[0], 0)
    return [output, *states]


def by_pytorch(name, x, weights, biases, states, lengths, reverse):
    """Its own layer, on each sequence by itself."""
    layer = getattr(torch, name)
    states = [x.new_zeros(x.shape[1], WIDTH) if each is None else each for each in states]
    parameters = [*weights, *(bias for bias in biases if bias is not None)]
    results = []
    for i in range(x.shape[1]):
        own = x[: STEPS if lengths is None else lengths[i], i : i + 1]
        first = [each[None, i : i + 1] for each in states]
        settings = (biases[0] is not None, 1, 0.0, False, False, False)
        output, *last = layer(
            own.flip(0) if reverse else own,
            first if name == "lstm" else first[0],
            parameters,
            *settings,
        )
        padding = output.new_zeros(STEPS - len(output), 1, WIDTH)
        results.append([torch.cat([output.flip(0) if reverse else output, padding]), *last])
    output, *last = (torch.cat(each, 1) for each in zip(*results))
    return [output, *(each[0] for each in last)]


def rows(op, name, cell, gates, state_count, *settings):
    def reference(function, first):
        def call(x, *rest):
            states = rest[4 : 4 + state_count]
            lengths, reverse = rest[4 + state_count : 6 + state_count]
            return function(first, x, rest[:2], rest[2:4], states, lengths, reverse)

        return call

    def small(*shape):
        return data(*shape, low=-0.6, high=0.6)

    weights = small(gates * WIDTH, FEATURES), small(gates * WIDTH, WIDTH)
    biases = [small(gates * WIDTH)] * 2
    lengths = exactly([4, 1, 3], "i64")
    for batch, rest in [
        (N, [*biases, *[small(N, WIDTH)] * state_count, None, False]),
        (N, [None, None, *[None] * state_count, None, True]),
        (3, [*biases, *[small(3, WIDTH)] * state_count, lengths, False]),
        (3, [*biases, *[small(3, WIDTH)] * state_count, lengths, True]),
    ]:
        row(
            op,
            data(STEPS, batch, FEATURES),
            *weights,
            *rest,
            *settings,
            numpy=reference(unrolled, cell),
            torch=reference(by_pytorch, name),
            types=FLOATS,
        )


rows("lstm", "lstm", lstm_cell, 4, 2)
rows("gru", "gru", gru_cell, 3, 1)
rows("rnn", "rnn_tanh", lambda a, b, _: [np.tanh(a + b)], 1, 1, "tanh")
rows("rnn", "rnn_relu", lambda a, b, _: [np.maximum(a + b, 0)], 1, 1, "relu")
