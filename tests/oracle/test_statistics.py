"""Variances, norms and products of values that are equal, huge, tiny or far from 0."""

from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from .session import Session

pytestmark = pytest.mark.usefixtures("either_way")

PATTERN = np.array([[3, -1, 0, 2, -3, 1, 1], [1, 2, 3, 3, 2, 1, 0]]) / 3
TOLERANCE = {"f32": 2e-6, "f64": 4e-15}
EXTREMES = [("f32", 1e20), ("f32", 3e38), ("f32", 1e-30), ("f64", 1e308), ("f64", 1e-200)]


def values(tn: Session, tensor: int) -> Any:
    return tn.download(tensor).values


def standardizers(tn: Session, x: int, epsilon: float) -> list[int]:
    """Each op that standardises the rows of a matrix."""
    by_batch = tn.batch_norm_train(tn.transpose(x), None, None, None, None, None, 0.1, epsilon)
    return [
        tn.layer_norm(x, None, None, -1, epsilon),
        tn.group_norm(x, None, None, 1, epsilon),
        tn.transpose(by_batch),
    ]


def standardized(x: Any) -> Any:
    centered = x - x.mean(-1, keepdims=True)
    return centered / centered.std(-1, keepdims=True)


@pytest.mark.parametrize("dtype", ["f32", "f64"])
@pytest.mark.parametrize("length", [7, 768])
def test_equal_values_have_no_spread(tn: Session, dtype: str, length: int) -> None:
    x = tn.tensor(np.repeat([[3.3], [1000.1], [-1e-3], [1e30], [3e38], [0]], length, 1), dtype)
    spreads = [tn.std(x, [1]), tn.var(x, [1]), tn.std(tn.transpose(x), [0])]
    for result in tn.download_all(spreads + standardizers(tn, x, 1e-12)):
        assert_array_equal(result.values, 0)


@pytest.mark.parametrize(("dtype", "offset"), [("f32", 1e7), ("f64", 5e15)])
def test_a_large_mean_costs_no_accuracy(tn: Session, dtype: str, offset: float) -> None:
    small = np.tile(PATTERN * 3, 33)
    x = tn.tensor(small + np.array([[offset], [0]]), dtype)
    assert_allclose(values(tn, tn.var(x, [1], 0)), small.var(1), TOLERANCE[dtype])
    for result in tn.download_all(standardizers(tn, x, 0)):
        assert_allclose(result.values, standardized(small), atol=TOLERANCE[dtype])


@pytest.mark.parametrize(("dtype", "size"), EXTREMES)
def test_norms_do_not_depend_on_the_unit(tn: Session, dtype: str, size: float) -> None:
    x = tn.tensor(PATTERN * size, dtype)
    pairs = [(result, standardized(PATTERN)) for result in standardizers(tn, x, 0)]
    pairs.append((tn.rms_norm(x, None, -1, 0), PATTERN / np.sqrt((PATTERN**2).mean(1))[:, None]))
    for order in (1, 2, 3):
        lengths = np.linalg.norm(PATTERN, order, 1, keepdims=True)
        pairs.append((tn.normalize(x, [1], order, 0), PATTERN / lengths))
    for result, expected in pairs:
        assert_allclose(values(tn, result), expected, atol=TOLERANCE[dtype])


@pytest.mark.thorough
@pytest.mark.parametrize(("dtype", "size"), EXTREMES)
def test_lengths_and_their_gradients_scale(tn: Session, dtype: str, size: float) -> None:
    point = np.array([1, -2, 3, 1]) / 8
    x = tn.watch(tn.tensor(point * size, dtype))
    cases = [(tn.std(x, [0], 0), point.std(), standardized(point) / 4)]
    for order in (2, 30, -2):
        length = np.linalg.norm(point, order)
        slope = np.sign(point) * np.abs(point / length) ** (order - 1)
        cases.append((tn.vector_norm(x, [0], order), length, slope))
    for result, length, slope in cases:
        assert_allclose(values(tn, result), length * size, TOLERANCE[dtype])
        assert_allclose(values(tn, tn.gradients(result, [x])[0]), slope, atol=30 * TOLERANCE[dtype])
    z = tn.complex(x, x)
    assert_allclose(values(tn, tn.std(z, [0], 0)), 2**0.5 * point.std() * size, 1e-6)
    assert_allclose(values(tn, tn.vector_norm(z, [0])), 30**0.5 / 8 * size, 1e-6)


