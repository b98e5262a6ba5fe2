"""The generated CUDA kernels: every operation and type, and each form that a loop can take."""

import itertools
from functools import reduce

import numpy as np
import pytest
from numpy import inf, nan

from .arrays import FLOATS, NUMPY, REAL, Array, array, assert_same_bits
from .beside_cpu import assert_close_to_cpu, assert_same_as_cpu, misaligned, normal, whole

pytestmark = pytest.mark.only_on("cuda")

# Loops of this many elements share a kernel even if they are unrelated.
TINY = 256

ON_ANY = ["maximum", "minimum", "eq", "ne", "lt", "le"]
ON_NUMBERS = ["add", "sub", "mul", "floor_divide", "remainder"]
ON_BITS = ["bitwise_and", "bitwise_or", "bitwise_xor"]
ON_INTEGERS = ["pow", "bitwise_left_shift", "bitwise_right_shift"]
FUNCTIONS = ["exp", "expm1", "log", "log1p", "tanh", "sigmoid", "erf"]
FUNCTIONS += ["sin", "cos", "tan", "asin", "acos", "atan"]


def edge_values(dtype):
    """Zeros, ties, the ends of ranges, and the neighbours of each."""
    sizes = [0, 1, 3, 32, 64, 256, 2**31, 2**63]
    if dtype == "bool":
        return np.array([False, True])
    if dtype not in FLOATS:
        values = {sign * size + step for size in sizes for sign in (1, -1) for step in (-1, 0, 1)}
        return np.unique(np.array([value % 2**64 for value in values], "u8").astype(NUMPY[dtype]))
    middles = array([*sizes, 0.5, 2.5, 65520, 2**32, 2**64, inf], dtype).values
    with np.errstate(all="ignore"):
        near = [np.nextafter(middles, np.array(way, middles.dtype)) for way in (0, inf)]
    positive = np.unique([middles, *near])
    return array([*positive, *-positive, nan], dtype).values


