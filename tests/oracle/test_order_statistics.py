"""Running extremes, medians and quantiles at their edges: NaN, infinities, ties and short lines."""

import numpy as np
import pytest

from .arrays import array, assert_close, assert_same_bits
from .beside_cpu import normal
from .session import TenonError

NAN, INF = np.nan, np.inf


def lists(tn, tensors):
    return [each.values.tolist() for each in tn.download_all(tensors)]


def test_a_running_extreme_takes_the_last_of_equals_and_keeps_nan(tn):
    x = tn.tensor([-INF, 2, 2, 1, NAN, 5, NAN])
    np.testing.assert_equal(
        lists(tn, tn.cummax(x, 0)), [[-INF, 2, 2, 2, NAN, NAN, NAN], [0, 1, 2, 2, 4, 4, 6]]
    )
    np.testing.assert_equal(lists(tn, tn.cummin(x, 0))[1], [0, 0, 0, 0, 4, 4, 6])


@pytest.mark.parametrize("dtype", ["i64", "u64"])
def test_a_running_extreme_orders_the_ends_of_the_integers(tn, dtype):
    limits = np.iinfo(array(0, dtype).values.dtype)
    x = array([1, limits.max, limits.min, 1], dtype)
    for op, extreme in ((tn.cummax, np.maximum), (tn.cummin, np.minimum)):
        assert_same_bits(tn.download(op(tn.upload(x), 0)[0]), array(extreme.accumulate(x.values)))


def test_a_long_running_maximum_agrees_with_numpy(tn):
    x = array(normal(20_000).values.cumsum())
    got = tn.download(tn.cummax(tn.upload(x), 0)[0])
    assert_same_bits(got, array(np.maximum.accumulate(x.values)))


def test_logcumsumexp_neither_overflows_nor_vanishes(tn):
    x = np.array([[-INF, -INF, -2000, -2000, 0, 3000, 2999], [0, INF, 0, INF, -INF, NAN, 0]])
    with np.errstate(invalid="ignore"):
        want = array(np.logaddexp.accumulate(x, 1), "f32")
    assert_close(tn.download(tn.logcumsumexp(tn.tensor(x), 1)), want, elementwise=True)


def test_logcumsumexp_gives_masked_elements_no_gradient(tn):
    x = tn.watch(tn.tensor([-INF, 1000, -INF, 1000]))
    gradient = tn.vjp([tn.logcumsumexp(x, 0)], [tn.ones([4], "f32")], [x])
    assert lists(tn, gradient) == [[0, 2.5, 0, 0.5]]


def test_a_line_with_nan_has_that_median_and_quantile(tn):
    x = tn.tensor([[3, NAN, 1, NAN], [4, 1, 2, 3]])
    np.testing.assert_equal(lists(tn, tn.median(x)), [[NAN, 2], [1, 2]])
    np.testing.assert_equal(lists(tn, [tn.quantile(x, tn.scalar(0))]), [[NAN, 1]])


@pytest.mark.parametrize("method", ["linear", "lower", "higher", "nearest", "midpoint"])
@pytest.mark.parametrize("length", [1, 11])
def test_each_method_of_quantiles_agrees_with_numpy(tn, method, length):
    x, fractions = normal(length), [[0, 0.05, 0.15], [0.33, 0.7, 1]]
    got = tn.quantile(tn.upload(x), tn.tensor(fractions), method=method)
    assert_close(tn.download(got), array(np.quantile(x.values, fractions, method=method), "f32"))


def test_a_quantile_beside_an_infinity_is_no_nan(tn):
    got = tn.quantile(tn.tensor([-INF, 1, INF]), tn.tensor([0, 0.25, 0.5, 0.75, 1]))
    assert lists(tn, [got]) == [[-INF, -INF, 1, INF, INF]]


def test_a_quantile_between_the_ends_of_the_range_does_not_overflow(tn):
    got = tn.quantile(tn.tensor([-(2.0**127), 2.0**127]), tn.tensor([0, 0.25, 0.5, 1]))
    assert lists(tn, [got]) == [[-(2.0**127), -(2.0**126), 0, 2.0**127]]


def test_an_empty_axis_has_no_middle(tn):
    x = tn.zeros([2, 0], "f32")
    for op, arguments in (("median", []), ("quantile", [tn.scalar(0.5)])):
        with pytest.raises(TenonError, match=rf"^{op}: axis 1 of f32\[2,0\] has no elements"):
            getattr(tn, op)(x, *arguments)


@pytest.mark.parametrize(("bad", "words"), [(NAN, "NaN"), (-0.1, "below 0"), (1.5, "above 1")])
def test_a_fraction_must_be_from_0_to_1(tn, bad, words):
    x = tn.ones([4], "f32")
    with pytest.raises(TenonError, match=r"^quantile: fraction is .*, but must be from 0 to 1"):
        tn.quantile(x, tn.scalar(bad))
    with pytest.raises(TenonError, match=f"quantile: fraction holds .*{words}"):
        tn.download(tn.quantile(x, tn.tensor([0.5, bad])))
