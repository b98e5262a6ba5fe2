"""Whole networks, with their real architectures and seeded weights.

Each `forward` takes its weights in order from an iterator, as tenon_networks.cpp does.
"""

from dataclasses import replace
from itertools import chain, count

import numpy as np
from definition import Model, linear_weights, uniform

EPSILON = 1e-5
MINILM_WORDS = 30522


def take(weights, number):
    return [next(weights) for _ in range(number)]


def norm_weights(random, width):
    return [1 + uniform(random, width, scale=0.1), uniform(random, width, scale=0.1)]


def filters(random, channels, outputs, side):
    return uniform(random, outputs, channels, side, side, scale=(3 / channels) ** 0.5 / side)


def fold_batch_norms(weights):
    """Merges each convolution's batch norm into its filters and a bias."""
    folded = []
    for first in range(0, len(weights) - 2, 5):
        kernel, scale, shift, variance, mean = weights[first : first + 5]
        factor = scale / np.sqrt(variance + EPSILON)
        folded += [kernel * factor[:, None, None, None], shift - mean * factor]
    return folded + weights[-2:]


def resnet18(random, batch, side, first_width=64):
    def forward(ops, inputs, weights):
        w = iter(weights)
        x = ops.max_pool(ops.relu(ops.conv(inputs[0], *take(w, 2), 2, 3)), 3, 2, 1)
        for stride in (1, 1, 2, 1, 2, 1, 2, 1):
            change = ops.relu(ops.conv(x, *take(w, 2), stride, 1))
            change = ops.conv(change, *take(w, 2), 1, 1)
            x = ops.relu(change + (x if stride == 1 else ops.conv(x, *take(w, 2), stride, 0)))
        return ops.linear(ops.mean_of_pixels(x), *w)

    widths = [first_width << stage for stage in range(4)]
    shapes = [(3, first_width, 7)]
    for before, width in zip((first_width, *widths), widths):
        shortcut = [] if before == width else [(before, width, 1)]
        shapes += [(before, width, 3), (width, width, 3), *shortcut, *[(width, width, 3)] * 2]
    weights = []
    for shape in shapes:
        scale_and_shift, variance_and_mean = (norm_weights(random, shape[1]) for _ in range(2))
        weights += [filters(random, *shape), *scale_and_shift, *variance_and_mean]
    weights += linear_weights(random, widths[-1], 1000)
    return Model(
        lambda: [uniform(random, batch, 3, side, side)], forward, weights, fold=fold_batch_norms
    )


def cnn(random, batch, side, *widths):
    """The network of examples/c/cnn.c. Dropout's mask is an input, so that losses can agree."""
    features = widths[-1] * (side >> len(widths)) ** 2

    def forward(ops, inputs, weights, *state):
        x, mask, labels = inputs
        w, statistics = iter(weights), iter(state)

        def convolve(x):
            return ops.conv(x, next(w), None, 1, 1)

        def normalise(x):
            return ops.batch_norm_train(x, *take(w, 2), next(statistics))

        for _ in widths:
            x = ops.relu(normalise(ops.max_pool(convolve(x), 2, 2, 0)))
            change = ops.relu(normalise(convolve(x)))
            x = ops.relu(x + normalise(convolve(change)))
        return ops.cross_entropy(ops.linear(ops.flatten(x) * mask, *w), labels)

    def draw_inputs():
        mask = (random.random((batch, features)) >= 0.2) / np.float32(0.8)
        return [uniform(random, batch, 1, side, side), mask, random.integers(10, size=batch)]

    weights, state = [], []
    for before, width in zip((1, *widths), widths):
        for channels in (before, width, width):
            weights += [filters(random, channels, width, 3), *norm_weights(random, width)]
            state.append([np.zeros(width, np.float32), np.ones(width, np.float32)])
    return Model(draw_inputs, forward, weights + linear_weights(random, features, 10), state)


def transformer_weights(random, words, positions, width, layers):
    """Two tables, a norm, and for each layer two norms and four products."""
    weights = [uniform(random, size, width, scale=0.1) for size in (words, positions)]
    weights += norm_weights(random, width)
    for _ in range(layers):
        for wide, narrow in [(3 * width, width), (4 * width, 4 * width)]:
            weights += norm_weights(random, width)
            weights += linear_weights(random, width, wide) + linear_weights(random, narrow, width)
    return weights


