"""Channel norms, dropout, rotary embeddings and the random state."""

import numpy as np

from .. import philox
from ..arrays import FLOATS, array
from ..peers import functional
from ..table import N, data, indices, row
from .random import KEY

EPSILON = 1e-3


def on_channels(vector, x):
    return vector.reshape(-1, *[1] * (x.ndim - 2))


def affine(x, weight, bias):
    return x if weight is None else x * on_channels(weight, x) + on_channels(bias, x)


def standardized(x, axes):
    return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + EPSILON)


def batch_norm(x, mean, variance, weight, bias, epsilon):
    y = (x - on_channels(mean, x)) / np.sqrt(on_channels(variance, x) + epsilon)
    return affine(y, weight, bias)


def group_norm(x, weight, bias, groups, _):
    grouped = x.reshape(len(x), groups, np.prod(x.shape[1:]) // groups)
    return affine(standardized(grouped, 2).reshape(x.shape), weight, bias)


def dropout(x, key, probability, shared_axes):
    shape = [1 if axis in shared_axes else size for axis, size in enumerate(x.shape)]
    return np.where(philox.uniform(key, shape, "f32") < probability, 0, x / (1 - probability))


def rotary_embedding(x, angles, interleaved):
    half = x.shape[-1] // 2
    first, second = (np.s_[::2], np.s_[1::2]) if interleaved else (np.s_[:half], np.s_[half:])
    turned = (x[..., first] + 1j * x[..., second]) * np.exp(1j * angles)
    result = np.empty_like(x)
    result[..., first], result[..., second] = turned.real, turned.imag
    return result


def second_key(tn, key):
    state, updates = tn.variable(key, False), tn.updates_new()
    tn.random_next(state, updates)
    tn.apply(updates, [])
    return tn.random_next(state, updates)


for parameters in ((data(4), data(4)), (None, None)):
    row(
        "batch_norm",
        data(N, 4, 2, 5),
        data(4, differentiate=False),
        data(4, low=0.5, differentiate=False),
        *parameters,
        EPSILON,
        numpy=batch_norm,
        torch=lambda *given: functional.batch_norm(*given[:-1], eps=EPSILON),
        types=FLOATS,
    )
    row(
        "batch_norm_train",
        data(N, 4, 2, 5),
        None,
        None,
        *parameters,
        None,
        0.1,
        EPSILON,
        numpy=lambda x, *given: affine(standardized(x, (0, 2, 3)), *given[2:4]),
        torch=lambda *given: functional.batch_norm(*given[:5], True, 0.1, EPSILON),
        types=FLOATS,
        least_batch=1,
        slack=4,
    )
    row(
        "group_norm",
        data(N, 4, 2, 5),
        *parameters,
        2,
        EPSILON,
        numpy=group_norm,
        torch=lambda x, weight, bias, groups, _: functional.group_norm(
            x, groups, weight, bias, EPSILON
        ),
        types=FLOATS,
        slack=4,
    )
for shared in ([], [2]):
    row("dropout", data(N, 4, 9), KEY, 0.25, shared, numpy=dropout, torch=None, types=FLOATS)
for interleaved in (False, True):
    arguments = (data(2, N, 10), data(N, 5), interleaved)
    row("rotary_embedding", *arguments, numpy=rotary_embedding, torch=None, types=FLOATS)
row(
    "rotary_angles",
    indices(N, below=100),
    8,
    500.0,
    "f32",
    numpy=lambda at, size, base, dtype: array(np.outer(at, base ** -(np.arange(4) / 4)), dtype),
    torch=None,
)
row("random_next", KEY, numpy=lambda key: key + np.array([0, 1], "u8"), torch=None, call=second_key)