def tiny_pieces(dtype, *columns):
    count = -(-len(columns[0]) // TINY)
    pieces = zip(*(np.resize(column, (count, TINY)) for column in columns))
    return [[Array(column, dtype) for column in piece] for piece in pieces]


def edge_pairs(dtype):
    return tiny_pieces(dtype, *(grid.ravel() for grid in np.meshgrid(*[edge_values(dtype)] * 2)))


@pytest.mark.parametrize("dtype", ["bool", "i32", "i64", "u64", "f32", "f64"])
def test_each_exact_operation_gives_the_cpus_bits_on_every_pair_of_edge_values(tn, dtype):
    unary, binary = ["neg", "abs", "relu"], ON_ANY + ON_NUMBERS
    if dtype == "bool":
        unary, binary = ["bitwise_not"], ON_ANY + ON_BITS
    elif dtype in FLOATS:
        unary, binary = (
            [*unary, "sqrt", "floor", "ceil", "round", "trunc"],
            [*binary, "div", "copysign"],
        )
    else:
        unary, binary = [*unary, "bitwise_not"], binary + ON_BITS + ON_INTEGERS

    def every_operation(tn, a, b):
        results = [getattr(tn, op)(a) for op in unary] + [getattr(tn, op)(a, b) for op in binary]
        return [*results, tn.where(tn.lt(a, b), b, a)]

    for pair in edge_pairs(dtype):
        assert_same_as_cpu(tn, every_operation, *pair)


@pytest.mark.parametrize("dtype", ["f32", "f64"])
def test_each_function_agrees_with_the_cpus_on_edge_values(tn, dtype):
    def every_function(tn, a, b):
        return [*(getattr(tn, op)(a) for op in FUNCTIONS), tn.pow(a, b), tn.atan2(a, b)]

    for pair in edge_pairs(dtype):
        assert_close_to_cpu(tn, every_function, *pair, elementwise=True)


@pytest.mark.parametrize("dtype", ["f32", "f64"])
def test_a_power_that_the_type_holds_is_exact(tn, dtype):
    pairs = itertools.product(range(-40, 41), range(25))
    bases, exponents, powers = zip(*((a, b, a**b) for a, b in pairs if abs(a**b) < 2**24))
    results = tn.pow(tn.tensor(bases, dtype), tn.tensor(exponents, dtype))
    assert_same_bits(tn.download(results), array(powers, dtype))


@pytest.mark.parametrize("dtype", REAL)
def test_each_cast_gives_the_cpus_bits(tn, dtype):
    values = edge_values(dtype)
    if dtype in ("f32", "f64"):
        ties = [1 + step * 2.0**-bits for bits in (8, 11) for step in (1, 3)]
        values = array([*values, *ties, 2.0**-25, 3 * 2.0**-25], dtype).values
    for (x,) in tiny_pieces(dtype, values):
        assert_same_as_cpu(tn, lambda tn, x: [tn.cast(x, other) for other in REAL], x)


# Both are enough to fill an H100. Vectors straddle the rows of the second, and leave a tail.
@pytest.mark.parametrize("shape", [(260, 272), (263, 271)])
@pytest.mark.parametrize("dtype", ["u8", "f16", "f32", "f64"])
def test_vectors_are_loaded_from_every_layout(tn, dtype, shape):
    rows, columns = shape

    def mixture(tn, x, wide):
        views = [
            x,
            misaligned(tn, x),
            tn.narrow(x, 0, 1, 1),
            tn.narrow(x, 1, 1, 1),
            tn.reverse(x, [0]),
            tn.reverse(x, [1]),
            tn.narrow(wide, 1, 16, columns),
            tn.narrow(wide, 1, 3, columns),
            tn.slice(wide, [0, 0], [rows, 2 * columns], [1, 2]),
            tn.scalar_int(3),
        ]
        return reduce(tn.sub, views)

    arrays = [whole(rows, width, dtype=dtype, below=99) for width in (columns, 2 * columns)]
    assert_same_as_cpu(tn, mixture, *arrays)


def test_a_large_loop_stores_values_of_several_widths_and_complex_parts(tn):
    def several(tn, x):
        y = tn.add(x, tn.arange(0, 70001, 1, "f32"))
        return [tn.lt(y, tn.scalar(99)), tn.cast(y, "bf16"), tn.complex(x, y)]

    assert_same_as_cpu(tn, several, normal(70001))


@pytest.mark.parametrize(
    ("dtype", "shape", "axes"),
    [
        ("f32", (260, 300), (1, 0)),
        ("u8", (3, 131, 5, 37), (0, 3, 2, 1)),
        ("f16", (18, 4001), (1, 0)),
    ],
)
def test_a_large_transpose_covers_partial_tiles(tn, dtype, shape, axes):
    assert_same_as_cpu(tn, lambda tn, x: tn.permute(x, axes), whole(*shape, dtype=dtype, below=250))


def test_strides_may_need_more_than_32_bits(tn):
    def far_apart(tn):
        ramp = tn.reshape(tn.arange(0, 2**42), [2**21, 2**21])
        sparse = tn.slice(ramp, [-1, 5], [0, 2**21], [-7001, 6997])
        return [tn.neg(sparse), tn.sum(tn.narrow(sparse, 0, 1, 100), [1])]

    assert_same_as_cpu(tn, far_apart)


def test_a_loop_may_have_more_operands_than_a_launch_can_pass(tn):
    random = np.random.default_rng(0)
    orders = [random.permutation(12).tolist() for _ in range(320)]  # 104 bytes each.

    def total(tn, x):
        return reduce(tn.add, [tn.permute(x, order) for order in orders])

    assert_same_as_cpu(tn, total, normal(*[2] * 12))


def test_new_sizes_need_no_new_kernels(tn):
    def run(rows, columns):
        x = tn.upload(normal(rows, columns))
        tn.download(tn.amax(tn.mul(tn.softmax(x), tn.narrow(x, 0, 0, 1)), [1]))
        return tn.get_stat(tn.device, "module_misses")

    assert len({run(rows, columns) for rows, columns in [(3, 5), (1, 7), (40, 99), (2, 601)]}) == 1


# As [outer, length, inner]: teams inside a warp and across warps, and lines in pieces.
EXTENTS = [
    *[(700, 3, 1), (9, 77, 1), (3, 5001, 1), (1, 100_003, 1), (65, 1024, 1), (2, 50_000, 1)],
    *[(5, 40, 3), (2, 300, 33), (3, 3001, 7), (2, 70, 516), (1, 9001, 8), (40, 0, 3)],
]


@pytest.mark.parametrize("extent", EXTENTS, ids=str)
def test_each_form_of_reduction_takes_every_element_once(tn, extent):
    def reductions(tn, x):
        doubled = tn.add(x, x)
        return [doubled, tn.sum(doubled, [1]), tn.sum(tn.cast(x, "i64"), [1])]

    assert_same_as_cpu(tn, reductions, whole(*extent))


@pytest.mark.parametrize("extent", [(2, 50_000, 1), (2, 300, 33)], ids=str)
def test_a_sums_bits_do_not_depend_on_its_operands_layout(tn, extent):
    x = normal(*extent)
    layouts = [tn.upload(x), misaligned(tn, tn.upload(x)), tn.upload_strided(x)]
    first, *others = (tn.download(tn.sum(each, [1])) for each in layouts)
    for other in others:
        assert_same_bits(other, first)
    np.testing.assert_allclose(first.values, x.widened().sum(1), atol=1e-6 * extent[1] ** 0.5)


@pytest.mark.parametrize("dtype", ["i32", "i64", "u64", "f32", "f64"])
def test_each_combiner_keeps_the_ends_of_its_types_range(tn, dtype):
    lines = np.resize(edge_values(dtype), (5, 50)).copy()
    lines[0], lines[1] = np.nanmin(lines), np.nanmax(lines)
    signs = np.where(whole(5, 50).values == 0, -1, 1).astype(NUMPY[dtype])

    def combined(tn, x, signs):
        return [tn.amax(x, [1]), tn.amin(x, [1]), tn.sum(signs, [1]), tn.prod(signs, [1])]

    assert_same_as_cpu(tn, combined, Array(lines, dtype), Array(signs, dtype))
