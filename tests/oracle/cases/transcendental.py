"""Roots, exponentials, logarithms and trigonometry."""

import math
from functools import partial

import numpy as np

from ..arrays import REAL
from ..table import elementwise

function = partial(elementwise, floating=True)

function("sqrt", np.sqrt, low=0.1)
function("rsqrt", lambda x: 1 / np.sqrt(x), low=0.1)
function("hypot", np.hypot, operands=2, types=REAL)
function("logaddexp", np.logaddexp, operands=2, types=REAL)
function("atan2", np.arctan2, operands=2, types=REAL)
function("erf", np.vectorize(math.erf, otypes=[float]), types=REAL)
for name in ("exp", "exp2", "expm1", "sin", "cos", "sinh", "cosh", "tanh"):
    function(name, getattr(np, name))
for name in ("log", "log2", "log10"):
    function(name, getattr(np, name), low=0.1, high=20)
function("log1p", np.log1p, low=-0.9)
function("tan", np.tan, low=-1.4, high=1.4)
function("atan", np.arctan)
function("asinh", np.arcsinh)
function("acosh", np.arccosh, low=1.1)
for name in ("sin", "cos", "tanh"):
    function(f"a{name}", getattr(np, f"arc{name}"), low=-0.95, high=0.95)
