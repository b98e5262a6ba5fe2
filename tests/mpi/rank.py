"""One rank of a job, as its tests see it."""

from functools import partial

import numpy as np

from tests.oracle.arrays import COMPLEX, array
from tests.oracle.session import Session

from .library import library


class Rank(Session):
    """A scope that also knows the companion's functions, and its place in the job."""

    def __init__(self, device):
        super().__init__(device)
        self.me, self.count = self.mpi_rank(), self.mpi_size()

    def __getattr__(self, name):
        if not name.startswith("mpi_"):
            return super().__getattr__(name)
        roles = [each["role"] for each in library().functions[name]["parameters"]]
        function = getattr(library(), name)
        return partial(function, self.scope) if "owner" in roles else function

    def draw(self, *shape, dtype="f32"):
        """Every rank's array, stacked, and this one's tensor. Their sums are exact."""
        random = np.random.default_rng(len(shape))
        values = random.integers(0, 2 if dtype == "bool" else 20, (self.count, *shape))
        values = values * (1 + 2j) if dtype in COMPLEX else values
        return array(values, dtype).values, self.tensor(values[self.me], dtype)

    def values(self, tensor):
        return self.download(tensor).values

    def variable_of(self, values):
        return self.variable(self.tensor(values), True)


def same(got, expected):
    np.testing.assert_array_equal(got, expected)
