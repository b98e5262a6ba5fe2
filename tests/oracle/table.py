"""The table of op cases: what a row says, and the inputs that it stands for.

Each file in cases/ lists the rows of one family, and each test module runs them all in its modes.

    row("amax", data(N, 17), [0], numpy=lambda x, axes: np.amax(x, tuple(axes)), types=REAL)

After the op's name come its arguments in the ABI's order, without the owner; those with a default
may be left off. `data`, `indices`, `mask` and `exactly` stand for tensors, and may be in lists. `N`
is the batch size, in a shape or as an argument: 3 in most modes, 0 in one and a symbol in another.
Each reference is called with the same arguments, holding its own kind of array.
"""

import importlib
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from .arrays import (
    ALL,
    COMPLEX,
    FLOATS,
    NAMES,
    UNSIGNED,
    Array,
    array,
    is_differentiable,
    real_type,
)

N = object()
BATCH = 3


@dataclass(frozen=True)
class Input:
    shape: tuple
    draw: Callable  # Given a generator, a shape and a type.
    dtype: str | None = None  # None for the type that the mode is trying.
    differentiate: bool = True
    unstretched: int = 0  # How many last axes no mode may broadcast, which would lower the rank.


def data(*shape, low=-3, high=3, dtype=None, differentiate=True):
    """Uniform values in [low, high], in whichever type is being tried."""

    def draw(random, shape, dtype):
        if dtype in COMPLEX:
            return random.uniform(low, high, shape) + 1j * random.uniform(-1.5, 1.5, shape)
        if dtype in FLOATS:
            return random.uniform(low, high, shape)
        least = max(np.ceil(low), 0) if dtype == "bool" or dtype in UNSIGNED else np.ceil(low)
        return random.integers(least, max(least, np.floor(high)), shape, endpoint=True)

    return Input(shape, draw, dtype, differentiate)


def indices(*shape, below, dtype="i64"):
    return Input(shape, lambda random, shape, _: random.integers(0, below, shape), dtype)


def mask(*shape):
    return indices(*shape, below=2, dtype="bool")


def exactly(values, dtype):
    return Input(np.shape(values), lambda *_: values, dtype, differentiate=False)


def substitute(argument, batch, tensors):
    """`argument`, with `batch` for each N and the next of `tensors` for each input."""
    if isinstance(argument, list | tuple):
        return type(argument)(substitute(each, batch, tensors) for each in argument)
    if isinstance(argument, Input):
        return next(tensors)
    return batch if argument is N else argument


def leaves(argument):
    if isinstance(argument, list | tuple):
        return [leaf for each in argument for leaf in leaves(each)]
    return [argument]


def as_list(results):
    return list(results) if isinstance(results, list | tuple) else [results]


@dataclass(frozen=True)
class Row:
    op: str
    arguments: tuple
    # Gets floats as f64 and complex numbers as complex128. Its float results are expected in the
    # precision being tried, and others as they are; an `Array` is expected as it is too.
    numpy: Callable
    # A function, or the name of one in torch.nn.functional or torch; the op's own by default.
    torch: Callable | str | None = ""
    unlike_torch: tuple = ()  # The types in which docs/pytorch.md lists a difference.
    jax: Callable | None = None
    # The types that `data` may have. The op must refuse the rest, unless `refuses` is off.
    types: tuple = ALL
    refuses: bool = True
    # Whether the op turns bool and integers into f32, and the references should get floats.
    floating: bool = False
    # Whether inputs broadcast, and fusion changes no bit.
    elementwise: bool = False
    # Whether an elementwise op agrees with `numpy` on NaN, infinities and the ends of the integers.
    extremes: bool = True
    # Whether finite differences apply: off where the gradient is deliberately not the derivative.
    smooth: bool = True
    least_batch: int = 0
    symbolic: bool = True
    slack: float = 1.0  # Multiplies the tolerances.
    call: Callable | None = None  # Given the session and the arguments, in place of the op.

    @property
    def inputs(self):
        return [leaf for leaf in leaves(self.arguments) if isinstance(leaf, Input)]

    @property
    def has_batch(self):
        return any(leaf is N for leaf in leaves([self.arguments, [x.shape for x in self.inputs]]))

    @cached_property
    def has_gradient(self):
        (dtype,) = self.tried("f64")
        arrays = self.draw(dtype)
        if not self.differentiated(arrays):
            return False
        return any(is_differentiable(y.dtype) for y in self.expected(arrays, dtype))

    def tried(self, *types):
        """Those of `types` that the op takes, or else one that it does."""
        if all(each.dtype for each in self.inputs):
            return ["f64"]
        fallback = "i64" if self.types[-1] in UNSIGNED and "i64" in self.types else self.types[-1]
        return [dtype for dtype in types if dtype in self.types] or [fallback]

    def draw(self, dtype, batch=BATCH, shapes=None):
        random = np.random.default_rng(zlib.crc32(self.op.encode()))
        shapes = shapes or [substitute(each.shape, batch, None) for each in self.inputs]
        return [
            array(each.draw(random, shape, each.dtype or dtype), each.dtype or dtype)
            for each, shape in zip(self.inputs, shapes)
        ]

    def differentiated(self, arrays):
        """The positions of the inputs that have a gradient."""
        pairs = enumerate(zip(self.inputs, arrays))
        return [i for i, (each, x) in pairs if each.differentiate and is_differentiable(x.dtype)]

    def apply(self, function, tensors, batch=BATCH):
        return as_list(function(*substitute(self.arguments, batch, iter(tensors))))

    def record(self, session, tensors, batch=BATCH):
        if self.call:
            return self.apply(lambda *arguments: self.call(session, *arguments), tensors, batch)
        return self.apply(getattr(session, self.op), tensors, batch)

    def expected(self, arrays, dtype, batch=BATCH):
        """What NumPy makes of `arrays`, drawn for `dtype`."""
        values = [x.widened() for x in arrays]
        if self.floating and not is_differentiable(dtype):
            values = [x if each.dtype else x.astype("f8") for each, x in zip(self.inputs, values)]
        with np.errstate(all="ignore"):
            results = self.apply(self.numpy, values, batch)
        return [in_precision(result, dtype) for result in results]


def in_precision(result, dtype):
    if isinstance(result, Array):
        return result
    part = real_type(dtype) if is_differentiable(dtype) else "f32"
    given = NAMES[np.asarray(result).dtype]
    if given in COMPLEX:
        return array(result, "complex128" if part == "f64" else "complex64")
    return array(result, part if given in FLOATS else given)


_rows = []


def row(op, *arguments, **fields):
    _rows.append(Row(op, arguments, **fields))


def elementwise(op, numpy, *arguments, operands=1, low=-3, high=3, **fields):
    """A row with `operands` inputs of one shape, followed by `arguments`."""
    inputs = [data(N, 37, low=low, high=high)] * operands
    row(op, *inputs, *arguments, numpy=numpy, elementwise=True, **fields)


def load():
    """Every row, by a name such as "sum-2"."""
    for path in sorted(Path(__file__).with_name("cases").glob("[a-z]*.py")):
        importlib.import_module(f".cases.{path.stem}", __package__)
    seen = Counter()
    named = {}
    for each in _rows:
        seen[each.op] += 1
        named[f"{each.op}-{seen[each.op]}"] = each
    return named
