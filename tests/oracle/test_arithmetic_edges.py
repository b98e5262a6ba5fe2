"""Values and gradients of the arithmetic ops where tensor libraries are known to go wrong."""

import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal

from .session import TenonError

pytestmark = pytest.mark.usefixtures("either_way")


def values(tn, tensor):
    return tn.download(tensor).values


def gradients(tn, function, *points, dtype="f32"):
    inputs = [tn.watch(tn.tensor(point, dtype)) for point in points]
    return [values(tn, g) for g in tn.gradients(tn.sum_all(function(*inputs)), inputs)]


def test_nan_passes_through_comparing_ops_in_every_lane_and_tail(tn):
    where_nan = np.eye(67, dtype=bool)
    x, one = tn.tensor(np.where(where_nan, nan, 0.5)), tn.scalar(1)
    results = [tn.relu(x), tn.relu6(x), tn.clamp(x, tn.scalar(0), one), tn.clamp(one, x)]
    results += [op(*pair) for op in (tn.maximum, tn.minimum) for pair in [(x, one), (one, x)]]
    for result in results:
        assert_array_equal(np.isnan(values(tn, result)), where_nan)


def test_nan_wins_a_reduction(tn):
    x = tn.tensor([2, nan, 7, nan])
    assert np.isnan(values(tn, tn.amax_all(x))) and np.isnan(values(tn, tn.amin_all(x)))
    assert values(tn, tn.argmax(x)) == values(tn, tn.argmin(x)) == 1


def test_infinities_in_softmax_and_logsumexp(tn):
    assert_array_equal(values(tn, tn.softmax(tn.tensor([-inf, -inf, 0]))), [0, 0, 1])
    assert_array_equal(values(tn, tn.log_softmax(tn.tensor([-inf, 0]))), [-inf, 0])
    assert_array_equal(values(tn, tn.softmax(tn.tensor([-inf, -inf]))), [nan, nan])
    rows = tn.tensor([[inf, 1], [-inf, -inf], [1000, -inf]])
    assert_array_equal(values(tn, tn.logsumexp(rows, [1])), [inf, -inf, 1000])


@pytest.mark.parametrize(
    ("op", "x", "value", "gradient"),
    [
        ("sigmoid", -200, 0, 0),
        ("sigmoid", 200, 1, 0),
        ("softplus", 100, 100, 1),
        ("softplus", -200, 0, 0),
        ("log_sigmoid", -200, -200, 1),
        ("elu", 200, 200, 1),
        ("mish", 200, 200, 1),
        ("silu", -200, 0, 0),
        ("gelu", 200, 200, 1),
        ("gelu_tanh", -200, 0, 0),
        ("tanh", 200, 1, 0),
    ],
)
def test_activations_saturate_with_finite_gradients(tn, op, x, value, gradient):
    assert values(tn, getattr(tn, op)(tn.tensor(x))) == value
    assert gradients(tn, getattr(tn, op), x) == [gradient]


@pytest.mark.parametrize(
    ("op", "x", "gradient"),
    [
        ("relu", 0, 0),
        ("abs", 0, 0),
        ("leaky_relu", 0, 0.01),
        ("elu", 0, 1),
        ("hardtanh", 1, 0),
        ("hardswish", -3, 0),
        ("hardswish", 3, 1),
        ("log_sigmoid", 0, 0.5),
        ("softplus", 0, 0.5),
        ("sign", 0, 0),
        ("sinh", 0, 1),
        ("asinh", 0, 1),
        ("log2", 8, 1 / (8 * np.log(2))),
    ],
)
def test_gradients_at_corners_and_seams(tn, op, x, gradient):
    assert_allclose(gradients(tn, getattr(tn, op), x), [gradient], rtol=1e-6)


def test_clamp_passes_the_whole_gradient_at_a_bound_and_maximum_half(tn):
    assert gradients(tn, tn.clamp, 1, 1) == [1, 0]
    assert gradients(tn, tn.maximum, 1, 1) == gradients(tn, tn.logaddexp, 1, 1) == [0.5, 0.5]


