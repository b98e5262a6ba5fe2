"""Linear algebra, on small, well-conditioned matrices. test_linalg.py has the hard and large ones.

A vector's phase is not unique, nor is the order of `eig`, so those rows compare something that is.
"""

from functools import partial

import numpy as np

from ..arrays import COMPLEX
from ..closures import dims
from ..peers import Lazy, jnp, torch
from ..table import Input, N, data, row

TYPES = ("f32", "f64", *COMPLEX)
jax_scipy = Lazy("jax.scipy.linalg")
linalg_row = partial(row, types=TYPES, slack=4)


def matrices(*shape, differentiate=True):
    """Noise, on a diagonal whose steps keep the eigenvalues and the singular values apart."""

    def draw(random, shape, dtype):
        diagonal = np.eye(*shape[-2:], dtype=int) * (4 + 3 * np.arange(shape[-1]))
        return data(low=-1, high=1).draw(random, shape, dtype) + diagonal

    return Input(shape, draw, differentiate=differentiate, unstretched=2)


def shuffled(*shape):
    """The same with the rows rolled, so that elimination has to pivot."""
    return Input(
        shape, lambda *given: np.roll(matrices().draw(*given) / 4, 1, -2).round(3), unstretched=2
    )


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def of_hermitian(function):
    """Finite differences must keep a matrix Hermitian."""
    return lambda a, *rest: function(a + adjoint(a), *rest)


def our_adjoint(tn, a):
    return tn.transpose(tn.conj(a))


def our_hermitian(op):
    return lambda tn, a, *rest: getattr(tn, op)(tn.add(a, our_adjoint(tn, a)), *rest)


def everywhere(op, *arguments, through, **fields):
    """A row whose references are `through` NumPy's, PyTorch's and JAX's `linalg`."""
    references = {
        "numpy": lambda *given: through(np.linalg, *given),
        "torch": lambda *given: through(torch.linalg, *given),
        "jax": lambda *given: through(jnp.linalg, *given),
    }
    linalg_row(op, *arguments, **references | fields)


def with_info(result):
    return [result, np.zeros(result.shape[:-2], np.int32)]


def cholesky(linalg, a, upper):
    lower = linalg.cholesky(a + adjoint(a))
    return adjoint(lower) if upper else lower


everywhere("cholesky", matrices(N, 4, 4), False, through=cholesky, call=our_hermitian("cholesky"))
linalg_row(
    "cholesky_ex",
    matrices(N, 3, 3),
    True,
    numpy=lambda *given: with_info(cholesky(np.linalg, *given)),
    torch=of_hermitian(lambda a, upper: list(torch.linalg.cholesky_ex(a, upper=upper))),
    call=our_hermitian("cholesky_ex"),
)
linalg_row(
    "cholesky_solve",
    data(N, 4, 2),
    matrices(4, 4),
    False,
    numpy=lambda b, factor, _: np.linalg.inv(np.tril(factor) @ adjoint(np.tril(factor))) @ b,
    torch=lambda b, factor, upper: torch.cholesky_solve(b, factor.tril(), upper),
)


def solve_triangular(a, b, upper, left, unit):
    a = np.triu(a, unit) if upper else np.tril(a, -int(unit))
    inverse = np.linalg.inv(a + unit * np.eye(a.shape[-1]))
    return inverse @ b if left else b @ inverse


for arguments in (
    (matrices(N, 4, 4), data(4, 3), False, True, False),
    (matrices(2, 3, 3), data(N, 1, 5, 3), True, False, True),
):
    linalg_row(
        "solve_triangular",
        *arguments,
        numpy=solve_triangular,
        torch=lambda a, b, upper, left, unit: torch.linalg.solve_triangular(
            a, b, upper=upper, left=left, unitriangular=unit
        ),
    )


def lu(a):
    """The permuted lower triangle, and the upper."""
    rest, steps = a.copy(), min(a.shape[-2:])
    lower, upper = np.zeros_like(a[..., :steps]), np.zeros_like(a[..., :steps, :])
    for j in range(steps):
        column = rest[..., j : j + 1]
        best = (abs(column.real) + abs(column.imag)).argmax(-2)[..., None]
        pivot_row = np.take_along_axis(rest, best, -2)
        lower[..., j : j + 1] = column / pivot_row[..., j : j + 1]
        upper[..., j : j + 1, :] = pivot_row
        rest = rest - lower[..., j : j + 1] * pivot_row
    return [lower, np.triu(upper)]


def jax_lu(a):
    return jnp.vectorize(jax_scipy.lu, signature="(m,n)->(m,m),(m,k),(k,n)")(a)


def permuted(multiply, permutation, lower, upper):
    return [multiply(permutation, lower), upper]


for shape in ((N, 4, 3), (3, 5)):
    linalg_row(
        "lu",
        shuffled(*shape),
        numpy=lu,
        torch=lambda a: permuted(torch.matmul, *torch.linalg.lu(a)),
        jax=lambda a: permuted(jnp.matmul, *jax_lu(a)),
        call=lambda tn, a: permuted(tn.matmul, *tn.lu(a)),
    )

