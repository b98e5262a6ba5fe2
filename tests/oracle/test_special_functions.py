"""The special functions over their whole ranges, and the gradient of a gamma draw."""

import math

import numpy as np
import pytest

from .arrays import EPSILON, array
from .cases.special import REFERENCES
from .peers import Lazy, jax
from .session import TenonError

mpmath = Lazy("mpmath")
scipy_special = Lazy("scipy.special")

RANDOM = np.random.default_rng(0)


def spread(*ranges, count=150):
    return np.concatenate([RANDOM.uniform(low, high, count) for low, high in ranges])


def magnitudes(low, high):
    return 10 ** spread((low, high))


GAMMAS = spread((0, 3), (0.99, 1.01), (1.46, 1.463), (1.99, 2.01), (3, 20))
ARGUMENTS = {
    "lgamma": [GAMMAS, magnitudes(-30, 30), -magnitudes(-30, 3), spread((-20, 0))],
    "digamma": [GAMMAS, magnitudes(-30, 30), -magnitudes(-30, 3), spread((-20, 0))],
    "erfc": [spread((-6, 1), (0, 9), (9, 26.5)), magnitudes(-30, 0)],
    "erfinv": [spread((-1, 1)), 1 - magnitudes(-15.9, 0), magnitudes(-30, 0)],
    "i0": [spread((-13, 13), (11, 90), (90, 700)), magnitudes(-30, 0)],
}
# docs/accuracy.md gives these, in units in the last place of f64. In f32 every bound is 1.
BOUNDS = {"lgamma": 16, "digamma": 4, "erfc": 5, "erfinv": 4, "i0": 8}


def results(tn, name, dtype):
    x = array(np.concatenate(ARGUMENTS[name]), dtype)
    return x.widened(), tn.download(getattr(tn, name)(tn.upload(x))).widened()


@pytest.mark.parametrize("dtype", ["f32", "f64"])
@pytest.mark.parametrize("name", ARGUMENTS)
def test_the_whole_range_agrees_with_python(tn, name, dtype):
    """The references of the gamma functions and erfinv are only so exact near their zeros."""
    x, got = results(tn, name, dtype)
    want = array(REFERENCES[name](x), dtype).widened()
    floor = 1e-44 if dtype == "f32" else 0
    near_zeros = 0 if name in ("erfc", "i0") else 1e-14
    np.testing.assert_allclose(got, want, max(EPSILON[dtype], 1e-14), floor + near_zeros)


@pytest.mark.peers
@pytest.mark.parametrize("dtype", ["f32", "f64"])
@pytest.mark.parametrize("name", ARGUMENTS)
def test_each_function_stays_within_its_error_bound(tn, name, dtype):
    def exact(x):
        if name == "i0":
            return mpmath.besseli(0, x)
        return mpmath.loggamma(x).real if name == "lgamma" else getattr(mpmath, name)(x)

    worst = 0
    with mpmath.workdps(40):
        for x, got in zip(*results(tn, name, dtype)):
            if np.isfinite(got):
                want = exact(x)
                least = 1 if x < 0 and name.endswith("gamma") else 0
                unit = np.spacing(array(max(abs(float(want)), least), dtype).values)
                worst = max(worst, abs(want - got) / float(unit))
    assert worst <= (BOUNDS[name] if dtype == "f64" else 1)


@pytest.mark.peers
@pytest.mark.parametrize("name", ["lgamma", "digamma"])
def test_a_reflection_that_cancels_stays_within_the_bound_of_its_terms(tn, name):
    def exact(x):
        return mpmath.loggamma(x).real if name == "lgamma" else mpmath.digamma(x)

    near_zeros = [1.5 / math.factorial(n) - n for n in range(3, 17)]
    arguments = np.concatenate([near_zeros, spread((-30, -7), (-1e4, -30))])
    values = tn.download(getattr(tn, name)(tn.tensor(arguments, "f64"))).values
    with mpmath.workdps(40):
        for x, got in zip(arguments, values):
            unit = np.spacing(float(max(abs(exact(x)), abs(exact(1 - x)), 1)))
            assert abs(exact(x) - got) <= BOUNDS[name] * unit


def derivative(tn, function, x, order=1):
    y = function(x := tn.watch(x))
    for _ in range(order):
        [y] = tn.gradients(tn.sum_all(y), [x])
    return tn.download(y).widened()


