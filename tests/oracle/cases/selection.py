"""Selection by value, where the data decide the result's size."""

import numpy as np

from ..arrays import REAL
from ..peers import torch
from ..table import N, data, exactly, mask, row


def unique(x, axes, ascending):
    slices = np.moveaxis(x, axes[0], 0) if axes else x.reshape(-1)
    keys = [tuple(np.ravel(each).tolist()) for each in slices]
    found = sorted(set(keys)) if ascending else list(dict.fromkeys(keys))
    values = slices[[keys.index(key) for key in found]]
    inverse = np.array([found.index(key) for key in keys], np.int64)
    counts = np.bincount(inverse)
    if axes:
        return np.moveaxis(values, 0, axes[0]), inverse, counts
    return values, inverse.reshape(x.shape), counts


def torch_unique(x, axes, _):
    return torch.unique(x, True, True, True, *axes)


row("nonzero", data(2, N, 4, low=-1, high=1), numpy=np.argwhere)
row("nonzero", exactly([[0, np.nan], [-0.0, -np.inf]], "f32"), numpy=np.argwhere)
row(
    "masked_select",
    data(N, 1, 4),
    mask(2, 4),
    numpy=lambda x, chosen: np.extract(*np.broadcast_arrays(chosen, x)),
)

# Integers and halves repeat. PyTorch has no gradient, and always sorts.
for x, axes in (((N, 5), []), ((2, N, 2), [1])):
    few = data(*x, low=0, high=1, differentiate=False)
    row("unique", few, axes, True, numpy=unique, torch=torch_unique, types=REAL)
row("unique", data(N, 5), [], False, numpy=unique, torch=None, types=REAL)
