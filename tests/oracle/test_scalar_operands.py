"""A number, or a tensor of rank 0, keeps its value until the op has used it."""

import operator
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from .arrays import array, assert_same_bits
from .session import Session, TenonError

pytestmark = pytest.mark.usefixtures("either_way")

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")


def listed(tn: Session, tensor: int) -> Any:
    return tn.download(tensor).values.tolist()


@pytest.mark.parametrize("op", ["add", "sub", "mul", "div", "remainder"])
@pytest.mark.parametrize(
    ("half", "number", "dtype"), [("bf16", 257, "i64"), ("f16", 65536, "f32"), ("f16", 1e-8, "f64")]
)
def test_a_half_op_rounds_only_its_result(
    tn: Session, op: str, half: str, number: float, dtype: str
) -> None:
    x = array([0.001, -0.3, 1, 3, 300, -30000], half)
    function = {"sub": np.subtract, "mul": np.multiply, "div": np.divide}.get(op) or getattr(np, op)
    expected = array(function(x.values.astype("f4"), np.float32(number)), half)
    assert_same_bits(tn.download(getattr(tn, op)(tn.upload(x), tn.tensor(number, dtype))), expected)


def test_composed_ops_round_only_their_results_too(tn: Session) -> None:
    x, scale = tn.tensor([2**-10, 2**-12], "f16"), tn.tensor(65536)
    assert listed(tn, tn.einsum([x, scale], "i,->i")) == [64, 16]
    assert listed(tn, tn.mul(x, tn.tensor([2**17, 1], "i32"))) == [128, 2**-12]
    assert listed(tn, tn.linear_recurrence(tn.tensor([2**-10, 0], "f16"), scale, 0))[1] == 64
    least, first = tn.tensor([-65504], "f16"), tn.tensor([0], "i64")
    assert listed(tn, tn.index_add(least, first, scale, 0)) == [32]
    assert listed(tn, tn.put_along_axis(least, first, scale, 0, "add")) == [32]


def test_a_wide_operand_of_a_half_op_has_a_wide_gradient(tn: Session) -> None:
    x, scale = tn.watch(tn.tensor([60000, 60000], "f16")), tn.watch(tn.tensor(2**-26))
    (by_scale,) = tn.gradients(tn.sum_all(tn.mul(x, scale)), [scale])
    assert listed(tn, by_scale) == 120000


def uses_of(tn: Session, number: int) -> dict[str, Any]:
    x, first = tn.tensor([3, 200], "u8"), tn.tensor([0], "i64")
    return {
        "remainder": lambda: tn.remainder(x, number),
        "fmod": lambda: tn.fmod(x, number),
        "floor_divide": lambda: tn.floor_divide(number, x),
        "pow": lambda: tn.pow(x, number),
        "bitwise_right_shift": lambda: tn.bitwise_right_shift(number, x),
        "where": lambda: tn.where(x, x, number),
        "pad": lambda: tn.pad(x, number, [1], [1]),
        "full": lambda: tn.full(number, [2], "u8"),
        "full_like": lambda: tn.full_like(x, number),
        "stack": lambda: tn.stack([tn.tensor(3, "u8"), number]),
        "index_add": lambda: tn.index_add(x, first, number, 0),
        "put_along_axis": lambda: tn.put_along_axis(x, first, number, 0),
        "assign": lambda: tn.assign(tn.variable(x, False), number),
        "run": lambda: run_with(tn, number),
    }


def run_with(tn: Session, number: int) -> Any:
    x = tn.placeholder("u8", [])
    return tn.run(tn.compile([x], [tn.add(x, x)]), [number])


@pytest.mark.parametrize("value", [256, -1])
def test_a_number_that_would_wrap_is_refused(tn: Session, value: int) -> None:
    for number in (
        tn.scalar_int(value),
        tn.neg(tn.sub(tn.scalar_int(1), tn.scalar_int(value + 1))),
    ):
        for op, use in uses_of(tn, number).items():
            with pytest.raises(TenonError, match=f"^{op}: .*{value} is outside the range of u8"):
                use()


def test_floats_and_ranges_that_an_integer_type_cannot_hold_are_refused(tn: Session) -> None:
    for use in (
        lambda: tn.full(tn.scalar(2.0**63), [1], "i64"),
        lambda: tn.full(tn.scalar(np.nan), [1], "i32"),
        lambda: tn.arange(0, 257, 1, "u8"),
        lambda: tn.arange_float(-1.0, 2.0, 1.0, "u8"),
        lambda: tn.linspace(0.0, 128.0, 3, "i8"),
    ):
        with pytest.raises(TenonError, match="outside the range"):
            use()
    assert listed(tn, tn.arange(0, 257, 255, "u8")) == [0, 255]