def minilm(random, batch, length):
    """all-MiniLM-L6-v2: a BERT whose outputs are averaged over each text and scaled to length 1."""
    layers = 6

    def forward(ops, inputs, weights):
        ids, is_text = inputs
        w = iter(weights)
        x = ops.embedding(ids, next(w)) + next(w)[: ids.shape[1]]
        x = ops.layer_norm(x, *take(w, 2))
        for _ in range(layers):
            norm = take(w, 2)
            attended = ops.self_attention(x, *take(w, 2), 12, is_text)
            x = ops.layer_norm(ops.linear(attended, *take(w, 2)) + x, *norm)
            norm = take(w, 2)
            wide = ops.gelu(ops.linear(x, *take(w, 2)))
            x = ops.layer_norm(ops.linear(wide, *take(w, 2)) + x, *norm)
        total = (x * is_text[:, :, None]).sum(1)
        return total / (total * total).sum(1)[:, None] ** 0.5

    weights = transformer_weights(random, MINILM_WORDS, 512, 384, layers)
    return Model(lambda: draw_texts(random, batch, length), forward, weights, tables=2)


def draw_texts(random, batch, length):
    """Token ids, and which of them are not padding. The first text fills its row."""
    lengths = [length, *random.integers(length // 2, length + 1, size=batch - 1)]
    return [random.integers(MINILM_WORDS, size=(batch, length)), np.arange(length) < np.c_[lengths]]


def minilm_stream(random, requests, most_texts, most_tokens):
    # The untimed first two are the cases that torch.compile compiles apart.
    drawn = (random.integers((1, 8), (most_texts + 1, most_tokens + 1)) for _ in count())
    shapes = chain([(2, 16), (1, 16)], drawn)
    model = minilm(random, most_texts, most_tokens)
    return replace(model, draw_inputs=lambda: draw_texts(random, *next(shapes)), requests=requests)


def gpt_logits(ops, x, weights, attentions):
    """Each of `attentions` takes (x, weight, bias), and makes a layer."""
    w = iter(weights[4:])
    for attend in attentions:
        attended = attend(ops.layer_norm(x, *take(w, 2)), *take(w, 2))
        x = ops.linear(attended, *take(w, 2)) + x
        wide = ops.gelu_tanh(ops.linear(ops.layer_norm(x, *take(w, 2)), *take(w, 2)))
        x = ops.linear(wide, *take(w, 2)) + x
    return ops.linear(ops.layer_norm(x, *weights[2:4]), weights[0], None)


def gpt(random, batch, length, width, layers=4):
    """The loss of a small GPT over bytes."""
    words, heads = 256, 4

    def forward(ops, inputs, weights):
        def attend(x, weight, bias):
            return ops.self_attention(x, weight, bias, heads, None)

        x = ops.embedding(inputs[0], weights[0]) + weights[1]
        logits = gpt_logits(ops, x, weights, [attend] * layers)
        return ops.cross_entropy(logits.reshape(-1, words), inputs[1])

    return Model(
        lambda: [random.integers(words, size=size) for size in [(batch, length), batch * length]],
        forward,
        transformer_weights(random, words, length, width, layers),
        tables=2,
    )


def deep_gpt(random, *sizes):
    return gpt(random, *sizes, layers=24)


recomputed_gpt = deep_gpt


def gpt2_decode(random, tokens):
    """GPT-2's logits for the token after `tokens`, which takes the last place in the cache."""
    words, layers, heads, width = 50257, 12, 12, 768

    def forward(ops, inputs, weights, *caches):
        def attention_to(cache):
            return lambda *arguments: ops.attend_to_cache(ops.linear(*arguments), cache)

        x = ops.embedding(inputs[0], weights[0]) + ops.embedding(inputs[1], weights[1])
        return gpt_logits(ops, x, weights, [attention_to(cache) for cache in caches])

    return Model(
        lambda: [random.integers(words, size=(1, 1)), np.array([[tokens]])],
        forward,
        transformer_weights(random, words, 1024, width, layers),
        [list(uniform(random, 2, 1, heads, tokens + 1, width // heads)) for _ in range(layers)],
        tables=2,
    )
