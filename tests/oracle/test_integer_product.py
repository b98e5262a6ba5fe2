"""The product of bytes, at sizes and values that the table of ops does not reach."""

import numpy as np
import pytest

from examples.python.tenon import TenonError

RANGES = {"i8": (-128, 127), "u8": (0, 255)}


def extreme(dtype, *shape):
    """Most values are at an end of the range, where sums of 16 bits would saturate."""
    low, high = RANGES[dtype]
    return np.random.default_rng(shape).integers(low - 500, high + 500, shape).clip(low, high)


@pytest.mark.large
@pytest.mark.parametrize("a_type", RANGES)
@pytest.mark.parametrize("b_type", RANGES)
@pytest.mark.parametrize("sizes", [(1, 1537, 130), (20, 384, 384), (203, 64, 700)], ids=str)
def test_each_level_sums_exactly(tn, a_type, b_type, sizes):
    a, b = extreme(a_type, *sizes[:2]), extreme(b_type, *sizes[1:])
    for _ in filter(tn.try_simd, ["portable", "neon", "avx2", "avx512"]):
        found = tn.integer_matmul(tn.tensor(a, a_type), tn.tensor(b, b_type), 0, 0)
        assert np.array_equal(tn.download(found).values, a.astype(float) @ b)


@pytest.mark.large
def test_a_sum_wraps_past_32_bits(tn):
    a, b = tn.tensor(np.full(70_000, 255), "u8"), tn.tensor(np.full((70_000, 1), -128), "i8")
    found = tn.download(tn.integer_matmul(a, b, 0, 0)).values
    assert found.tolist() == [70_000 * 255 * -128 + 2**32]


@pytest.mark.only_on("cpu")
def test_a_program_lays_its_weight_out_once_and_rescales_in_the_same_launch(tn):
    x, weight = tn.placeholder("u8", [3, 8]), tn.tensor(extreme("i8", 8, 5), "i8")
    sums = tn.integer_matmul(x, weight, tn.tensor(7, "u8"), 0)
    program = tn.compile([x], [tn.mul(tn.cast(sums, "f32"), tn.scalar(0.5))], 0)
    rows = tn.tensor(extreme("u8", 3, 8), "u8")
    before = tn.get_stat(tn.device, "kernel_launches")
    (found,) = tn.run(program, [rows])
    assert tn.get_stat(tn.device, "kernel_launches") - before == 1
    expected = (extreme("u8", 3, 8) - 7) @ extreme("i8", 8, 5) / 2
    assert np.array_equal(tn.download(found).values, expected)


@pytest.mark.parametrize(
    ("shapes", "zero_type", "message"),
    [
        ([(), (3, 2), (), ()], "u8", "must have an axis"),
        ([(2, 4), (3, 2), (), ()], "u8", "inner sizes differ"),
        ([(2, 3), (3, 2), (), ()], "i8", "a_zero is i8"),
        ([(2, 3), (3, 2), (3,), ()], "u8", "a_zero .* the same along its inner axis"),
        ([(2, 3), (3, 2), (), (5,)], "u8", "b_zero .* must broadcast"),
    ],
)
def test_a_mistake_is_named(tn, shapes, zero_type, message):
    types = ["u8", "u8", zero_type, zero_type]
    with pytest.raises(TenonError, match=f"^integer_matmul: .*{message}"):
        tn.integer_matmul(*(tn.zeros(shape, dtype) for shape, dtype in zip(shapes, types)))