everywhere(
    "solve",
    shuffled(N, 4, 4),
    data(N, 4),
    through=lambda linalg, a, b: linalg.solve(a, b[..., None])[..., 0],
)
everywhere("solve", shuffled(4, 4), data(N, 4, 2), through=lambda linalg, a, b: linalg.inv(a) @ b)
linalg_row(
    "solve_ex",
    shuffled(N, 3, 3),
    data(N, 3, 2),
    numpy=lambda a, b: with_info(np.linalg.solve(a, b)),
    torch=lambda a, b: list(torch.linalg.solve_ex(a, b)),
)
everywhere("inv", shuffled(N, 4, 4), through=lambda linalg, a: linalg.inv(a))
linalg_row(
    "inv_ex",
    shuffled(N, 4, 4),
    numpy=lambda a: with_info(np.linalg.inv(a)),
    torch=lambda a: list(torch.linalg.inv_ex(a)),
)
everywhere("det", shuffled(N, 4, 4), through=lambda linalg, a: linalg.det(a))
everywhere("slogdet", shuffled(N, 4, 4), through=lambda linalg, a: list(linalg.slogdet(a)))


def qr(linalg, a, complete):
    return list(linalg.qr(a, "complete" if complete else "reduced"))


everywhere("qr", matrices(N, 5, 3), False, through=qr)
everywhere("qr", matrices(2, 4), True, through=qr, jax=None)  # It has no gradient there.
everywhere("qr", matrices(N, 4, 2, differentiate=False), True, through=qr)

for shape in ((N, 5, 3), (2, 4)):
    linalg_row(
        "lstsq",
        matrices(*shape),
        data(*shape[:-1], 2),
        numpy=lambda a, b: [np.linalg.pinv(a) @ b, np.full(a.shape[:-2], min(a.shape[-2:]))],
        torch=lambda a, b: list(torch.linalg.lstsq(a, b, driver="gelsd")[::2]),
    )
everywhere("pinv", matrices(N, 5, 3), through=lambda linalg, a: linalg.pinv(a))


def eigh(linalg, a, _upper):
    values, vectors = linalg.eigh(a + adjoint(a))
    return [values, vectors * vectors[..., :1, :].conj()]


def our_eigh(tn, a, upper):
    values, vectors = our_hermitian("eigh")(tn, a, upper)
    return [values, tn.mul(vectors, tn.conj(tn.narrow(vectors, -2, 0, 1)))]


everywhere("eigh", matrices(N, 4, 4), False, through=eigh, call=our_eigh)
everywhere(
    "eigvalsh",
    matrices(N, 4, 4),
    True,
    through=lambda linalg, a, _upper: linalg.eigvalsh(a + adjoint(a)),
    call=our_hermitian("eigvalsh"),
)


def eig(linalg, a):
    values, vectors = linalg.eig(a)
    return (vectors * values[..., None, :]) @ adjoint(vectors) + 0j


def our_eig(tn, a):
    values, vectors = tn.eig(a)
    return tn.matmul(tn.mul(vectors, tn.unsqueeze(values, -2)), our_adjoint(tn, vectors))


everywhere("eig", shuffled(N, 4, 4), through=eig, jax=None, call=our_eig)
everywhere(
    "eigvals",
    shuffled(N, 4, 4),
    through=lambda linalg, a: abs(linalg.eigvals(a)).sum(-1),
    call=lambda tn, a: tn.sum(tn.abs(tn.eigvals(a)), [-1]),
)


def svd(linalg, a, _full):
    u, values, vh = linalg.svd(a, full_matrices=False)
    return [values, u * vh[..., None, :, 0], vh * u[..., 0, :, None]]


def our_svd(tn, a, full):
    u, values, vh = tn.svd(a, full)
    count = dims(tn, values)[-1]
    u, vh = tn.narrow(u, -1, 0, count), tn.narrow(vh, -2, 0, count)
    firsts = tn.transpose(tn.narrow(vh, -1, 0, 1)), tn.transpose(tn.narrow(u, -2, 0, 1))
    return [values, tn.mul(u, firsts[0]), tn.mul(vh, firsts[1])]


for arguments in ((matrices(N, 4, 3), False), (matrices(2, 5), True)):
    everywhere("svd", *arguments, through=svd, call=our_svd)
linalg_row(
    "svdvals",
    matrices(N, 3, 4),
    numpy=lambda a: np.linalg.svd(a, compute_uv=False),
    torch=lambda a: torch.linalg.svdvals(a),
)


def matrix_exp(a):
    values, vectors = np.linalg.eig(a)
    result = (vectors * np.exp(values)[..., None, :]) @ np.linalg.inv(vectors)
    return result if np.iscomplexobj(a) else result.real


linalg_row(
    "matrix_exp",
    shuffled(N, 3, 3),
    numpy=matrix_exp,
    torch=lambda a: torch.linalg.matrix_exp(a),
    jax=lambda a: jax_scipy.expm(a),
)

ORDERS = {
    **{"frobenius": "fro", "nuclear": "nuc", "one": 1, "two": 2, "infinity": np.inf},
    **{"minus_one": -1, "minus_two": -2, "minus_infinity": -np.inf},
}
for order, keepdims in (("frobenius", False), ("one", True), ("minus_two", False)):
    everywhere(
        "matrix_norm",
        matrices(N, 3, 4),
        order,
        keepdims,
        through=lambda linalg, a, order, keepdims: linalg.norm(
            a, ORDERS[order], (-2, -1), keepdims
        ),
    )
