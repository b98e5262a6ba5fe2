"""Compares a device with the CPU, which the table holds to NumPy."""

import numpy as np

from .arrays import COMPLEX, array, assert_close, assert_same_bits
from .session import Session, open_device
from .table import as_list


def normal(*shape, dtype="f32", seed=0):
    random = np.random.default_rng([seed, *shape])
    values = random.normal(size=shape)
    return array(values + 1j * random.normal(size=shape) if dtype in COMPLEX else values, dtype)


def whole(*shape, dtype="f32", below=8, seed=0):
    """Small whole numbers, which add up exactly in any order, and tie often."""
    return array(np.random.default_rng([seed, *shape]).integers(0, below, shape), dtype)


def misaligned(tn, x):
    """The same values, one element past the start of their buffer."""
    flat = tn.reshape(x, [-1])
    longer = tn.concatenate([tn.narrow(flat, 0, 0, 1), flat])
    return tn.reshape(tn.narrow(longer, 0, 1, tn.sizes(flat)[0]), tn.sizes(x))


def with_gradient(function):
    """`function` of one tensor, followed by the gradient of half its result's squares."""

    def both(tn, x):
        x = tn.watch(x)
        y = function(tn, x)
        return [y, *tn.vjp([y], [y], [x])]

    return both


def results_beside_cpu(tn, function, arrays):
    def results(session):
        return session.download_all(as_list(function(session, *map(session.upload, arrays))))

    with open_device("cpu") as device, Session(device) as cpu:
        return enumerate(zip(results(tn), results(cpu), strict=True))


def assert_same_as_cpu(tn, function, *arrays):
    """Calls function(session, *tensors) on both."""
    for index, (got, want) in results_beside_cpu(tn, function, arrays):
        assert_same_bits(got, want, f"result {index}")


def assert_close_to_cpu(tn, function, *arrays, elementwise=False):
    for index, (got, want) in results_beside_cpu(tn, function, arrays):
        assert_close(got, want, f"result {index}", elementwise=elementwise)
