"""Random blocks of every format, and GGUF files of them, as the `gguf` package makes them."""

from dataclasses import dataclass

import gguf
import numpy as np
import pytest

# Where each format keeps its f16 units in a block.
HALVES_AT = {
    **{"Q8_0": [0], "Q4_0": [0], "Q4_1": [0, 2], "Q5_0": [0], "Q5_1": [0, 2]},
    **{"Q2_K": [80, 82], "Q3_K": [108], "Q4_K": [0, 2], "Q5_K": [0, 2], "Q6_K": [208]},
    **{"IQ4_NL": [0], "IQ4_XS": [0], "MXFP4": []},
}
every_format = pytest.mark.parametrize("name", HALVES_AT)


@dataclass
class Blocks:
    name: str
    data: np.ndarray  # Of bytes, with a row for each of the tensor's.

    @property
    def kind(self):
        return gguf.GGMLQuantizationType[self.name]

    @property
    def values(self):
        return gguf.dequantize(self.data, self.kind)


def random_blocks(name, *shape):
    """Every bit is random, but for scales, which are finite and of one order."""
    random = np.random.default_rng([*name.encode(), *shape])
    size, width = gguf.GGML_QUANT_SIZES[gguf.GGMLQuantizationType[name]]
    data = random.integers(0, 256, (np.prod(shape) // size, width), np.uint8)
    for at in HALVES_AT[name]:
        data[:, at : at + 2] = random.normal(0, 0.01, (len(data), 1)).astype("<f2").view(np.uint8)
    if name == "MXFP4":
        data[:, 0] = random.integers(120, 126, len(data))
    return Blocks(name, data.reshape(*shape[:-1], shape[-1] // size * width))


def write(path, tensors, describe=lambda writer: None, **settings):
    writer = gguf.GGUFWriter(path, "test", **settings)
    describe(writer)
    for name, x in tensors.items():
        if isinstance(x, Blocks):
            writer.add_tensor(name, x.data, raw_dtype=x.kind)
        else:
            writer.add_tensor(name, x)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def loaded(tn, folder, blocks):
    return tn.store_get(tn.store_load(str(write(folder / "one.gguf", {"w": blocks}))), "w")


def format_of(tn, name):
    return getattr(tn, f"BLOCK_FORMAT_{name}")


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


def rounded(x):
    """As docs/products.md defines a product's other operand."""
    parts = x.reshape(-1, 32)
    peaks = np.abs(parts).max(-1, keepdims=True).clip(2.0**-100)
    return (np.rint(parts * (127 / peaks)) * (peaks / 127).astype(float)).reshape(x.shape)


def assert_close(tn, found, expected):
    values = tn.download(found).values
    assert values.shape == expected.shape
    np.testing.assert_allclose(
        values, expected, rtol=0, atol=4e-6 * np.abs(expected).max(initial=0)
    )
