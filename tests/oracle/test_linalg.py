"""Linear algebra's residuals on hard and large matrices, by the ratios of LAPACK's own tests."""

import numpy as np
import pytest

from .arrays import COMPLEX, EPSILON, array, assert_same_bits, real_type
from .cases.linalg import ORDERS, TYPES, adjoint, lu
from .peers import Lazy
from .table import as_list

scipy = Lazy("scipy.linalg")

# A GPU runs the same kernels, on the host.
pytestmark = pytest.mark.only_on("cpu")

THRESHOLD = 20  # LAPACK passes a ratio below 30, and for some routines 20.
# Across the lanes, one leaf, and several levels of blocks, with odd edges.
SQUARES = [(0, 0), (1, 1), (2, 2), (7, 7), (13, 13), (40, 40), (77, 77)]
SHAPES = [*SQUARES, (0, 3), (3, 0), (1, 5), (5, 1), (11, 4), (50, 33), (33, 50), (90, 19), (19, 90)]

each_type = pytest.mark.parametrize("dtype", TYPES)


@pytest.fixture(params=["portable", "neon", "avx2", "avx512"])
def level(tn, request):
    if not tn.try_simd(request.param):
        pytest.skip(f"this processor lacks {request.param}")


each_level = pytest.mark.usefixtures("level")


def epsilon(dtype):
    return EPSILON[real_type(dtype)]


def noise(dtype, *shape):
    random = np.random.default_rng(shape)
    values = random.normal(size=shape)
    return values + 1j * random.normal(size=shape) if dtype in COMPLEX else values


def with_values(dtype, rows, columns, values):
    """Its singular values are these. If it is square, so are its eigenvalues."""
    count = min(rows, columns)
    left, right = (
        np.linalg.qr(noise(dtype, side + 1, side + 1)[1:, 1:])[0] for side in (rows, columns)
    )
    return (left[:, :count] * values) @ adjoint(right[:, :count])


def extreme_scales(dtype):
    return (1e-30, 1e30) if real_type(dtype) == "f32" else (1e-290, 1e290)


def definite(dtype, rows, columns):
    """Well conditioned, ill conditioned, and near each end of the type's range."""
    count = min(rows, columns)
    plain, ill = (
        with_values(dtype, rows, columns, np.geomspace(1, least, count))
        for least in (0.5, 100 * epsilon(dtype))
    )
    return [plain, ill, *(plain * scale for scale in extreme_scales(dtype))]


