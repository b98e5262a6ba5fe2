"""Comparisons, selection, and logical and bitwise ops."""

import numpy as np

from ..arrays import BOOL, INTEGERS, REAL
from ..table import N, data, elementwise, mask, row

BITS = BOOL + INTEGERS

elementwise("eq", np.equal, operands=2)
elementwise("ne", np.not_equal, operands=2)
elementwise("lt", np.less, operands=2, types=REAL)
elementwise("le", np.less_equal, operands=2, types=REAL)
elementwise("gt", np.greater, operands=2, types=REAL)
elementwise("ge", np.greater_equal, operands=2, types=REAL)
row("where", mask(N, 37), data(N, 37), data(N, 37), numpy=np.where, elementwise=True)
elementwise("isnan", np.isnan)
elementwise("isinf", np.isinf)
elementwise("isfinite", np.isfinite)
elementwise("signbit", np.signbit, types=REAL)
elementwise("logical_not", np.logical_not)
elementwise("bitwise_not", np.invert, types=BITS, low=-100, high=100)
for name in ("and", "or", "xor"):
    elementwise(f"logical_{name}", getattr(np, f"logical_{name}"), operands=2)
    elementwise(f"bitwise_{name}", getattr(np, f"bitwise_{name}"), operands=2, types=BITS, high=99)
for name in ("left_shift", "right_shift"):
    operands = data(N, 37, low=-100, high=100), data(N, 37, low=0, high=7)
    row(f"bitwise_{name}", *operands, numpy=getattr(np, name), types=INTEGERS, elementwise=True)
