"""Gradients where a step on the way could overflow, vanish or take the wrong side of 0."""

from typing import Any

import numpy as np
import pytest
from numpy import inf
from numpy.testing import assert_allclose, assert_array_equal

from .session import Session

pytestmark = pytest.mark.usefixtures("either_way")


def gradients(tn: Session, function: Any, *points: Any, dtype: str = "f32") -> Any:
    inputs = [tn.watch(tn.tensor(point, dtype)) for point in points]
    found = tn.gradients(tn.sum_all(tn.real(function(*inputs))), inputs)
    return np.array([gradient.values for gradient in tn.download_all(found)])


@pytest.mark.parametrize(("dtype", "gap"), [("f32", 92), ("bf16", 90), ("f16", 13)])
def test_a_tiny_probability_has_a_finite_gradient(tn: Session, dtype: str, gap: int) -> None:
    def loss(logits: int) -> Any:
        return tn.binary_cross_entropy(tn.softmax(logits), tn.tensor([0, 1], dtype))

    ((first, second),) = gradients(tn, loss, [0, -gap], dtype=dtype)
    assert first >= 0 >= second > -1


def test_a_small_probability_keeps_its_exact_gradient(tn: Session) -> None:
    found = gradients(tn, lambda x: tn.binary_cross_entropy(x, tn.scalar(1)), 1e-25)
    assert_allclose(found, [-1e25], 1e-6)


@pytest.mark.parametrize(
    ("op", "derivative"),
    [
        ("sqrt", lambda z: 0.5 / np.sqrt(z)),
        ("rsqrt", lambda z: -0.5 / np.sqrt(z) / z),
        ("log", lambda z: 1 / z),
        ("log2", lambda z: 1 / z / np.log(2)),
        ("angle", lambda z: -1j / z),
    ],
)
def test_complex_gradients_hold_on_the_axes_and_at_any_size(
    tn: Session, op: str, derivative: Any
) -> None:
    z = np.array([complex(-0.0, 2), complex(-0.0, -2), 2j, 1e-25 + 1e-25j, 1e25 - 2e25j])
    (found,) = gradients(tn, getattr(tn, op), z, dtype="complex64")
    assert_allclose(found, derivative(z).conj(), 2e-6, 1e-44)


def test_a_complex_sigmoid_saturates(tn: Session) -> None:
    assert_array_equal(gradients(tn, tn.sigmoid, [-200 + 1j, 200 + 1j], dtype="complex64"), 0)


@pytest.mark.parametrize(
    ("op", "dtype", "point", "expected"),
    [
        ("atan2", "f32", (0, 1e-25), (1e25, 0)),
        ("atan2", "f32", (1e25, 1e25), (5e-26, -5e-26)),
        ("atan2", "f32", (0, 0), (0, 0)),
        ("atan2", "f32", (inf, 1), (0, 0)),
        ("atan2", "f16", (0, 512), (2**-9, 0)),
        ("atan", "f16", (256,), (2**-16,)),
        ("hypot", "f32", (-inf, 1), (-1, 0)),
        ("hypot", "f32", (inf, -inf), (0.5**0.5, -(0.5**0.5))),
        ("hypot", "f32", (3 * 2**-149, 4 * 2**-149), (0.6, 0.8)),
        ("sinh", "f32", (10_000,), (inf,)),
        ("sinh", "f64", (-10_000,), (inf,)),
        ("cosh", "f32", (-10_000,), (-inf,)),
    ],
)
def test_a_gradient_is_right_or_the_limit(
    tn: Session, op: str, dtype: str, point: tuple[float, ...], expected: tuple[float, ...]
) -> None:
    assert_allclose(gradients(tn, getattr(tn, op), *point, dtype=dtype), expected, 1e-6)
