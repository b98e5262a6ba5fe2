"""Special functions. test_special_functions.py covers their whole ranges."""

import math
from statistics import NormalDist

import numpy as np

from ..arrays import REAL
from ..peers import Lazy
from ..table import elementwise

in_jax = Lazy("jax.scipy.special")


def is_pole(x):
    return x <= 0 and x == np.floor(x)


def lgamma(x):
    return math.inf if is_pole(x) else math.lgamma(x)


def digamma(x):
    if is_pole(x):
        return -math.copysign(math.inf, x) if x == 0 else math.nan
    if x < 0:
        return digamma(1 - x) - math.pi / math.tan(math.pi * (x - round(x)))
    far = x + 100
    series = [-1 / 2 / far, -1 / 12 * far**-2, 1 / 120 * far**-4, -1 / 252 * far**-6]
    return math.fsum([math.log(far), *series, *(-1 / (x + k) for k in range(100))])


def erfinv(x):
    if not abs(x) < 1:
        return x * math.inf if abs(x) == 1 else math.nan
    if abs(x) < 1e-8:
        return x * math.sqrt(math.pi) / 2
    return math.copysign(NormalDist().inv_cdf((1 - abs(x)) / 2) / math.sqrt(2), x)


def i0(x):
    return math.inf if abs(x) > 714 else np.i0(x)


REFERENCES = {
    function.__name__: np.vectorize(function, otypes=[float])
    for function in (lgamma, digamma, math.erfc, erfinv, i0)
}

RANGES = {
    "lgamma": (-3, 12),
    "digamma": (0.1, 12),
    "erfc": (-3, 6),
    "erfinv": (-0.999, 0.999),
    "i0": (-14, 14),
}
for name, (low, high) in RANGES.items():
    elementwise(
        name,
        REFERENCES[name],
        low=low,
        high=high,
        types=REAL,
        floating=True,
        # PyTorch's gradient of digamma has only nine digits.
        torch=None if name == "digamma" else name,
        jax=lambda x, name=name: getattr(in_jax, name.replace("lgamma", "gammaln"))(x),
    )
