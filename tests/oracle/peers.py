"""PyTorch and JAX, imported on first use so that the other modes run without them."""

import importlib

import numpy as np

from .arrays import ALL, NUMPY, array


class Lazy:
    def __init__(self, module):
        self._module = module

    def __getattr__(self, name):
        return getattr(importlib.import_module(self._module), name)


torch = Lazy("torch")
functional = Lazy("torch.nn.functional")
jax = Lazy("jax")
jnp = Lazy("jax.numpy")
lax = Lazy("jax.lax")

TORCH_NAMES = ["bfloat16" if dtype == "bf16" else NUMPY[dtype].name for dtype in ALL]


def torch_type(dtype):
    return getattr(torch, TORCH_NAMES[ALL.index(dtype)])


def to_torch(x):
    return torch.from_numpy(np.array(x.values)).to(torch_type(x.dtype))


def from_torch(tensor):
    dtype = ALL[TORCH_NAMES.index(str(tensor.dtype).removeprefix("torch."))]
    return array((tensor.float() if dtype == "bf16" else tensor).numpy(force=True), dtype)
