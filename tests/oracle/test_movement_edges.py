"""The ops that move data, at their corners and at sizes that take several threads."""

import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal

from .arrays import FLOATS, INTEGERS, NUMPY
from .cases import pooling, scans

pytestmark = pytest.mark.usefixtures("either_way")


def values(tn, tensor):
    return tn.download(tensor).values


def pulled_back(tn, function, point, upstream):
    x = tn.watch(tn.tensor(point))
    return values(tn, tn.vjp([function(x)], [tn.tensor(upstream)], [x])[0])


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("repeats", [1, 20])
def test_sort_puts_nan_last_and_keeps_equal_zeros_in_order(tn, dtype, repeats):
    line = np.tile([2, nan, 7, -nan, 0.0, -0.0, inf, -inf, -3], repeats)
    order = np.argsort(line, kind="stable")
    x = tn.tensor(line, dtype)
    assert_array_equal(values(tn, tn.argsort(x)), order)
    assert_array_equal(values(tn, tn.sort(x)), line[order])
    assert_array_equal(values(tn, tn.top_k(x, 2)[1]), [1, 3])


@pytest.mark.parametrize("dtype", INTEGERS)
def test_sort_orders_the_whole_range_of_an_integer(tn, dtype):
    limits = np.iinfo(NUMPY[dtype])
    line = np.random.default_rng(0).integers(limits.min, limits.max, 999, NUMPY[dtype], True)
    assert_array_equal(values(tn, tn.sort(tn.tensor(line, dtype), 0, True)), np.sort(line)[::-1])


def test_repeated_indices_add_their_gradients(tn):
    def chosen(x):
        return tn.index_select(x, tn.tensor([0, 0, 2], "i64"))

    assert_array_equal(pulled_back(tn, chosen, [5, 6, 7], [1, 10, 100]), [11, 0, 100])


def test_the_last_write_wins_and_takes_the_gradient(tn):
    def written(updates):
        return tn.put_along_axis(tn.zeros([2], "f32"), tn.tensor([1, 0, 1], "i64"), updates, 0)

    assert_array_equal(values(tn, written(tn.tensor([5, 6, 7]))), [6, 7])
    assert_array_equal(pulled_back(tn, written, [5, 6, 7], [1, 10]), [0, 1, 10])


def test_ties_in_a_scatter_share_the_gradient_and_nan_wins(tn):
    def largest(updates):
        return tn.put_along_axis(
            tn.tensor([4, 0]), tn.tensor([0, 0, 1, 1], "i64"), updates, 0, "max"
        )

    assert_array_equal(pulled_back(tn, largest, [4, 1, 2, 2], [1, 10]), [0.5, 0, 5, 5])
    assert_array_equal(values(tn, largest(tn.tensor([nan, 9, 1, nan]))), [nan, nan])


def test_cumprod_has_the_right_gradient_at_zeros(tn):
    def products(x):
        return tn.cumprod(x, 0)

    assert_array_equal(pulled_back(tn, products, [2, 0, 3, 0, 5], np.ones(5)), [1, 8, 0, 0, 0])


def test_long_running_sums_lose_nothing(tn):
    assert values(tn, tn.select(tn.cumsum(tn.ones([4096], "f16"), 0), 0, -1)) == 4096
    assert values(tn, tn.cumsum(tn.tensor([2**24, 1, 1]), 0))[-1] == 2**24 + 2
    votes = tn.index_add(tn.zeros([1], "bf16"), tn.zeros([1024], "i64"), tn.scalar(1))
    assert values(tn, votes) == 1024


def test_padding_is_not_part_of_a_max_pool(tn):
    pooled = tn.max_pool(tn.tensor([[[-5, -4, -3, -2, -1]]]), [2], [2], [1], [1], True)
    assert_array_equal(values(tn, pooled), [[[-5, -3, -1]]])


def test_max_pool_keeps_nan_and_gives_a_tie_to_the_first(tn):
    def pooled(x):
        return tn.max_pool(x, [2])

    assert_array_equal(values(tn, pooled(tn.tensor([[[nan, 1, 1, nan]] * 23]))), [[[nan] * 2] * 23])
    gradient = pulled_back(tn, pooled, [[[3, 3, -inf, -inf, 1, nan]] * 23], [[[1, 2, 3]] * 23])
    assert_array_equal(gradient, [[[1, 0, 2, 0, 0, 3]] * 23])


def test_a_weak_scalar_comes_out_of_a_view_strong(tn):
    half = tn.scalar(0.5)
    for view in (tn.reshape(half, []), tn.permute(half, []), tn.broadcast_to(half, [])):
        assert tn.type_of(tn.add(view, tn.tensor(1, "f16"))) == "f32"
    assert tn.type_of(tn.stack([half, tn.scalar_int(1)])) == "f32"


