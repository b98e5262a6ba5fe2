"""Matrix products, dot_general and einsum."""

import numpy as np

from ..arrays import BOOL, INTEGERS
from ..peers import jnp, lax, torch
from ..table import N, data, row


def linear(x, weight, bias):
    return x @ weight.T if bias is None else x @ weight.T + bias


def integer_matmul(a, b, a_zero, b_zero):
    a, b = (x.astype(np.int32) - (0 if y is None else y) for x, y in [(a, a_zero), (b, b_zero)])
    return np.matmul(a, b).astype(np.int32)


def dot_general(a, b, a_inner, b_inner, a_batch, b_batch, conjugate_a=False, conjugate_b=False):
    a_labels = list(range(a.ndim))
    b_labels = list(range(a.ndim, a.ndim + b.ndim))
    for a_axis, b_axis in zip(a_inner + a_batch, b_inner + b_batch):
        b_labels[b_axis] = a_labels[a_axis]
    free = [label for label in a_labels + b_labels if (a_labels + b_labels).count(label) == 1]
    a, b = (x.conj().astype(x.dtype) if on else x for x, on in [(a, conjugate_a), (b, conjugate_b)])
    return np.einsum(a, a_labels, b, b_labels, [a_labels[axis] for axis in a_batch] + free)


def jax_dot_general(a, b, a_inner, b_inner, a_batch, b_batch, *_):
    return lax.dot_general(a, b, ((a_inner, b_inner), (a_batch, b_batch)))


def einsum(operands, equation):
    return np.einsum(equation, *operands)


for a, b in [
    ((N, 17), (17, 19)),
    ((5, N), (N, 7)),
    ((N,), (N,)),
    ((N, 6), (6,)),
    ((6,), (N, 6, 5)),
    ((N, 2, 6), (6, 5)),
    ((4, 6), (N, 6, 5)),
    ((N, 1, 4, 6), (2, 6, 5)),
]:
    row("matmul", data(*a), data(*b), numpy=np.matmul, jax=lambda a, b: jnp.matmul(a, b))

row("linear", data(N, 17), data(19, 17), data(19), numpy=linear)
row("linear", data(N, 2, 7), data(5, 7), None, numpy=linear)
row("linear", data(7), data(5, 7), data(5), numpy=linear)

for shapes in [
    ((N, 7), (7, 70), None, None),
    ((2, N, 8), (8, 5), (), (5,)),
    ((N, 5), (5, 3), (N, 1), (1, 3)),
    ((N, 2, 5), (N, 5, 3), (), ()),
    ((5,), (5,), None, ()),
]:
    operands = [None if shape is None else data(*shape, low=-128, high=127) for shape in shapes]
    row("integer_matmul", *operands, numpy=integer_matmul, torch=None, types=("i8", "u8"))

for a, b, *axes in [
    ((N, 5), (7, 5), [1], [1], [], []),
    ((4, N, 2, 5), (5, 6, N, 4), [3, 0], [0, 3], [1], [2]),
    ((2, N, 3), (N, 2, 4), [], [], [1, 0], [0, 1]),
    ((N,), (4,), [], [], [], []),
    ((), (), [], [], [], []),
    ((N, 5), (5, 4), [1], [0], [], [], True, False),
    ((N, 5), (5, 4), [1], [0], [], [], False, True),
    ((N, 5), (5, 4), [1], [0], [], [], True, True),
]:
    row(
        "dot_general", data(*a), data(*b), *axes, numpy=dot_general, torch=None, jax=jax_dot_general
    )

for equation, *shapes in [
    ("bij,bjk->bik", (N, 4, 5), (N, 5, 6)),
    ("ij, jk", (N, 5), (5, 6)),
    ("ji", (N, 4)),
    ("ii", (N, N)),
    ("bii->ib", (N, 4, 4)),
    ("i,j->ji", (N,), (4,)),
    ("ij,ij,j->i", (N, 5), (N, 5), (5,)),
    ("ab,bc,cd,de->ae", (N, 2), (2, 6), (6, 3), (3, 4)),
    ("...ij,...jk->...ik", (N, 1, 2, 3), (4, 3, 5)),
    ("i...,i", (5, N, 2), (5,)),
    ("ijk,l->i", (N, 2, 3), (4,)),
    (",i->i", (), (N,)),
    ("ij,jk->ik", (N, 1), (4, 5)),
]:
    row(
        "einsum",
        [data(*shape) for shape in shapes],
        equation,
        numpy=einsum,
        torch=lambda operands, equation: torch.einsum(equation, *operands),
        unlike_torch=BOOL + INTEGERS,
    )
