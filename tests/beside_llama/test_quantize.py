"""`tn_quantize` loses no more of SmolLM2's weights than llama.cpp's quantiser does."""

import ctypes
import os
from pathlib import Path

import gguf
import gguf_conversion
import llama_cpp
import numpy as np
import pytest

CHOSEN = ("embed_tokens", "layers.0.", "layers.29.")
MOST_ELEMENTS = 1 << 19


@pytest.fixture(scope="module")
def matrices():
    """Rows of 576 are regrouped, since a K format needs a multiple of 256."""
    weights = gguf_conversion.read_weights(Path(os.environ["SMOLLM"], "model.safetensors"))
    return {
        name: values.ravel()[:MOST_ELEMENTS].reshape(-1, 256).copy()
        for name, values in weights
        if values.ndim == 2 and any(part in name for part in CHOSEN)
    }


def through_llama(matrix, format):
    kind = gguf.GGMLQuantizationType[format]
    blocks = np.empty(gguf.quant_shape_to_byte_shape(matrix.shape, kind), np.uint8)
    ggml = ctypes.CDLL(str(Path(llama_cpp.__file__).parent / "lib/libggml-base.so"))
    sizes = map(ctypes.c_int64, (0, *matrix.shape))
    ggml.ggml_quantize_chunk(kind.value, matrix.ctypes, blocks.ctypes, *sizes, None)
    return gguf.dequantize(blocks, kind)


@pytest.mark.parametrize("format", ["Q8_0", "Q4_0", "Q5_0", "Q4_K", "Q5_K", "Q6_K"])
def test_no_matrix_has_a_larger_error_than_llama_cpps(tn, cpu, matrices, format):
    ratios = {}
    for name, matrix in matrices.items():
        ours = np.empty_like(matrix)
        plain = tn.from_host(cpu, tn.F32, matrix.shape, matrix)
        tn.to_host(tn.quantize(cpu, plain, format.lower()), tn.F32, ours)
        theirs = through_llama(matrix, format)
        assert np.linalg.norm(theirs - matrix) < 0.15 * np.linalg.norm(matrix)
        ratios[name] = np.linalg.norm(ours - matrix) / np.linalg.norm(theirs - matrix)
    print(
        f"{format}: {min(ratios.values()):.3f} to {max(ratios.values()):.3f} of llama.cpp's error"
    )
    assert len(ratios) == 15 and max(ratios.values()) <= 1, ratios
