"""What linear algebra does with singular matrices, repeated values and symbolic sizes."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from . import closures
from .session import TenonError
from .table import as_list

FAILURES = {
    "cholesky: a{} is not positive definite, from its leading minor of order 2": (
        lambda tn, a, b: tn.cholesky(a)
    ),
    "solve: a{} is singular: the pivot of column 1 is 0": lambda tn, a, b: tn.solve(a, b),
    "inv: a{} is singular: the pivot of column 1 is 0": lambda tn, a, b: tn.inv(a),
    "solve_triangular: a{} is singular: element 1 of its diagonal is 0": (
        lambda tn, a, b: tn.solve_triangular(a, b, True)
    ),
    "cholesky_solve: factor{} is singular: element 1 of its diagonal is 0": (
        lambda tn, a, b: tn.cholesky_solve(b, a)
    ),
}
each_failure = pytest.mark.parametrize("words", FAILURES, ids=lambda words: words.partition(":")[0])


def singular(size):
    return np.diag(np.arange(size) != 1) * 2.0


def values_of(tn, tensors):
    return [x.values for x in tn.download_all(as_list(tensors))]


def gradient(tn, function, a):
    a = tn.watch(tn.tensor(a, "f64"))
    return tn.download(tn.gradients(tn.sum_all(function(a)), [a])[0]).values


@each_failure
@pytest.mark.parametrize(("size", "dtype"), [(3, "f32"), (20, "complex128")])
def test_a_failure_names_the_op_and_the_first_bad_matrix(tn, words, size, dtype):
    batch = np.tile(np.eye(size), (2, 19, 1, 1))
    batch[1, 17:] = singular(size)
    for a, place in ((batch, "[1,17]"), (singular(size), "")):
        result = FAILURES[words](tn, tn.tensor(a, dtype), tn.ones([size, 2], dtype))
        with pytest.raises(TenonError, match=re.escape(words.format(place))) as failure:
            tn.download(result)
        assert failure.value.code == tn.INVALID_ARGUMENT


def test_a_program_that_fails_changes_no_variable(tn):
    count, factor, log = (tn.variable(tn.zeros(shape), False) for shape in ([], [3, 3], [4]))
    a, updates = tn.placeholder("f32", [3, 3]), tn.updates_new()
    tn.updates_add(updates, count, tn.add(count, tn.scalar(1)))
    tn.updates_add(
        updates, log, tn.dynamic_update_slice(log, tn.select(a, 0, 0), tn.tensor([1], "i64"))
    )
    tn.updates_add(updates, factor, tn.cholesky(a))
    program = tn.compile([a], [], updates)
    tn.run(program, [tn.tensor(9 * np.eye(3))])
    with pytest.raises(TenonError, match="cholesky: a is not positive definite"):
        tn.run(program, [tn.tensor(singular(3))])
    kept = [tn.download(x).values.tolist() for x in (count, factor, log)]
    assert kept == [1, (3 * np.eye(3)).tolist(), [0, 9, 0, 0]]


@pytest.mark.parametrize("size", [3, 90])
def test_the_ex_forms_report_a_failure_as_a_tensor(tn, size):
    late = np.diag(np.arange(size) != size - 1) * 1.0
    a, b = tn.tensor([singular(size), np.eye(size), late]), tn.ones([size])
    for results in (tn.cholesky_ex(a), tn.solve_ex(a, b), tn.inv_ex(a)):
        result, info = values_of(tn, results)
        assert info.tolist() == [2, 0, size]
        assert [np.isfinite(x).all() for x in result] == [False, True, False]
    # A sampler goes on with the factor, and looks at the info afterwards.
    (solved,) = values_of(tn, tn.cholesky_solve(tn.ones([size, 1]), tn.cholesky_ex(a)[0]))
    assert np.isnan(solved[0]).all() and (solved[1] == 1).all()


@each_failure
def test_a_branch_that_an_example_does_not_take_neither_fails_nor_poisons(tn, words):
    b = tn.watch(tn.ones([3, 3], "f64"))

    def total(a):
        def solved(a):
            return tn.mul(FAILURES[words](tn, a, b), b)

        return closures.cond(tn, tn.gt(tn.det(a), tn.scalar(0)), solved, tn.zeros_like, a)

    def results(*matrices):
        loss = tn.sum_all(closures.vmap(tn, total, tn.tensor(matrices, "f64"))[0])
        return values_of(tn, [loss, *tn.gradients(loss, [b])])

    for got, want in zip(results(singular(3), 4 * np.eye(3)), results(4 * np.eye(3))):
        assert_allclose(got, want)


def test_symmetric_functions_of_repeated_values_have_their_gradients(tn):
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(4, 4)))[0]
    spectra = [
        *(tn.eigvalsh, tn.svdvals, lambda a: tn.real(tn.eigvals(a))),
        *(lambda a: tn.eigh(a)[0], lambda a: tn.svd(a)[1]),
        # A branch gives zeros, and not nothing, as the gradient of the vectors.
        lambda a: closures.cond(tn, tn.tensor(1, "bool"), tn.eigh, tn.eigh, a)[0],
        lambda a: closures.cond(tn, tn.tensor(1, "bool"), tn.svd, tn.svd, a)[1],
    ]
    for a in (2 * np.eye(4), np.diag([1.0, 3, 1, 3]), turn @ np.diag([1.0, 1, 1, 5]) @ turn.T):
        for spectrum in spectra:
            found = gradient(tn, lambda a, spectrum=spectrum: tn.log(spectrum(a)), a)
            assert_allclose(found, np.linalg.inv(a).T, atol=1e-13)


def test_a_vector_has_a_gradient_only_if_its_own_value_is_simple(tn):
    def corner(column):
        return lambda a: tn.prod_all(tn.narrow(tn.select(tn.eigh(a)[1], 1, column), 0, 0, 2))

    a = np.diag([3.0, 1, 1])
    assert_allclose(gradient(tn, corner(2), a), [[0, 0.25, 0], [0.25, 0, 0], [0, 0, 0]])
    assert not np.isfinite(gradient(tn, corner(0), a[::-1, ::-1])).all()


def test_the_pseudoinverse_has_a_gradient_at_repeated_singular_values(tn):
    weights = np.arange(9.0).reshape(3, 3)
    found = gradient(tn, lambda a: tn.mul(tn.pinv(a), tn.tensor(weights, "f64")), np.eye(3))
    assert_allclose(found, -weights, atol=1e-14)


def test_a_loop_over_right_hand_sides_has_a_gradient_at_deficient_rank(tn):
    sides = tn.tensor([[1, 2, 3], [4, 5, 6]], "f64")

    def in_a_loop(a):
        return closures.scan(tn, lambda b: tn.lstsq(a, b)[0], [], [sides])[0]

    at_once = gradient(tn, lambda a: tn.lstsq(a, tn.transpose(sides))[0], singular(3))
    assert np.isfinite(at_once).all()
    assert_allclose(gradient(tn, in_a_loop, singular(3)), at_once)


def test_the_gradient_of_a_singular_determinant_is_its_cofactors(tn):
    assert_allclose(gradient(tn, tn.det, [[1, 2], [3, 6]]), [[6, -3], [-2, 1]])
    assert_allclose(gradient(tn, tn.det, [[0]]), [[1]])
    assert_allclose(gradient(tn, tn.det, np.ones((3, 3))), np.zeros((3, 3)), atol=1e-14)
    assert not gradient(tn, tn.det, np.zeros((2, 2))).any()
    assert_allclose(gradient(tn, tn.det, np.diag([1e9, 1e-9, 0])), np.diag([0, 0, 1]), atol=1e-14)


def test_only_a_singular_determinant_has_no_second_derivative(tn):
    def slope(a):
        return tn.vjp([tn.det(a)], [tn.ones([2], "f64")], [a])[0]

    singular, regular = gradient(tn, slope, [[[1, 2], [3, 6]], [[1, 2], [3, 5]]])
    assert np.isnan(singular).all()
    assert_allclose(regular, [[1, -1], [-1, 1]])


def test_a_complete_qr_of_a_tall_matrix_has_no_gradient(tn):
    with pytest.raises(TenonError, match=r"qr of f64\[3,2\] has no gradient with complete"):
        gradient(tn, lambda a: tn.qr(a, True)[0], np.eye(3, 2))


@pytest.mark.thorough
@pytest.mark.parametrize(
    "op", ["lu", "qr", "svd", "pinv", "cholesky", "inv", "slogdet", "eigh", "eig", "matrix_exp"]
)
def test_one_program_serves_every_size_of_matrix(tn, op):
    def with_gradient(a):
        outputs = as_list(getattr(tn, op)(a))
        return outputs + tn.vjp(outputs, outputs, [a])

    is_square = op not in ("lu", "qr", "svd", "pinv")
    slot = tn.placeholder("f64", [tn.symbol("m"), tn.symbol("m" if is_square else "n")])
    program = tn.compile([slot], with_gradient(slot))
    for rows, columns in ((1, 1), (3, 5), (15, 4), (14, 14)):
        shape = (rows, rows if is_square else columns)
        a = tn.tensor(np.random.default_rng(0).normal(size=shape) / 9 + np.eye(*shape), "f64")
        expected = values_of(tn, with_gradient(tn.watch(a)))
        for got, want in zip(values_of(tn, tn.run(program, [a])), expected, strict=True):
            assert_allclose(got, want, atol=1e-10)
