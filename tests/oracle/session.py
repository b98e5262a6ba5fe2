"""Tenon through its C ABI, with NumPy arrays going in and out. $TENON_LIBRARY names the library,
and $TENON_DEVICE the device."""

import json
import os
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import numpy as np

from examples.python.tenon import Library, TenonError

from .arrays import ALL, NUMPY, Array, array

ROOT = Path(__file__).parents[2]
DEVICE = os.environ.get("TENON_DEVICE", "cpu")
DESCRIPTION = ROOT / "bindings/tenon.json"
FUNCTIONS = {each["name"]: each for each in json.loads(DESCRIPTION.read_text())["functions"]}


@cache
def library():
    return Library(os.environ.get("TENON_LIBRARY", ROOT / "build/libtenon.so"), DESCRIPTION)


@contextmanager
def open_device(name=DEVICE):
    device = library().device_open(name)
    yield device
    library().release(device)


class Session:
    """A scope. The ABI's functions and constants are its attributes, and it owns their results.
    Leaving it releases them, and puts back the options that it set."""

    def __init__(self, device):
        self.device = device
        self.scope = library().scope_open(device)
        self._options = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for option, value in self._options.items():
            library().set_option(self.device, option, value)
        library().release(self.scope)

    def __getattr__(self, name):
        found = getattr(library(), name)
        parameters = FUNCTIONS[name]["parameters"] if name in FUNCTIONS else []
        has_owner = parameters and parameters[0]["role"] == "owner"
        return partial(found, self.scope) if has_owner else found

    def set(self, option, value):
        before = self.get_option(self.device, option)
        self.set_option(self.device, option, value)
        self._options.setdefault(option, before)

    def try_simd(self, level):
        try:
            self.set("simd", getattr(self, f"SIMD_{level.upper()}"))
        except TenonError as error:
            if error.code != self.UNSUPPORTED:
                raise
            return False
        return True

    def type_of(self, tensor):
        return ALL[self.dtype_of(tensor)]

    def upload(self, x):
        flat = x.values.reshape(-1)
        if x.dtype == "bf16":
            flat = flat.view(np.uint16)[1::2]
        return self.from_host(x.dtype, x.shape, flat.tobytes())

    def tensor(self, values, dtype="f32"):
        return self.upload(array(values, dtype))

    def upload_strided(self, x):
        """The same values, as a view that is offset, stepped, reversed and transposed."""
        stored = np.flip(x.values).T
        padded = self.upload(Array(np.stack([np.ones_like(stored), stored], axis=-1), x.dtype))
        axes = list(range(len(x.shape)))
        return self.permute(self.reverse(self.select(padded, -1, 1), axes), axes[::-1])

    def download(self, tensor):
        dtype, shape = self.type_of(tensor), self.sizes(tensor)
        host_type = np.dtype(np.uint16) if dtype == "bf16" else NUMPY[dtype]
        data = bytearray(int(np.prod(shape)) * host_type.itemsize)
        self.to_host(tensor, dtype, data)
        flat = np.frombuffer(data, host_type)
        if dtype == "bf16":
            flat = (flat.astype(np.uint32) << 16).view(np.float32)
        return Array(flat.reshape(shape), dtype)

    def download_all(self, tensors):
        self.eval(tensors)
        return [self.download(tensor) for tensor in tensors]