@pytest.mark.parametrize("value", [256, -1])
def test_a_tensor_of_rank_0_that_would_wrap_is_refused_when_computed(
    tn: Session, value: int
) -> None:
    for op, use in uses_of(tn, tn.tensor(value, "i64")).items():
        if op not in ("stack", "assign", "run"):  # These promote it, or refuse its type.
            with pytest.raises(TenonError, match="outside the range"):
                tn.download(use())
    assert listed(tn, uses_of(tn, tn.tensor(255, "i64"))["pad"]()) == [255, 3, 200, 255]


def test_a_dimension_that_would_wrap_is_refused(tn: Session) -> None:
    length = tn.symbol("length")
    x = tn.placeholder("u8", [length])
    program = tn.compile([x], [tn.full_like(x, tn.dim_value(length))])
    assert listed(tn, tn.run(program, [tn.zeros([255], "u8")])[0]) == [255] * 255
    with pytest.raises(TenonError, match="outside the range"):
        tn.download(tn.run(program, [tn.zeros([256], "u8")])[0])


def test_a_bound_is_refused_only_if_it_would_be_the_result(tn: Session) -> None:
    x, below, above = tn.tensor([3, 200], "u8"), tn.scalar_int(-1), tn.scalar_int(256)
    for result in (tn.minimum(x, above), tn.maximum(below, x), tn.clamp(x, below, above)):
        assert listed(tn, result) == [3, 200]
    for op, bound in [(tn.minimum, below), (tn.maximum, above), (tn.clamp, above)]:
        with pytest.raises(TenonError, match="outside the range of u8"):
            op(x, bound)


def test_sums_and_masks_still_wrap(tn: Session) -> None:
    x = tn.tensor([3, 200], "u8")
    assert listed(tn, tn.add(x, tn.scalar_int(-1))) == [2, 199]
    assert listed(tn, tn.bitwise_and(x, tn.scalar_int(-2))) == [2, 200]
    assert listed(tn, tn.cast(tn.scalar_int(-1), "u8")) == 255


def test_a_bound_or_a_count_of_rank_0_is_used_whole(tn: Session) -> None:
    x, above, below = tn.tensor([3, 200], "u8"), tn.tensor(256, "i64"), tn.tensor(-1, "i64")
    for result in (tn.minimum(x, above), tn.clamp(x, below, above)):
        assert listed(tn, result) == [3, 200]
    assert listed(tn, tn.maximum(tn.cast(x, "u64"), below)) == [3, 200]
    for count in (above, tn.scalar_int(256)):
        for shift in (tn.bitwise_left_shift, tn.bitwise_right_shift):
            assert listed(tn, shift(x, count)) == [0, 0]


@pytest.mark.parametrize(
    ("values", "dtype", "number", "its_type"),
    [
        ([0, 2**64 - 1], "u64", -1, None),
        ([0, 2**64 - 1], "u64", -1, "i8"),
        ([-1, 5], "i64", 2**64 - 1, "u64"),
        ([0, 200], "u8", 256, "i64"),
    ],
)
def test_integers_compare_exactly(
    tn: Session, values: list[int], dtype: str, number: int, its_type: str | None
) -> None:
    x = tn.tensor(values, dtype)
    other = tn.tensor(number, its_type) if its_type else tn.scalar_int(number)
    results = [getattr(tn, op)(*pair) for op in COMPARISONS for pair in [(x, other), (other, x)]]
    expected = [
        [getattr(operator, op)(*(value, number)[::order]) for value in values]
        for op in COMPARISONS
        for order in (1, -1)
    ]
    assert_array_equal([each.values for each in tn.download_all(results)], expected)


@pytest.mark.parametrize(("start", "stop", "count"), [(0, 30, 23), (-7, 91, 99), (50, 1, 148)])
def test_linspace_lands_on_whole_numbers(tn: Session, start: int, stop: int, count: int) -> None:
    exact = [int(start + (stop - start) * i / (count - 1)) for i in range(count)]
    assert listed(tn, tn.linspace(start, stop, count, "i64")) == exact


def test_linspace_spans_the_whole_range(tn: Session) -> None:
    assert listed(tn, tn.linspace(-1e308, 1e308, 3, "f64")) == [-1e308, 0, 1e308]