def test_a_length_of_zero_has_a_gradient_of_zero(tn):
    assert gradients(tn, tn.hypot, 0, 0) == [0, 0]
    assert gradients(tn, tn.abs, 0, dtype="complex64") == [0]
    assert gradients(tn, tn.angle, 0, dtype="complex64") == [0]
    assert_array_equal(gradients(tn, lambda x: tn.vector_norm(x, [0]), [0, 0]), [[0, 0]])
    assert_array_equal(gradients(tn, lambda x: tn.std(x, [0]), [3, 3]), [[0, 0]])


def test_sine_reduces_a_huge_argument_exactly(tn):
    assert_allclose(values(tn, tn.sin(tn.tensor(1e10))), -0.48750603, rtol=3e-7)


@pytest.mark.parametrize("dtype", ["f32", "f64"])
def test_logarithms_of_whole_powers_are_exact(tn, dtype):
    powers = np.arange(-120, 121)
    assert_array_equal(values(tn, tn.log2(tn.tensor(2.0**powers, dtype))), powers)
    assert_array_equal(values(tn, tn.exp2(tn.tensor(powers, dtype))), 2.0**powers)
    assert_array_equal(values(tn, tn.log10(tn.tensor(10 ** np.arange(11), dtype))), np.arange(11))


@pytest.mark.parametrize(
    ("op", "dtype", "count", "total"),
    [
        ("sum_all", "f16", 4096, 4096),
        ("sum_all", "bf16", 1024, 1024),
        ("mean_all", "f16", 100_000, 1),
        ("sum_all", "f32", 2**25, 2**25),
    ],
)
def test_long_sums_of_ones_are_exact(tn, op, dtype, count, total):
    ones = tn.ones([count], dtype)
    tn.eval([ones])
    assert values(tn, getattr(tn, op)(ones)) == total


def test_integer_division_rounds_down_and_never_traps(tn):
    least = -(2**31)
    a, b = tn.tensor([-9, 9, -9, 1, least], "i32"), tn.tensor([4, -4, -4, 0, -1], "i32")
    assert_array_equal(values(tn, tn.floor_divide(a, b)), [-3, -3, 2, 0, least])
    assert_array_equal(values(tn, tn.remainder(a, b)), [3, -3, -1, 0, 0])
    assert values(tn, tn.floor_divide(tn.tensor(120, "i8"), tn.tensor(-27, "i8"))) == -5


def test_a_cast_to_an_integer_saturates_and_takes_nan_to_zero(tn):
    x = tn.tensor([nan, inf, -inf, 300, -1.9])
    assert_array_equal(values(tn, tn.cast(x, "u8")), [0, 255, 0, 255, 0])
    assert_array_equal(values(tn, tn.cast(x, "i64")), [0, 2**63 - 1, -(2**63), 300, -1])


def test_no_rewrite_changes_a_value(tn):
    assert_array_equal(values(tn, tn.mul(tn.tensor([inf, nan, 1]), tn.scalar(0))), [nan, nan, 0])
    assert values(tn, tn.reciprocal(tn.add(tn.tensor(-0.0), tn.scalar(0)))) == inf


def test_constants_are_exact(tn):
    assert values(tn, tn.div(tn.tensor(1), tn.scalar(3))).view(np.uint32) == 0x3EAAAAAB
    assert values(tn, tn.mul(tn.tensor(3, "i64"), tn.scalar_int(2**31))) == 6442450944


def test_cross_entropy_with_every_label_ignored_is_nan_with_no_gradient(tn):
    def loss(logits):
        return tn.cross_entropy(logits, tn.tensor([-100, -100], "i64"))

    assert np.isnan(values(tn, loss(tn.tensor(np.ones((2, 3))))))
    assert_array_equal(gradients(tn, loss, np.ones((2, 3)))[0], np.zeros((2, 3)))


@pytest.mark.parametrize("label", [7, -1])
def test_a_class_out_of_range_is_named_with_the_size(tn, label):
    loss = tn.cross_entropy(tn.tensor(np.ones((2, 5))), tn.tensor([0, label], "i64"))
    with pytest.raises(TenonError, match=rf"{label}\b.*\b5\b") as failure:
        tn.download(loss)
    assert failure.value.code == tn.INDEX_OUT_OF_RANGE


def test_a_certain_prediction_has_a_finite_binary_cross_entropy(tn):
    chances, targets = tn.tensor([0, 1, 0, 1]), tn.tensor([0, 1, 1, 0])
    losses = tn.binary_cross_entropy(chances, targets, None, "none")
    assert_array_equal(values(tn, losses), [0, 0, 100, 100])


