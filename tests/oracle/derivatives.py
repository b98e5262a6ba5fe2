"""Taking the derivatives of a row."""

import numpy as np

from .arrays import COMPLEX, array, is_differentiable
from .table import BATCH


def noise_like(arrays, seed):
    random = np.random.default_rng(seed)

    def draw(x):
        values = random.uniform(-1, 1, x.shape)
        return values + 1j * random.uniform(-1, 1, x.shape) if x.dtype in COMPLEX else values

    return [array(draw(x), x.dtype) for x in arrays]


def inner(lefts, rights):
    """Takes a complex number as a pair of reals, which is PyTorch's convention for gradients."""
    return sum(np.vdot(a.widened(), b.widened()).real for a, b in zip(lefts, rights, strict=True))


class Function:
    """A row as a function from its differentiable inputs to its differentiable outputs."""

    def __init__(self, tn, row, dtype, batch=BATCH, shapes=None):
        self.tn, self.row, self.batch = tn, row, batch
        self.arrays = row.draw(dtype, batch, shapes)
        self.positions = row.differentiated(self.arrays)
        self.point = [self.arrays[position] for position in self.positions]

    def __call__(self, tensors):
        inputs = [self.tn.upload(x) for x in self.arrays]
        for position, tensor in zip(self.positions, tensors, strict=True):
            inputs[position] = tensor
        outputs = self.row.record(self.tn, inputs, self.batch)
        return [y for y in outputs if is_differentiable(self.tn.type_of(y))]


def watched(tn, arrays):
    return [tn.watch(tn.upload(x)) for x in arrays]


def cotangents_for(tn, function, point):
    return noise_like(tn.download_all(function(watched(tn, point))), seed=1)


def pull_back(tn, function, point, cotangents):
    inputs = watched(tn, point)
    gradients = tn.download_all(tn.vjp(function(inputs), [*map(tn.upload, cotangents)], inputs))
    assert [(g.dtype, g.shape) for g in gradients] == [(x.dtype, x.shape) for x in point]
    return gradients