def test_indices_reach_past_32_bits(tn):
    count = 2**31 + 5
    ramp = tn.arange(0, count, 1, "i64")
    assert values(tn, tn.select(ramp, 0, -1)) == count - 1
    assert_array_equal(values(tn, tn.slice(ramp, [-1], [0], [-(2**31)])), [count - 1, 4])


def test_batch_norm_moves_its_running_statistics_on_each_run(tn):
    mean, variance = (tn.variable(tn.tensor([start] * 2), False) for start in (0, 1))
    x, updates = tn.placeholder("f32", [tn.symbol("batch"), 2]), tn.updates_new()
    y = tn.batch_norm_train(x, mean, variance, None, None, updates, 0.5)
    program = tn.compile([x], [y], updates)
    tn.run(program, [tn.tensor([[1, 10], [3, 30]])])
    tn.run(program, [tn.tensor([[0, 0], [3, 0], [6, 0]])])
    assert_allclose(values(tn, mean), [2, 5])
    assert_allclose(values(tn, variance), [5.25, 50.25])


@pytest.mark.parametrize("mean", [0, 1e4])
def test_batch_norm_keeps_a_small_variance_beside_a_large_mean(tn, mean):
    x = (mean + np.random.default_rng(0).normal(size=(999, 3)) * [1, 0.01, 0]).astype("f4")
    exact = x.astype("f8")
    expected = (exact - exact.mean(0)) / np.sqrt(exact.var(0) + 1e-5)
    assert_allclose(values(tn, tn.batch_norm_train(tn.tensor(x))), expected, atol=1e-5)


def test_a_program_writes_slices_into_a_variable(tn):
    cache = tn.variable(tn.zeros([3, 2], "f32"), False)
    line, starts = tn.placeholder("f32", [1, 2]), tn.placeholder("i64", [2])
    updates = tn.updates_new()
    tn.updates_add(updates, cache, tn.dynamic_update_slice(cache, line, starts))
    program = tn.compile([line, starts], [], updates)
    for position in (2, 0):
        tn.run(program, [tn.tensor([[position + 1, 9]]), tn.tensor([position, 0], "i64")])
    assert_array_equal(values(tn, cache), [[1, 9], [0, 0], [3, 9]])


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_large_work_is_exact_at_any_thread_count(tn, threads):
    tn.set("threads", threads)
    random = np.random.default_rng(0)
    matrix = random.normal(size=(301, 701)).astype("f4")
    rows, columns = random.integers(0, 301, 301), random.integers(0, 701, matrix.shape)
    image = matrix[:130, :690].reshape(2, 130, 15, 23)
    x, at_rows, at_columns = tn.tensor(matrix), tn.tensor(rows, "i64"), tn.tensor(columns, "i64")
    added, put = matrix.copy(), matrix.copy()
    np.add.at(added, rows, matrix)
    np.add.at(put, (np.arange(301)[:, None], columns), matrix)
    window = ([3], [2], [1], [1], False)
    for got, want in [
        (tn.index_select(x, at_rows), matrix[rows]),
        (tn.index_select(tn.transpose(x), at_rows, 1), matrix.T[:, rows]),
        (tn.take_along_axis(x, at_columns, 1), np.take_along_axis(matrix, columns, 1)),
        (tn.index_add(x, at_rows, x), added),
        (tn.put_along_axis(x, at_columns, x, 1, "add"), put),
        (tn.concatenate([x, tn.reverse(x, [1])], 1), np.hstack([matrix, matrix[:, ::-1]])),
        (
            tn.pad(x, tn.scalar(2), [70, 1], [1, 300]),
            np.pad(matrix, [(70, 1), (1, 300)], constant_values=2),
        ),
        (tn.cumsum(x, 0), matrix.cumsum(0, "f8").astype("f4")),
        (tn.cumsum(x, 1), matrix.cumsum(1, "f8").astype("f4")),
        (tn.argsort(x, 0, True), scans.argsort(matrix, 0, True)),
        (tn.top_k(x, 5)[1], scans.top_k(matrix, 5, 1, True)[1]),
        (tn.max_pool(tn.tensor(image), *window), pooling.max_pool(image, *window)),
    ]:
        assert_array_equal(values(tn, got), want)

    spread = pulled_back(tn, lambda y: tn.avg_pool(y, [3, 1]), image, 3 * np.ones((2, 130, 5, 23)))
    assert_array_equal(spread, np.ones(image.shape))