def general(dtype, rows, columns):
    """Those, and matrices that are deficient, clustered, graded or structured."""
    count = min(rows, columns)
    steps = np.arange(count)
    grades = np.geomspace(1, epsilon(dtype) ** 2, rows)[:, None]
    band = np.eye(rows, columns, 1) + np.eye(rows, columns, -1)
    plain = noise(dtype, rows, columns)
    spectra = [steps < count // 2, 1 + epsilon(dtype) * steps, np.geomspace(1, 1e-40, count)]
    return [
        *definite(dtype, rows, columns),
        *(with_values(dtype, rows, columns, values) for values in spectra),
        *(plain, plain * grades, plain * grades[::-1], plain * (np.arange(columns) % 3 != 1)),
        *(np.zeros((rows, columns)), np.ones((rows, columns)), np.eye(rows, columns, 1), band),
        band + np.eye(rows, columns) * abs(np.arange(columns) - columns // 2),  # Wilkinson's.
        np.roll(np.eye(rows, columns), 1, 0),
    ]


def rounded(matrices, dtype):
    return array(matrices, dtype).widened()


def compute(tn, op, dtype, *arguments):
    tensors = [tn.tensor(x, dtype) if isinstance(x, np.ndarray) else x for x in arguments]
    return [x.widened() for x in tn.download_all(as_list(getattr(tn, op)(*tensors)))]


def norm(a):
    return abs(a).sum(-2).max(-1, initial=0)


def assert_small(residual, scale, dtype):
    """For each matrix, the residual's norm over the scale, the longer side and epsilon."""
    bound = THRESHOLD * max(*residual.shape[-2:], 1) * epsilon(dtype) * scale
    passes = norm(residual) <= bound
    assert passes.all(), f"{residual.shape} at {np.flatnonzero(~passes)}: {norm(residual)}, {bound}"


def assert_orthonormal(columns, dtype):
    scale = columns.shape[-2] / max(columns.shape[-1], 1)
    assert_small(adjoint(columns) @ columns - np.eye(columns.shape[-1]), scale, dtype)


def with_garbage_above(a):
    return np.where(np.triu(np.ones(a.shape[-2:]), 1), np.nan, a)


def check_cholesky(tn, dtype, a):
    a = rounded((a + adjoint(a)) / 2, dtype)
    (lower,) = compute(tn, "cholesky", dtype, with_garbage_above(a))
    assert (lower == np.tril(lower)).all()
    assert_small(lower @ adjoint(lower) - a, norm(a), dtype)


def check_lu(tn, dtype, a):
    permutation, lower, upper = compute(tn, "lu", dtype, a)
    assert (permutation @ adjoint(permutation) == np.eye(a.shape[-2])).all()
    assert (lower == np.tril(lower, -1) + np.eye(*lower.shape[-2:])).all()
    assert (upper == np.triu(upper)).all()
    assert abs(lower).max(initial=0) <= (1.42 if dtype in COMPLEX else 1)
    assert_small(permutation @ lower @ upper - a, norm(a), dtype)


def check_solve(tn, dtype, a):
    for sides in (1, 5, 150):
        b = rounded(noise(dtype, len(a), a.shape[-1], sides), dtype)
        (x,) = compute(tn, "solve", dtype, a, b)
        assert_small(a @ x - b, norm(a) * norm(x) * a.shape[-1] / max(x.shape[-2:]), dtype)


def check_qr(tn, dtype, a):
    for complete in (False, True):
        q, r = compute(tn, "qr", dtype, a, complete)
        assert q.shape[-1] == (a.shape[-2] if complete else min(a.shape[-2:]))
        assert (r == np.triu(r)).all()
        assert_orthonormal(q, dtype)
        assert_small(q @ r - a, norm(a), dtype)


def check_eigh(tn, dtype, a):
    a = rounded((a + adjoint(a)) / 2, dtype)
    values, vectors = compute(tn, "eigh", dtype, with_garbage_above(a))
    assert (np.diff(values) >= 0).all()
    assert_orthonormal(vectors, dtype)
    assert_small((vectors * values[:, None]) @ adjoint(vectors) - a, norm(a), dtype)
    assert (compute(tn, "eigvalsh", dtype, adjoint(with_garbage_above(a)), True) == values).all()


def check_svd(tn, dtype, a):
    count = min(a.shape[-2:])
    for full in (False, True):
        u, values, vh = compute(tn, "svd", dtype, a, full)
        assert (u.shape[-1], vh.shape[-2]) == (a.shape[-2:] if full else (count, count))
        assert (np.diff(values) <= 0).all() and (values >= 0).all()
        assert_orthonormal(u, dtype)
        assert_orthonormal(adjoint(vh), dtype)
        assert_small((u[..., :count] * values[:, None]) @ vh[:, :count] - a, norm(a), dtype)
    assert (compute(tn, "svdvals", dtype, a) == values).all()


def check_eig(tn, dtype, a):
    values, vectors = compute(tn, "eig", dtype, a)
    assert_small(a @ vectors - vectors * values[:, None], norm(a) * norm(vectors), dtype)
    assert_small(np.linalg.norm(vectors, axis=-2, keepdims=True) - 1, 1, dtype)
    assert_small((values.sum(-1) - a.trace(0, 1, 2))[:, None, None], a.shape[-1] * norm(a), dtype)
    assert (compute(tn, "eigvals", dtype, a) == values).all()
    if dtype not in COMPLEX:
        assert (np.sort(values) == np.sort(values.conj())).all()
        assert not (vectors.imag * (values.imag == 0)[:, None]).any()


CHECKS = {
    check_cholesky: (definite, SQUARES),
    check_solve: (lambda *given: definite(*given)[:2], SQUARES),
    check_lu: (general, SHAPES),
    check_qr: (general, SHAPES),
    check_eigh: (general, SQUARES),
    check_svd: (general, SHAPES),
    check_eig: (general, SQUARES[:-1]),
}
each_check = pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)


@each_level
@each_type
@each_check
def test_residuals_are_within_lapacks_ratios(tn, check, dtype):
    kinds, shapes = CHECKS[check]
    for shape in shapes:
        check(tn, dtype, rounded(kinds(dtype, *shape), dtype))


@pytest.mark.parametrize("dtype", ["f32", "complex128"])
@each_check
def test_so_are_those_of_a_matrix_that_threads_share(tn, check, dtype):
    side = 131 if check is check_eig or dtype in COMPLEX else 403
    a = noise(dtype, 1, side, side)
    if check is check_cholesky:
        a = a + 4 * np.sqrt(side) * np.eye(side)
    check(tn, dtype, rounded(a, dtype))


@pytest.mark.parametrize("shape", [(70, 300), (300, 70), (128, 129), (1030, 1027)], ids=str)
def test_so_is_that_of_an_lu_factorisation_in_several_slabs(tn, shape):
    check_lu(tn, "f32", rounded(noise("f32", 1, *shape), "f32"))


@each_level
@each_type
def test_each_form_of_triangular_solve_has_a_small_residual(tn, dtype):
    for size, sides in ((5, 3), (37, 2), (37, 21), (280, 5)):
        whole = noise(dtype, size, size) / size + 2 * np.eye(size)
        b = rounded(noise(dtype, size, sides), dtype)
        for upper, left, unit in np.ndindex(2, 2, 2):
            is_read = (np.triu if upper else np.tril)(np.ones_like(whole), unit if upper else -unit)
            a = rounded(whole, dtype) * is_read + unit * np.eye(size)
            given = np.where(is_read, whole, np.nan), b if left else b.T
            (x,) = compute(tn, "solve_triangular", dtype, *given, upper, left, unit)
            assert_small(a @ x - b if left else x @ a - b.T, norm(a) * norm(x), dtype)


@each_type
@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (1, 1), (20, 20), (45, 14), (14, 45)], ids=str)
def test_least_squares_finds_the_rank_and_the_shortest_solution(tn, shape, dtype):
    count = min(shape)
    spectra = [np.geomspace(1, 1e3 * epsilon(dtype), count), np.arange(count) < count // 2]
    a = rounded([with_values(dtype, *shape, values) for values in spectra], dtype)
    shortest = adjoint(a) @ noise(dtype, 2, shape[0], 3)
    b = rounded(a @ shortest, dtype)
    x, rank = compute(tn, "lstsq", dtype, a, b)
    assert rank.tolist() == [count, count // 2]
    assert_small(a @ x - b, norm(a) * norm(x), dtype)
    assert_small((x - shortest)[1], norm(shortest[1]), dtype)
    (inverse,) = compute(tn, "pinv", dtype, a[1])
    assert_small(inverse - adjoint(a[1]), norm(a[1]), dtype)  # Its values are all 0 or 1.


def test_tolerances_choose_which_singular_values_count(tn):
    a = np.diag([4, 1, 1e-20])
    for tolerances, kept in [((), 2), ((2,), 1), ((0, 0.3), 1), ((1e-30,), 3), ((0, 0), 3)]:
        expected = np.diag([0.25, 1, 1e20] * (np.arange(3) < kept))
        np.testing.assert_allclose(compute(tn, "pinv", "f64", a, *tolerances)[0], expected)
    assert compute(tn, "lstsq", "f64", a, np.ones(3), 0.3)[1] == 1


@each_type
def test_determinants_and_norms_agree_with_numpy(tn, dtype):
    for size in (0, 1, 9, 30):
        a = rounded(noise(dtype, 2, size, size) / 3, dtype)
        close = {"rtol": 2000 * epsilon(dtype)}
        np.testing.assert_allclose(compute(tn, "det", dtype, a)[0], np.linalg.det(a), **close)
        sign, logarithm = compute(tn, "slogdet", dtype, a * 2.0**100)
        np.testing.assert_allclose([sign, logarithm], np.linalg.slogdet(a * 2.0**100), **close)
        for name, order in ORDERS.items():
            if size or "minus" not in name:
                expected = np.linalg.norm(a, order, (1, 2)) if size else np.zeros(2)
                (found,) = compute(tn, "matrix_norm", dtype, a, name)
                np.testing.assert_allclose(found, expected, **close)
    assert compute(tn, "slogdet", dtype, np.ones((2, 2))) == [0, -np.inf]


@each_type
def test_an_exponential_agrees_with_its_closed_form(tn, dtype):
    angles = np.array([0, 1e-9, 0.9, 7, 300])[:, None, None]
    turn = np.array([[0, 1], [-1, 0]])
    (found,) = compute(tn, "matrix_exp", dtype, angles * turn)
    expected = np.cos(angles) * np.eye(2) + np.sin(angles) * turn
    assert_small(found - expected, np.maximum(angles.ravel(), 1) / 10, dtype)
    (found,) = compute(tn, "matrix_exp", dtype, np.array([[-20, 5], [0, -20]]))
    np.testing.assert_allclose(
        found, np.exp(-20) * np.array([[1, 5], [0, 1]]), 200 * epsilon(dtype)
    )
    assert compute(tn, "matrix_exp", dtype, np.zeros((2, 0, 0)))[0].shape == (2, 0, 0)


@each_type
def test_an_exponential_keeps_its_digits_where_units_differ(tn, dtype):
    shear = [[1, 1e8], [0, -1]], [[np.e, 1e8 * np.sinh(1)], [0, 1 / np.e]]
    spring = [[0, 1e-6], [-1e6, 0]], [[np.cos(1), 1e-6 * np.sin(1)], [-1e6 * np.sin(1), np.cos(1)]]
    a, expected = np.array([shear, spring]).swapaxes(0, 1)
    np.testing.assert_allclose(
        compute(tn, "matrix_exp", dtype, a)[0], expected, 500 * epsilon(dtype)
    )


def test_small_values_of_a_graded_matrix_keep_their_digits(tn):
    a = np.array([[1e20, 1e9, 0], [1e9, 1, 1e-11], [0, 1e-11, 1e-10]])
    for op in ("eigvalsh", "svdvals"):
        values = np.sort(compute(tn, op, "f64", a)[0])
        np.testing.assert_allclose(values, [1e-10, 0.99, 1e20], 1e-9)


def test_eig_balances_a_badly_scaled_matrix(tn):
    scales = 10.0 ** np.arange(0, 60, 10)
    a = with_values("f64", 6, 6, np.arange(1, 7)) * scales / scales[:, None]
    np.testing.assert_allclose(np.sort(compute(tn, "eigvals", "f64", a)[0]), np.arange(1, 7), 1e-9)


FACTORISATIONS = ["cholesky_ex", "lu", "inv_ex", "qr", "eigh", "svd", "eig"]


@pytest.mark.parametrize("op", FACTORISATIONS)
def test_bits_depend_on_neither_the_threads_nor_the_batch(tn, op):
    for count, size in ((700, 4), (9, 50), (2, 150 if op == "eig" else 330)):
        a = noise("f32", count, size, size) + 4 * np.sqrt(size) * np.eye(size)

        def results(threads, matrices):
            tn.set("threads", threads)
            return tn.download_all(getattr(tn, op)(tn.tensor(matrices)))

        for one, several, alone in zip(results(1, a), results(3, a), results(2, a[-1])):
            assert_same_bits(several, one)
            assert_same_bits(alone, array(one.values[-1]))


@each_type
@pytest.mark.parametrize("op", [*FACTORISATIONS, "pinv", "matrix_exp", "slogdet"])
def test_a_matrix_that_is_not_finite_ends_and_harms_no_other(tn, op, dtype):
    for size in (3, 35):
        a = np.stack([noise(dtype, size, size) / size + np.eye(size)] * 4)
        a[0, -1, 0], a[1, 1, 1], a[2] = np.nan, np.inf, np.nan
        results = compute(tn, op, dtype, a)
        for entry in (0, 2):
            assert any(np.isnan(x[entry]).any() for x in results)
        for x, alone in zip(results, compute(tn, op, dtype, a[3])):
            np.testing.assert_allclose(x[3], alone, atol=100 * epsilon(dtype))


@each_level
@each_type
def test_nan_among_zeros_does_not_pass_for_a_singular_matrix(tn, dtype):
    for size in (3, 20):
        a = np.stack([np.eye(size), np.eye(size)[::-1], np.roll(np.eye(size), 1, 0)])
        a[a[:, :, 0] == 1, 0] = np.nan
        (inverse,) = compute(tn, "inv", dtype, a)
        assert np.isnan(inverse).any((1, 2)).all()


@pytest.mark.peers
@pytest.mark.parametrize("dtype", ["f64", "complex128"])
def test_factors_agree_with_scipys(tn, dtype):
    a = noise(dtype, 70, 70)
    gram = a @ adjoint(a)
    pairs = [
        (compute(tn, "cholesky", dtype, gram, True), [scipy.cholesky(gram)]),
        (compute(tn, "lu", dtype, a[:50]), scipy.lu(a[:50])),
        (lu(a), scipy.lu(a, permute_l=True)),
        (compute(tn, "qr", dtype, a[:, :50], True), scipy.qr(a[:, :50])),
        (compute(tn, "eigvalsh", dtype, gram), [scipy.eigvalsh(gram)]),
        (compute(tn, "svdvals", dtype, a), [scipy.svdvals(a)]),
        ([np.sort(abs(compute(tn, "eigvals", dtype, a)[0]))], [np.sort(abs(scipy.eigvals(a)))]),
        (compute(tn, "matrix_exp", dtype, a), [scipy.expm(a)]),
    ]
    for ours, theirs in pairs:
        for got, want in zip(ours, theirs, strict=True):
            np.testing.assert_allclose(got, want, atol=1e-11 * abs(want).max())