def test_the_gradients_of_norms_scale_too(tn: Session) -> None:
    def gradients(size: float) -> Any:
        x = tn.watch(tn.tensor(PATTERN * size))
        results = [*standardizers(tn, x, 0), tn.rms_norm(x, None, -1, 0), tn.normalize(x, [1])]
        return np.array(
            [values(tn, tn.vjp([y], [tn.tensor(PATTERN[::-1])], [x])[0]) for y in results]
        )

    assert_allclose(gradients(1e20) * 1e20, gradients(1), atol=2e-6)


def test_epsilon_still_rules_tiny_values(tn: Session) -> None:
    x = tn.tensor(PATTERN * 1e-30)
    centered = PATTERN - PATTERN.mean(1, keepdims=True)
    for result in standardizers(tn, x, 1e-12):
        assert_allclose(values(tn, result), centered * 1e-24, atol=1e-30)
    assert_allclose(values(tn, tn.normalize(x, [1])), PATTERN * 1e-18, 1e-6)


@pytest.mark.parametrize(("dtype", "size"), [("f32", 1e20), ("f32", 8e37), ("f64", 1e200)])
def test_huge_gradients_are_clipped_to_the_norm(tn: Session, dtype: str, size: float) -> None:
    parts = [tn.tensor([3 * size, 0], dtype), tn.tensor(4 * size, dtype)]
    first, second = tn.download_all(tn.clip_by_global_norm(parts, 10.0))
    assert_allclose([*first.values, second.values], [6, 0, 8], 1e-6)


@pytest.mark.parametrize(("dtype", "first"), [("i32", 1_700_000_000), ("u64", 2**64 - 10)])
def test_integers_keep_their_differences(tn: Session, dtype: str, first: int) -> None:
    steps = np.arange(10)
    x = tn.tensor([first + step for step in range(10)], dtype)
    for result, expected in [
        (tn.std(x, [0]), steps.std(ddof=1)),
        (tn.layer_norm(x, None, None, -1, 0), standardized(steps)),
        (tn.softmax(x), np.exp(steps) / np.exp(steps).sum()),
        (tn.l1_loss(x, tn.reverse(x, [0])), 5),
    ]:
        assert_allclose(values(tn, result), expected, 1e-6)


def test_the_ends_of_i64_have_a_mean_and_a_spread(tn: Session) -> None:
    assert values(tn, tn.std(tn.tensor([-(2**63), 2**63 - 1], "i64"), [0], 0)) == 2**63
    assert values(tn, tn.mean_all(tn.tensor([2**40 + 1, -(2**40)], "i64"))) == 0.5


@pytest.mark.large
@pytest.mark.parametrize("dtype", ["f32", "complex64"])
def test_a_long_product_near_one_does_not_drift(tn: Session, dtype: str) -> None:
    x = (1 + np.random.default_rng(0).normal(0, 1e-4, 2**19)).astype("f4")
    assert_allclose(values(tn, tn.prod_all(tn.tensor(x, dtype))), x.prod(dtype="f8"), 2e-7)


def test_a_large_running_mean_cancels_nothing(tn: Session) -> None:
    mean, one = tn.tensor([1.7e9]), tn.tensor([1])
    y = tn.batch_norm(tn.reshape(mean, [1, 1]), mean, one, tn.tensor([1.7]), tn.tensor([0.25]))
    assert tn.download(y).values == 0.25
