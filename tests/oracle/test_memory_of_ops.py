"""Ops and their gradients need about the memory of their operands and results."""

import numpy as np
import pytest

from .footprint import MIB, fresh_device, normal, whole

pytestmark = pytest.mark.only_on("cpu")


@pytest.fixture
def tn():
    with fresh_device() as session:
        session.set("threads", 1)
        yield session


def gradient_of(tn, values, function):
    x = tn.new_variable(values, trainable=True)
    return tn.read(tn.gradients(tn.sum_all(function(x)), [x])[0])


def test_the_gradient_of_a_matrix_times_a_batch(tn):
    x = whole(256, 256, 1)
    found = gradient_of(tn, whole(256, 256), lambda w: tn.matmul(w, tn.given(x)))
    assert np.array_equal(found, np.tile(x.sum(0).T, (256, 1)))
    assert tn.stat("peak_bytes") < 3 * MIB


def test_the_gradient_of_a_batch_times_a_batch_of_one(tn):
    x = whole(250, 2, 256)
    found = gradient_of(tn, whole(1, 256, 256), lambda w: tn.matmul(tn.given(x), w))
    assert np.array_equal(found[0], np.tile(x.sum((0, 1))[:, None], (1, 256)))
    assert tn.stat("peak_bytes") < 4 * MIB


def test_the_gradient_of_a_product_that_shares_one_of_two_batch_axes(tn):
    x = whole(100, 3, 2, 128)
    found = gradient_of(tn, whole(3, 128, 128), lambda w: tn.matmul(tn.given(x), w))
    assert np.array_equal(found, np.tile(x.sum((0, 2))[:, :, None], (1, 1, 128)))
    assert tn.stat("peak_bytes") < 3 * MIB


def test_the_gradient_of_taking_from_a_shared_row(tn):
    indices = np.random.default_rng(0).integers(0, 20_000, (500, 2))
    found = gradient_of(
        tn, whole(1, 20_000), lambda x: tn.take_along_axis(x, tn.given(indices, "i64"), 1)
    )
    assert np.array_equal(found[0], np.bincount(indices.ravel(), minlength=20_000))
    assert tn.stat("peak_bytes") < MIB


@pytest.mark.parametrize("is_masked", [False, True])
def test_the_gradient_of_attention_to_shared_keys(tn, is_masked):
    query, key = normal(100, 4, 1, 32), normal(1, 2, 512, 32, seed=1)
    allowed = normal(100, 1, 1, 512, seed=2) > (0 if is_masked else -np.inf)
    mask = tn.given(allowed, "bool") if is_masked else None
    found = gradient_of(tn, key, lambda v: tn.attention(tn.given(query), tn.given(key), v, mask))
    weights = np.exp(query @ key.repeat(2, 1).swapaxes(2, 3) / np.sqrt(32)) * allowed
    weights /= weights.sum(-1, keepdims=True)
    expected = weights.reshape(100, 2, 2, 512).sum((0, 2))
    assert np.allclose(found[0], expected[:, :, None], rtol=1e-4)
    assert tn.stat("peak_bytes") < 4 * MIB


NARROW = {"u8": np.uint8, "i8": np.int8, "i16": np.int16, "u32": np.uint32, "bool": np.bool_}


def narrow_values(dtype):
    values = np.random.default_rng(0).integers(-100, 100, (1001, 2003))
    return values > 98 if dtype == "bool" else values.astype(NARROW[dtype])


@pytest.mark.parametrize("dtype", NARROW)
def test_argmax_and_argmin_widen_no_whole_copy(tn, dtype):
    values = narrow_values(dtype)
    x = tn.given(values, dtype)
    for axis in (0, 1):
        assert np.array_equal(tn.read(tn.argmax(x, axis)), values.argmax(axis))
        assert np.array_equal(tn.read(tn.argmin(x, axis)), values.argmin(axis))
    assert tn.stat("peak_bytes") < 1.1 * values.nbytes


def test_argmax_of_halves_finds_the_first_nan_and_ties_the_zeros(tn):
    values = normal(300, 2000).astype(np.float16)
    values[0, [5, 1500]] = np.nan
    values[1] = -0.0
    values[1, 7] = 0.0
    values[2, 1999] = np.inf
    x = tn.given(values, "f16")
    for axis in (0, 1):
        assert np.array_equal(tn.read(tn.argmax(x, axis)), values.argmax(axis))
        assert np.array_equal(tn.read(tn.argmin(x, axis)), values.argmin(axis))
    assert tn.stat("peak_bytes") < 1.1 * values.nbytes


@pytest.mark.parametrize("dtype", NARROW)
def test_index_add_widens_no_whole_copy(tn, dtype):
    values = narrow_values(dtype)
    rows = np.array([3, 3, 1000])
    added = tn.index_add(
        tn.given(values, dtype), tn.given(rows, "i64"), tn.given(values[:3], dtype), 0
    )
    expected = values.copy()
    np.add.at(expected, rows, values[:3])
    assert np.array_equal(tn.read(added), expected)
    assert tn.stat("peak_bytes") < 2.1 * values.nbytes


@pytest.mark.parametrize("dtype", ["u8", "i16"])
@pytest.mark.parametrize("other", ["same", "f32"])
def test_products_widen_no_whole_copy(tn, dtype, other):
    values = narrow_values(dtype) % 16
    x = tn.given(values, dtype)
    numpy, name = (np.float32, "f32") if other == "f32" else (NARROW[dtype], dtype)
    for count in (1, 3):
        right = np.abs(whole(2003, count)).astype(numpy)
        left = np.abs(whole(count, 1001)).astype(numpy)
        assert np.array_equal(tn.read(tn.matmul(x, tn.given(right, name))), values @ right)
        assert np.array_equal(tn.read(tn.matmul(tn.given(left, name), x)), left @ values)
    assert tn.stat("peak_bytes") < 1.5 * values.nbytes


@pytest.mark.parametrize("shape", [(2_000_003,), (70_001, 29), (301, 7001)])
def test_a_draw_of_bools_holds_no_whole_words(tn, shape):
    def draw():
        return tn.read(tn.random_bernoulli(tn.random_key(1), tn.scalar(0.25), shape))

    fused = draw()
    assert tn.stat("peak_bytes") < 1.1 * fused.nbytes
    tn.set("fusion", 0)
    assert np.array_equal(fused, draw())