def test_derivatives_are_right_where_the_formulas_change(tn):
    """The second derivative of lgamma is a sum of inverse squares, and i0's first a series."""
    x = np.array([-2.5, -0.25, 1e-3, 0.5, 1, 1.5, 2, 7, 8, 9])
    terms = x[:, None] + np.arange(10_000)
    far = x + 10_000
    want = np.sum(terms**-2, 1) + 1 / far + 0.5 / far**2 + 1 / 6 / far**3
    np.testing.assert_allclose(derivative(tn, tn.lgamma, tn.tensor(x, "f64"), 2), want, 1e-13)

    x = np.array([-30, -12, 0, 1e-10, 1, 12, 12.5])
    k = np.arange(1, 100)
    want = x / 2 * (1 + np.cumprod(x[:, None] ** 2 / (4 * k * (k + 1)), 1).sum(1))
    np.testing.assert_allclose(derivative(tn, tn.i0, tn.tensor(x, "f64")), want, 1e-13)


def test_the_derivative_of_i0_overflows_only_with_its_value(tn):
    x = np.array([-np.inf, -800, 712, 800])
    series = 1 - 3 / (8 * 712) - 15 / (128 * 712**2) - 105 / (1024 * 712**3)
    last = np.exp(356) * series / np.sqrt(2 * np.pi * 712) * np.exp(356)
    want = [-np.inf, -np.inf, last, np.inf]
    np.testing.assert_allclose(derivative(tn, tn.i0, tn.tensor(x, "f64")), want, 1e-11)


def test_a_draw_of_huge_concentration_moves_with_its_mean(tn):
    concentrations = tn.tensor([1e14, 1e16, 1e30, 1e300], "f64")
    slopes = derivative(tn, lambda a: tn.random_gamma(tn.random_key(0), a, [4]), concentrations)
    np.testing.assert_allclose(slopes, 1, 1e-6)


CONCENTRATIONS = [0.05, 0.3, 1, 2.5, 40, 1e4]


def gamma_draws(tn, dtype, count):
    """A row of draws for each concentration, and the derivative of each draw by it."""
    shape = [len(CONCENTRATIONS), count]
    each = tn.watch(tn.tensor(np.repeat(CONCENTRATIONS, count).reshape(shape), dtype))
    draws = tn.random_gamma(tn.random_key(1), each, shape)
    return [y.widened() for y in tn.download_all([draws, *tn.gradients(tn.sum_all(draws), [each])])]


@pytest.mark.large
@pytest.mark.parametrize("dtype", ["f32", "f64"])
def test_gamma_draws_and_their_gradients_have_the_right_moments(tn, dtype):
    count, a = 20_000, np.array(CONCENTRATIONS)[:, None]
    x, slope = gamma_draws(tn, dtype, count)
    assert (x > 0).all()
    # The mean is a, and that of the square is a^2 + a. Their derivatives follow.
    means = [(x, a), ((x - a) ** 2, a), (slope, 1), (2 * x * slope, 2 * a + 1)]
    for values, mean in means:
        assert (np.abs((values - mean).mean(1)) < 4 * values.std(1) / np.sqrt(count)).all()


@pytest.mark.peers
def test_gamma_draws_follow_scipys_distribution_and_jaxs_gradient(tn):
    jax.config.update("jax_enable_x64", True)
    count, a = 20_000, np.array(CONCENTRATIONS)[:, None]
    x, slope = gamma_draws(tn, "f64", count)
    chances = np.sort(scipy_special.gammainc(a, x))
    # Kolmogorov and Smirnov's test, at a level of 0.001.
    assert np.abs(chances - np.linspace(0, 1, count)).max() < 1.95 / np.sqrt(count)
    np.testing.assert_allclose(slope, jax.lax.random_gamma_grad(a + 0 * x, x), 1e-8)


@pytest.mark.parametrize(
    ("bad", "words"), [(np.nan, "NaN"), (0, "0 or below"), (-2 / 3, "0 or below"), (np.inf, "inf")]
)
def test_a_concentration_that_gives_no_distribution_is_refused(tn, bad, words):
    with pytest.raises(TenonError, match=f"random_gamma: concentration holds .*{words}"):
        tn.download(tn.random_gamma(tn.random_key(0), tn.tensor([1, bad]), [2]))
