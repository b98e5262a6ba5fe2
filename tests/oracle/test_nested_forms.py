"""Loops, branches, `vmap` and recomputation inside one another, beside JAX, to the second order."""

import itertools
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

from . import closures
from .peers import jax, jnp

pytestmark = pytest.mark.peers

# Each form turns a function from vectors to vectors into another.


def our_scan(tn, function, x):
    def body(state, factor):
        return [function(tn.mul(state, factor)), state]

    last, stacked = closures.scan(tn, body, [x], [tn.narrow(x, 0, 0, 2)], reverse=True)
    return tn.add(last, tn.select(stacked, 0, 0))


def their_scan(function, x):
    last, stacked = jax.lax.scan(lambda s, f: (function(s * f), s), x, x[:2], reverse=True)
    return last + stacked[0]


def our_vmap(tn, function, x):
    rows = tn.stack([x, tn.neg(x)], 0)
    return tn.prod(closures.vmap(tn, lambda row: tn.add(function(row), x), rows)[0], [0])


def their_vmap(function, x):
    return jax.vmap(lambda row: function(row) + x)(jnp.stack([x, -x])).prod(0)


def our_cond(tn, function, x):
    return closures.cond(tn, tn.gt(tn.select(x, 0, 0), tn.scalar(0)), function, tn.sin, x)[0]


def their_cond(function, x):
    return jax.lax.cond(x[0] > 0, function, jnp.sin, x)


FORMS = {
    "scan": (our_scan, their_scan),
    "vmap": (our_vmap, their_vmap),
    "cond": (our_cond, their_cond),
    "recompute": (
        lambda tn, function, x: closures.recompute(tn, function, x)[0],
        lambda function, x: jax.checkpoint(function)(x),
    ),
}
NESTINGS = [
    *itertools.product(FORMS, repeat=2),
    *itertools.permutations(FORMS, 3),
    ("vmap", "scan", "cond", "recompute", "scan"),
]


@pytest.mark.parametrize("nesting", NESTINGS, ids="-".join)
def test_values_and_two_derivatives_agree_with_jax(tn, nesting):
    jax.config.update("jax_enable_x64", True)
    point = [np.array([0.7, -0.4, 0.9]), np.random.default_rng(0).normal(size=(3, 3))]

    def their_loss(x, weight):
        function = lambda x: jnp.tanh(weight @ x)  # noqa: E731
        for name in reversed(nesting):
            function = partial(FORMS[name][1], function)
        return (function(x) ** 2).sum()

    x, weight = wrt = [tn.watch(tn.tensor(each, "f64")) for each in point]
    function = lambda x: tn.tanh(tn.matmul(weight, x))  # noqa: E731
    for name in reversed(nesting):
        function = partial(FORMS[name][0], tn, function)
    loss = tn.sum_all(tn.square(function(x)))
    found = [loss, *tn.gradients(loss, wrt), tn.hessian(loss, weight)]

    def expected(*point):
        gradients = jax.grad(their_loss, (0, 1))(*point)
        return [their_loss(*point), *gradients, jax.hessian(their_loss, 1)(*point)]

    for got, want in zip(tn.download_all(found), jax.jit(expected)(*point), strict=True):
        assert_allclose(got.values, want, 1e-9, 1e-12)
