"""Products and lookups that read blocks."""

import numpy as np
import pytest

from examples.python.tenon import TenonError
from tests.oracle.closures import recompute, scan, vmap
from tests.oracle.session import Session, open_device

from .samples import assert_close, every_format, loaded, normal, random_blocks, rounded

LEVELS = ["portable", "neon", "avx2", "avx512"]


@pytest.fixture
def weight(tn, tmp_path):
    """A matrix of 37 by 256, and its values."""
    blocks = random_blocks("Q4_K", 37, 256)
    return loaded(tn, tmp_path, blocks), blocks.values.astype(float)


@every_format
@pytest.mark.parametrize("rows", [1, 3, 20])
def test_a_product_is_that_of_the_rounded_rows(tn, tmp_path, name, rows):
    blocks, x = random_blocks(name, 70, 768), normal(rows, 768)
    found = tn.linear(tn.tensor(x), loaded(tn, tmp_path, blocks), 0)
    assert_close(tn, found, rounded(x) @ blocks.values.T)


@pytest.mark.large
@every_format
def test_each_level_multiplies_many_rows_and_long_ones(tn, tmp_path, name):
    blocks, x = random_blocks(name, 100, 2304), normal(205, 2304)
    w, expected = loaded(tn, tmp_path, blocks), rounded(x) @ blocks.values.T
    for _ in filter(tn.try_simd, LEVELS):
        for rows in (1, 8, 205):
            assert_close(tn, tn.linear(tn.tensor(x[:rows]), w, 0), expected[:rows])


@pytest.mark.large
@pytest.mark.parametrize("name", ["Q8_0", "Q4_K", "Q6_K"])
def test_a_row_has_the_same_bits_in_any_batch_and_on_any_threads(tn, tmp_path, name):
    w, x = loaded(tn, tmp_path, random_blocks(name, 300, 1024)), normal(200, 1024)
    whole = tn.download(tn.linear(tn.tensor(x), w, 0)).values
    for threads, rows in [(1, 200), (3, 1), (3, 2), (1, 7), (3, 50)]:
        tn.set("threads", threads)
        assert np.array_equal(
            tn.download(tn.linear(tn.tensor(x[:rows]), w, 0)).values, whole[:rows]
        )


def test_each_way_to_write_the_product_reads_the_blocks(tn, weight):
    (w, values), x = weight, normal(2, 3, 256)
    expected = rounded(x) @ values.T
    assert_close(tn, tn.matmul(tn.tensor(x), tn.transpose(w, 0, 1)), expected)
    assert_close(tn, tn.matmul(w, tn.tensor(x.swapaxes(1, 2))), expected.swapaxes(1, 2))
    assert_close(tn, tn.matmul(w, tn.tensor(x[0, 0])), expected[0, 0])
    assert_close(tn, tn.linear(tn.tensor(x[0, 0]), w, 0), expected[0, 0])
    assert_close(tn, tn.linear(tn.tensor(x[:0]), w, 0), expected[:0])
    halves = x.astype(np.float16)
    assert_close(
        tn, tn.linear(tn.tensor(halves, "f16"), w, 0), rounded(halves.astype("f4")) @ values.T
    )


def test_nothing_is_rounded_across_the_blocks_or_after_dequantizing(tn, weight):
    (w, values), x, y = weight, normal(3, 256), normal(3, 37)
    assert_close(tn, tn.matmul(tn.tensor(y), w), y @ values)
    assert_close(tn, tn.linear(tn.tensor(x), tn.dequantize(w), 0), x @ values.T)


@pytest.mark.only_on("cpu")
def test_a_product_and_its_epilogue_are_one_launch(tn, weight):
    (w, values), x, bias = weight, normal(2, 256), normal(37)
    found = tn.relu(tn.linear(tn.tensor(x), w, tn.tensor(bias)))
    before = tn.get_stat(tn.device, "kernel_launches")
    tn.eval([found])
    assert tn.get_stat(tn.device, "kernel_launches") - before == 1
    assert_close(tn, found, np.maximum(rounded(x) @ values.T + bias, 0))


def test_the_unfused_product_rounds_alike(tn, weight):
    (w, values), x = weight, normal(3, 256)
    tn.set("fusion", 0)
    assert_close(tn, tn.linear(tn.tensor(x), w, 0), rounded(x) @ values.T)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_row_that_is_not_finite_spoils_only_itself(tn, weight, bad):
    x = normal(3, 256)
    x[1, 40], x[2] = bad, 0
    found = tn.download(tn.linear(tn.tensor(x), weight[0], 0)).values
    assert np.isfinite(found[0]).all()
    assert not np.isfinite(found[1]).any()
    assert not found[2].any()


@every_format
def test_a_lookup_gives_rows(tn, tmp_path, name):
    blocks, ids = random_blocks(name, 70, 256), np.array([[69, 0], [33, 33]])
    found = tn.index_select(loaded(tn, tmp_path, blocks), tn.tensor(ids, "i32"), 0)
    assert np.array_equal(tn.download(found).values, blocks.values[ids])


def test_a_bad_index_and_a_bad_size_are_refused(tn, weight):
    with pytest.raises(TenonError, match="37"):
        tn.download(tn.index_select(weight[0], tn.tensor([37], "i64"), 0))
    with pytest.raises(TenonError, match="255"):
        tn.linear(tn.tensor(normal(2, 255)), weight[0], 0)


def test_gradients_pass_through_to_any_order(tn, weight):
    (w, values), x = weight, normal(3, 256)
    watched = tn.watch(tn.tensor(x))
    loss = tn.sum_all(tn.square(tn.linear(watched, w, 0)))
    (first,) = tn.gradients(loss, [watched])
    assert_close(tn, first, 2 * rounded(x) @ values.T @ values)
    (second,) = tn.gradients(tn.sum_all(first), [watched])
    assert_close(tn, second, 2 * np.ones_like(x) @ values.T @ values)


def test_functions_and_programs_capture_the_blocks(tn, weight):
    (w, values), x = weight, normal(4, 3, 256)
    expected = rounded(x) @ values.T

    def layer(row):
        return tn.linear(row, w, 0)

    assert_close(tn, vmap(tn, layer, tn.tensor(x))[0], expected)
    assert_close(tn, scan(tn, layer, [], [tn.tensor(x)])[0], expected)
    assert_close(tn, recompute(tn, layer, tn.tensor(x))[0], expected)
    rows = tn.placeholder("f32", [tn.symbol("rows"), 256])
    program = tn.compile([rows], [layer(rows)], 0)
    for count in (1, 3):
        assert_close(tn, tn.run(program, [tn.tensor(x[0, :count])])[0], expected[0, :count])


@pytest.mark.large
@pytest.mark.only_on("cpu")
def test_no_use_holds_the_whole_matrix_as_floats(tmp_path):
    blocks = random_blocks("Q2_K", 32768, 1024)
    with open_device() as device, Session(device) as tn:
        w = loaded(tn, tmp_path, blocks)
        x = tn.watch(tn.index_select(w, tn.tensor([1, 2], "i64"), 0))
        logits = tn.linear(x, w, 0)
        tn.eval([logits, *tn.gradients(tn.sum_all(tn.square(logits)), [x])])
        assert tn.get_stat(device, "peak_bytes") < 32768 * 1024 * 4 / 2
