"""Random numbers and initialisers, draw for draw. test_random.py checks their distributions."""

import math
from statistics import NormalDist

import numpy as np

from .. import philox
from ..arrays import FLOATS, INTEGERS, array
from ..table import N, data, exactly, indices, row

KEY = exactly([0x0123456789ABCDEF, 0x7EDCBA9876543210], "u64")


def draw(op, numpy, *arguments, **fields):
    row(op, KEY, *arguments, numpy=numpy, torch=None, **fields)


def typed(function):
    """For a reference whose last argument is the type of its result."""
    return lambda *arguments: array(function(*arguments), arguments[-1])


def in_counter(value):
    return np.array([0, value], np.uint64)


def fold_in(key, value):
    return philox.bits(philox.bits(~key, [2], "u64") + in_counter(value), [2], "u64")


def integers(key, shape, low, high, _):
    return philox.bits(key, shape, "u64").astype(object) % (high - low) + low


def categorical(key, logits, axis):
    uniform = philox.fractions(key, logits.shape, "f64", 52) + 2.0**-53
    return np.argmax(logits - np.log(-np.log(uniform)), axis)


def gamma(key, concentration, shape):
    """Marsaglia and Tsang's method as they give it, for one more than the concentration."""
    key, last_key = philox.bits(key, [2, 2], "u64")
    d, draws = concentration + 2 / 3, np.full(shape, np.nan)
    while np.isnan(draws).any():
        key, normal_key, uniform_key = philox.bits(key, [3, 2], "u64")
        z = philox.normal(normal_key, shape, "f64")
        v = (1 + z / np.sqrt(9 * d)) ** 3
        chance = np.exp(z * z / 2 + d - d * v + d * np.log(v))
        is_kept = 1 - philox.uniform(uniform_key, shape, "f64") <= chance
        draws = np.where(np.isnan(draws) & is_kept, d * v, draws)
    return draws * (1 - philox.uniform(last_key, shape, "f64")) ** (1 / concentration)


def truncated_normal(key, shape, low, high, _):
    normal = NormalDist()
    first, last = normal.cdf(low), normal.cdf(high)
    chances = first + philox.uniform(key, shape, "f64") * (last - first)
    return np.vectorize(normal.inv_cdf, otypes=[float])(chances)


def fan(shape, out):
    return shape[0 if out else 1] * math.prod(shape[2:])


def scaled_uniform(key, shape, dtype):
    return math.sqrt(3) * (2 * philox.uniform(key, shape, "f64" if dtype == "f64" else "f32") - 1)


row("random_key", -2, numpy=lambda seed: np.array([seed % 2**64, 0], np.uint64), torch=None)
draw("random_advance", lambda key: key + in_counter(1))
draw("random_split", lambda key, count: philox.bits(key, [count, 2], "u64"), N, symbolic=False)
draw("random_fold_in", fold_in, indices(below=1000, dtype="i32"))
draw(
    "random_permutation",
    lambda key, count: np.argsort(philox.bits(key, [count], "u64"), kind="stable"),
    100,
)
draw("random_categorical", categorical, data(N, 7, dtype="f64"), -1)
draw(
    "random_bernoulli",
    lambda key, chance, shape: philox.uniform(key, shape, "f64") < chance,
    data(N, 1, low=0, high=1, dtype="f64"),
    [N, 37],
)
# The gradient keeps a draw's quantile, and not the bits that it came from.
draw("random_gamma", gamma, data(N, 1, low=0.3, high=3, dtype="f64"), [N, 17], smooth=False)
for dtype in INTEGERS:
    draw("random_bits", philox.bits, [N, 67], dtype, symbolic=False)
for bounds in ((-5, 9, "i8"), (0, 2, "bool"), (-(2**63), 2**63 - 1, "i64")):
    draw("random_integers", typed(integers), [N, 37], *bounds, symbolic=False)
for dtype in FLOATS:
    draw("random_uniform", typed(philox.uniform), [N, 37], dtype, symbolic=False)
    draw("random_normal", typed(philox.normal), [N, 37], dtype, symbolic=False)
    draw("truncated_normal", typed(truncated_normal), [5, 37], -1.0, 3.0, dtype, slack=4)

for kind, unit in (("uniform", scaled_uniform), ("normal", philox.normal)):

    def kaiming(key, shape, gain, out, dtype, unit=unit):
        return unit(key, shape, dtype) * gain / math.sqrt(fan(shape, out))

    def xavier(key, shape, gain, dtype, unit=unit):
        return unit(key, shape, dtype) * gain / math.sqrt((fan(shape, 0) + fan(shape, 1)) / 2)

    draw(f"kaiming_{kind}", typed(kaiming), [4, 3, 5], 1.5, False, "f32")
    draw(f"kaiming_{kind}", typed(kaiming), [4, 7], 1.0, True, "bf16")
    draw(f"xavier_{kind}", typed(xavier), [4, 3, 5], 2.0, "f64")
