"""Casts, arithmetic, rounding and the parts of complex numbers."""

import numpy as np

from ..arrays import ALL, BOOL, COMPLEX, FLOATS, INTEGERS, NUMBERS, NUMPY, REAL, array
from ..peers import torch, torch_type
from ..table import N, data, elementwise, row

REAL_NUMBERS = INTEGERS + FLOATS


def cast(x, dtype):
    return array(x if dtype in COMPLEX + BOOL else x.real.astype(NUMPY[dtype]), dtype)


def whole(function):
    """NumPy would turn integers into floats."""
    return lambda x: function(x) if x.dtype.kind == "f" else x


def same_type(function):
    """NumPy would turn bool into i8."""
    return lambda x: function(x).astype(x.dtype)


def sign(x):
    if x.dtype.kind == "c":
        return x / np.abs(x)
    return x if x.dtype == bool else np.sign(x)


def power(base, exponent):
    if base.dtype.kind != "i":
        return base**exponent
    reciprocal = np.where(np.isin(base, [-1, 1]), base ** (exponent % 2).astype(base.dtype), 0)
    return np.where(exponent < 0, reciprocal, base ** np.maximum(exponent, 0)).astype(base.dtype)


def make_complex(real, imag):
    result = np.zeros(np.broadcast(real, imag).shape, complex)
    result.real, result.imag = real, imag
    return result


# Rounding to a narrower type is a staircase to finite differences.
for target in ALL:
    elementwise(
        "cast",
        cast,
        target,
        low=0,
        high=100,
        torch=lambda x, dtype: (x if dtype in COMPLEX + BOOL else x.real).to(torch_type(dtype)),
        extremes=False,
        smooth=target in ("f64", "complex128"),
    )

elementwise("add", np.add, operands=2)
elementwise("sub", np.subtract, operands=2, types=NUMBERS)
elementwise("mul", np.multiply, operands=2)
elementwise("div", np.divide, operands=2, floating=True)
elementwise(
    "floor_divide",
    np.floor_divide,
    operands=2,
    types=REAL_NUMBERS,
    torch=lambda a, b: torch.div(a, b, rounding_mode="floor"),
)
elementwise("remainder", np.remainder, operands=2, types=REAL_NUMBERS)
elementwise("fmod", np.fmod, operands=2, types=REAL_NUMBERS)
row("pow", data(N, 37, low=0.2), data(N, 37), numpy=power, types=NUMBERS, elementwise=True, slack=2)
elementwise("neg", np.negative, types=NUMBERS)
elementwise("abs", np.abs)
elementwise("sign", sign, torch="sgn")
elementwise("copysign", np.copysign, operands=2, types=REAL, floating=True)
elementwise("square", same_type(np.square), unlike_torch=BOOL)
elementwise("reciprocal", np.reciprocal, floating=True)
elementwise("maximum", np.maximum, operands=2, types=REAL)
elementwise("minimum", np.minimum, operands=2, types=REAL)
elementwise(
    "clamp", lambda x, low, high: np.minimum(np.maximum(x, low), high), operands=3, types=REAL
)
elementwise("clamp", lambda x, low, _: np.maximum(x, low), None, operands=2, types=REAL)
elementwise("lerp", lambda a, b, t: a + t * (b - a), operands=3, floating=True, extremes=False)
for name in ("floor", "ceil", "round", "trunc"):
    elementwise(name, whole(getattr(np, name)), types=REAL)

elementwise("complex", make_complex, operands=2, types=REAL, floating=True, unlike_torch=("f16",))
elementwise("real", np.real)
elementwise("imag", np.imag, torch=lambda x: x.imag if x.is_complex() else torch.zeros_like(x))
elementwise("conj", same_type(np.conj))
elementwise("angle", lambda x: np.angle(x + 0), floating=True)