def test_each_gradient_has_its_operands_shape_and_type(tn):
    shapes_and_types = [((3, 1), "f16"), ((1, 4), "f32"), ((), "f64")]
    a, b, c = inputs = [tn.watch(tn.ones(shape, dtype)) for shape, dtype in shapes_and_types]
    found = tn.download_all(tn.gradients(tn.sum_all(tn.mul(tn.mul(a, b), c)), inputs))
    assert [(g.shape, g.dtype) for g in found] == shapes_and_types
    assert [g.values.ravel().tolist() for g in found] == [[4] * 3, [3] * 4, [12]]


def test_tied_extremes_share_the_gradient_evenly(tn):
    assert_array_equal(gradients(tn, tn.amax_all, [4, 1, 4])[0], [0.5, 0, 0.5])
    x = np.array([[[4, 4], [0, 1]], [[4, 1], [0, 0]]])
    shares = [[[1 / 3, 1 / 3], [0, 1]], [[1 / 3, 0], [0, 0]]]
    assert_allclose(gradients(tn, lambda x: tn.amax(x, [0, 2]), x)[0], shares, rtol=1e-6)


@pytest.mark.parametrize("dtype", ["f32", "complex64"])
def test_a_product_has_a_gradient_at_zeros(tn, dtype):
    def product(x):
        return tn.real(tn.prod(x, [1]))

    (found,) = gradients(tn, product, [[2, 0, 3], [0, 5, 0]], dtype=dtype)
    assert_allclose(found, [[0, 6, 0], [0, 0, 0]], atol=1e-6)


def test_powers_at_zero_have_finite_gradients(tn):
    assert_allclose(gradients(tn, tn.pow, [0, 2], [1, 1])[1], [0, 1.3863], rtol=1e-4)
    for exponent, slope in [(2, 0), (1, 1), (0, 0)]:
        assert gradients(tn, lambda x, p=exponent: tn.pow(x, tn.scalar(p)), 0) == [slope]


def test_the_branch_not_taken_still_reaches_the_gradient_unless_it_is_fed_safely(tn):
    def plain(x):
        return tn.where(tn.gt(x, tn.scalar(1)), tn.log(x), tn.mul(x, tn.scalar(3)))

    def safe(x):
        large = tn.gt(x, tn.scalar(1))
        return tn.where(large, tn.log(tn.where(large, x, tn.scalar(1))), tn.mul(x, tn.scalar(3)))

    assert_array_equal(gradients(tn, plain, [0, 4])[0], [nan, 0.25])
    assert_array_equal(gradients(tn, safe, [0, 4])[0], [3, 0.25])


def test_the_gradient_of_a_squared_magnitude_is_twice_the_number(tn):
    for function in (lambda z: tn.square(tn.abs(z)), lambda z: tn.real(tn.mul(z, tn.conj(z)))):
        assert_allclose(gradients(tn, function, 1 + 2j, dtype="complex64"), [2 + 4j], rtol=1e-6)


@pytest.mark.parametrize("size", [1e30, 1e-30])
@pytest.mark.parametrize("op", ["abs", "sqrt", "log", "log1p", "reciprocal", "tanh"])
def test_complex_functions_do_not_overflow_or_vanish_on_the_way(tn, op, size):
    z = np.array([3 + 4j, -3 + 4j, 4 - 3j], np.complex64) * np.float32(size)
    expected = z if (op, size) == ("log1p", 1e-30) else getattr(np, op)(z.astype(complex))
    assert_allclose(values(tn, getattr(tn, op)(tn.tensor(z, "complex64"))), expected, rtol=1e-6)


@pytest.mark.parametrize("op", ["sqrt", "log", "asin", "acos", "atanh", "acosh", "asinh", "atan"])
def test_the_sign_of_zero_chooses_the_side_of_a_branch_cut(tn, op):
    on_axes = [(x, zero) for x in (-2, 2, 0.5) for zero in (0.0, -0.0)]
    z = np.array([complex(*pair) for pair in on_axes] + [complex(b, a) for a, b in on_axes])
    expected = getattr(np, op.replace("a", "arc", 1))(z)
    assert_allclose(values(tn, getattr(tn, op)(tn.tensor(z, "complex128"))), expected, rtol=1e-14)
