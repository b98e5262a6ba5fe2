"""Every row's values, types and gradients against PyTorch, and against JAX where it names that."""

import numpy as np
import pytest

from .arrays import ALL, HALVES, array, assert_close, is_differentiable
from .derivatives import Function, cotangents_for, pull_back
from .peers import from_torch, functional, jax, jnp, to_torch, torch

pytestmark = pytest.mark.peers

# The two sides round in different places, and a gradient takes more roundings than a value.
PEER_SLACK = 4
GRADIENT_SLACK = 32


def torch_function(row):
    if callable(row.torch):
        return row.torch
    name = row.torch or row.op
    return getattr(functional, name, None) or getattr(torch, name)


@pytest.mark.rows(where=lambda row: row.torch is not None)
def test_values_and_types_agree_with_pytorch(tn, row):
    for dtype in row.tried(*ALL):
        arrays = row.draw(dtype)
        try:
            expected = row.apply(torch_function(row), map(to_torch, arrays))
        except (RuntimeError, TypeError):
            # PyTorch lacks many ops in many types, but never in the row's main one.
            if dtype in row.tried("f64"):
                raise
            continue
        if dtype in row.unlike_torch:
            continue
        results = tn.download_all(row.record(tn, map(tn.upload, arrays)))
        for got, want in zip(results, map(from_torch, expected), strict=True):
            if dtype in HALVES and got.dtype in HALVES:
                # Some of PyTorch's ops round to a half at each step, so only the type can agree.
                assert (got.dtype, got.shape) == (want.dtype, want.shape)
            else:
                assert_close(got, want, dtype, PEER_SLACK * row.slack, row.elementwise)


@pytest.mark.rows(where=lambda row: row.torch is not None and row.has_gradient)
def test_gradients_agree_with_pytorch(tn, row):
    for dtype in row.tried("f32", "f64", "complex128"):
        function = Function(tn, row, dtype)
        inputs = [to_torch(x) for x in function.arrays]
        wrt = [inputs[position].requires_grad_() for position in function.positions]
        cotangents = cotangents_for(tn, function, function.point)
        try:
            outputs = row.apply(torch_function(row), inputs)
        except (RuntimeError, TypeError):
            if dtype == "complex128":
                continue
            raise
        floats = [y for y in outputs if is_differentiable(from_torch(y).dtype)]
        expected = [torch.zeros_like(x) for x in wrt]
        if any(y.requires_grad for y in floats):
            seeds = [to_torch(x) for x in cotangents]
            expected = torch.autograd.grad(floats, wrt, seeds, materialize_grads=True)
        for got, want in zip(pull_back(tn, function, function.point, cotangents), expected):
            assert_close(got, from_torch(want), dtype, GRADIENT_SLACK * row.slack)


@pytest.mark.rows(where=lambda row: row.jax)
def test_values_and_gradients_agree_with_jax(tn, row):
    jax.config.update("jax_enable_x64", True)
    (dtype,) = row.tried("f64")
    function = Function(tn, row, dtype)

    def in_jax(*point):
        inputs = [jnp.asarray(x.values) for x in function.arrays]
        for position, value in zip(function.positions, point):
            inputs[position] = value
        return row.apply(row.jax, inputs)

    point = [jnp.asarray(x.values) for x in function.point]
    results = tn.download_all(row.record(tn, map(tn.upload, function.arrays)))
    for got, want in zip(results, in_jax(*point), strict=True):
        assert_close(got, array(np.asarray(want)), "value", PEER_SLACK * row.slack)
    if row.has_gradient:
        cotangents = cotangents_for(tn, function, function.point)
        # JAX's complex cotangents are the conjugates of PyTorch's.
        expected = jax.vjp(in_jax, *point)[1]([jnp.conj(x.values) for x in cotangents])
        for got, want in zip(pull_back(tn, function, function.point, cotangents), expected):
            assert_close(got, array(np.asarray(want)), "gradient", GRADIENT_SLACK * row.slack)
