"""What the tests of memory share: a device of their own, and its counters."""

from contextlib import contextmanager

import numpy as np

from .session import Session, open_device

KIB = 1 << 10
MIB = 1 << 20


class Measured(Session):
    def stat(self, name):
        return self.get_stat(self.device, name)

    def held(self):
        """What the device keeps, but for plans."""
        return sum(map(self.stat, ("live_bytes", "pool_bytes", "packed_bytes")))

    def inner(self):
        return Measured(self.device)

    def given(self, values, dtype="f32"):
        """From an array that has that type already."""
        return self.from_host(dtype, values.shape, values.tobytes())

    def read(self, tensor):
        return self.download(tensor).values

    def new_variable(self, values, trainable=False):
        with self.inner() as inner:
            return self.variable(inner.given(values), trainable)


@contextmanager
def fresh_device():
    with open_device() as device, Measured(device) as session:
        yield session


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def whole(*shape, seed=0):
    """Small integers, whose sums are exact in any order."""
    return np.random.default_rng(seed).integers(-3, 4, shape).astype(np.float32)
