"""What blocks mean, and how `quantize` chooses them."""

import gguf
import numpy as np
import pytest

from examples.python.tenon import TenonError
from tests.oracle.session import Session, open_device

from .samples import HALVES_AT, every_format, format_of, loaded, normal, random_blocks

MADE = ["Q8_0", "Q4_0", "Q5_0", "Q4_K", "Q5_K", "Q6_K"]
made_formats = pytest.mark.parametrize("name", MADE)


def error_of(found, wanted):
    return np.sqrt(np.mean(np.square(found - wanted, dtype=float)))


def quantized_values(tn, x, name):
    return tn.download(tn.quantize(tn.tensor(x), format_of(tn, name))).values


@every_format
@pytest.mark.parametrize("shape", [(512,), (37, 512), (3, 11, 256)], ids=str)
def test_a_format_has_the_values_that_gguf_gives(tn, tmp_path, name, shape):
    blocks = random_blocks(name, *shape)
    x = loaded(tn, tmp_path, blocks)
    assert (tn.block_format_of(x), tn.type_of(x)) == (format_of(tn, name), "f32")
    assert tn.device_bytes(x) == blocks.data.size
    assert np.array_equal(tn.download(tn.dequantize(x)).values, blocks.values)
    assert np.array_equal(tn.download(x).values, blocks.values)
    assert tn.block_format_of(x) == format_of(tn, name)
    assert tn.block_format_of(tn.dequantize(x)) == tn.BLOCK_FORMAT_NONE


@pytest.mark.large
def test_every_finite_scale_is_read(tn, tmp_path):
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)]
    blocks = random_blocks("Q4_0", len(halves), 32)
    blocks.data[:, :2] = halves[:, None].view(np.uint8)
    assert np.array_equal(tn.download(loaded(tn, tmp_path, blocks)).values, blocks.values)
    blocks = random_blocks("MXFP4", 250, 32)
    blocks.data[:, 0] = np.arange(250)
    assert np.array_equal(tn.download(loaded(tn, tmp_path, blocks)).values, blocks.values)


def test_any_other_op_sees_the_values(tn, tmp_path):
    blocks = random_blocks("Q5_K", 5, 256)
    x = loaded(tn, tmp_path, blocks)
    assert np.array_equal(tn.download(tn.add(x, x)).values, 2 * blocks.values)
    assert np.array_equal(tn.download(tn.select(x, 1, 7)).values, blocks.values[:, 7])
    assert np.array_equal(tn.download(tn.transpose(x, 0, 1)).values, blocks.values.T)
    variable = tn.variable(x, True)
    assert np.array_equal(tn.download(variable).values, blocks.values)
    tn.assign(variable, tn.zeros([5, 256], "f32"))
    tn.assign(variable, x)
    assert np.array_equal(tn.download(variable).values, blocks.values)
    tn.eval([x])
    assert tn.block_format_of(x) == tn.BLOCK_FORMAT_Q5_K


def test_a_copy_on_another_device_keeps_its_blocks(tn, tmp_path):
    blocks = random_blocks("Q6_K", 5, 256)
    with open_device("cpu") as device, Session(device) as other:
        copy = other.copy_to(loaded(tn, tmp_path, blocks))
        assert other.block_format_of(copy) == tn.BLOCK_FORMAT_Q6_K
        assert np.array_equal(other.download(copy).values, blocks.values)


@pytest.mark.parametrize("name", ["Q8_0", "Q4_0", "Q5_0"])
@pytest.mark.parametrize("power", [1, 3])
def test_quantizing_errs_no_more_than_gguf_does(tn, name, power):
    x, kind = normal(40, 512) ** power, gguf.GGMLQuantizationType[name]
    theirs = gguf.dequantize(gguf.quantize(x, kind), kind)
    assert error_of(quantized_values(tn, x, name), x) <= error_of(theirs, x)


# Rounding to steps of 1 errs by 1 / sqrt(12), and 32 normal draws span 4.14 on average.
@pytest.mark.parametrize(("name", "bits"), [("Q4_K", 4), ("Q5_K", 5), ("Q6_K", 6)])
def test_a_k_format_errs_less_than_even_steps_between_the_extremes(tn, name, bits):
    x = normal(40, 512)
    assert error_of(quantized_values(tn, x, name), x) < 4.14 / (2**bits - 1) / np.sqrt(12)


@made_formats
def test_zeros_constants_and_small_weights_survive(tn, name):
    x = np.stack([np.zeros(256), np.full(256, 3), np.full(256, -3), 1e-3 * normal(256)])
    found = quantized_values(tn, x, name)
    assert not found[0].any()
    np.testing.assert_allclose(found[1:3], x[1:3], rtol=1e-3)
    assert error_of(found[3], x[3]) < 1e-4


@pytest.mark.only_on("cpu")
def test_the_blocks_do_not_depend_on_threads_or_the_type(tn):
    x = normal(700, 512).astype(np.float16)
    tn.set("threads", 1)
    alone = quantized_values(tn, x, "Q4_K")
    tn.set("threads", 3)
    halves = tn.quantize(tn.tensor(x, "f16"), tn.BLOCK_FORMAT_Q4_K)
    assert np.array_equal(tn.download(halves).values, alone)


def test_a_tensor_with_no_elements_is_quantized(tn):
    for shape in [(0, 32), (3, 0)]:
        assert quantized_values(tn, np.zeros(shape), "Q8_0").shape == shape


@pytest.mark.parametrize(
    ("x", "dtype", "name", "cause"),
    [
        (np.ones((2, 40)), "f32", "Q8_0", "multiple of 32"),
        (np.ones((2, 64)), "f32", "Q4_K", "multiple of 256"),
        (np.ones(()), "f32", "Q8_0", "multiple of 32"),
        (np.ones(32), "i32", "Q8_0", "i32"),
        (np.ones(32), "f32", "NONE", "Q8_0"),
        (np.full(32, np.nan), "f32", "Q8_0", "NaN"),
        (np.full(32, 1e30), "f32", "Q4_0", "too large"),
        *((np.ones(256), "f32", name, name) for name in HALVES_AT if name not in MADE),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_be_quantized_is_refused(tn, x, dtype, name, cause):
    with pytest.raises(TenonError, match=f"^quantize: .*{cause}"):
        tn.quantize(tn.tensor(x, dtype), format_of(tn, name))
