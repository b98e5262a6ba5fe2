"""Attention where rows see nothing, caches hold stale values, and arguments do not fit."""

import re

import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_allclose, assert_array_equal

from .session import Session, TenonError
from .table import data, indices


def draw(*shapes):
    random = np.random.default_rng(0)
    return [random.normal(size=shape) for shape in shapes]


def allow_more_memory(tn, room):
    """Each thread has a workspace, so this also fixes their number."""
    tn.set("threads", 2)
    tn.clear_cache(tn.device, "packed")
    tn.trim(tn.device)
    tn.set("memory_limit", tn.get_stat(tn.device, "total_bytes") + room)


def result_and_gradients(tn, operands, **settings):
    inputs = [tn.watch(tn.tensor(x)) for x in operands]
    result = tn.attention(*inputs, **settings)
    return [x.values for x in tn.download_all([result, *tn.gradients(tn.sum_all(result), inputs)])]


@pytest.mark.parametrize("additive", [False, True])
def test_a_fully_masked_row_gives_zeros_and_zero_gradients(tn, either_way, additive):
    query, key, value = draw((3, 4), (5, 4), (5, 2))
    seen = np.array([[True], [False], [True]])
    mask = tn.tensor(np.where(seen, 0, -inf)) if additive else tn.tensor(seen, "bool")
    got = result_and_gradients(tn, [query, key, value], mask=mask)
    without = result_and_gradients(tn, [query[::2], key, value])
    assert not got[0][1].any() and not got[1][1].any()
    for ours, expected in zip([got[0][::2], got[1][::2], *got[2:]], without):
        assert_allclose(ours, expected, atol=1e-6, equal_nan=False)


@pytest.mark.parametrize("queries", [1, 3])
@pytest.mark.parametrize("stale", [nan, inf])
def test_nothing_past_the_valid_length_leaks_in(tn, either_way, queries, stale):
    query, key, value = draw((4, queries, 8), (2, 9, 8), (2, 9, 3))
    short = result_and_gradients(tn, [query, key[:, :5], value[:, :5]], causal=True)
    key[:, 5:] = value[:, 5:] = stale
    got = result_and_gradients(tn, [query, key, value], valid_length=tn.scalar_int(5), causal=True)
    for ours, expected in zip([*got[:2], got[2][:, :5], got[3][:, :5]], short):
        assert_allclose(ours, expected, atol=1e-5, equal_nan=False)
    assert not got[2][:, 5:].any() and not got[3][:, 5:].any()


def test_the_last_causal_query_sees_the_last_valid_key(tn):
    query, key = tn.zeros([4, 1]), tn.zeros([5, 1])
    result = tn.attention(query, key, tn.eye(5, 5), valid_length=tn.scalar_int(3), causal=True)
    assert_array_equal(tn.download(result).values > 0, np.tri(4, 5, -1))


@pytest.mark.parametrize("length", [-1, 6])
def test_a_valid_length_outside_the_cache_is_an_error(tn, length):
    x = tn.zeros([5, 2])
    with pytest.raises(TenonError, match=str(length)) as caught:
        tn.download(tn.attention(x, x, x, valid_length=tn.scalar_int(length)))
    assert caught.value.code == tn.INDEX_OUT_OF_RANGE


@pytest.mark.parametrize("dtype", ["f32", "f16"])
def test_decoding_200_tokens_has_one_plan_and_copies_no_cache(tn, dtype):
    shape = [2, 2048, 64]
    caches = [tn.variable(tn.zeros(shape, dtype), False) for _ in range(2)]
    new, start = tn.placeholder(dtype, [2, 1, 64]), tn.placeholder("i64", [3])
    written = [tn.dynamic_update_slice(cache, new, start) for cache in caches]
    updates = tn.updates_new()
    for cache, value in zip(caches, written):
        tn.updates_add(updates, cache, value)
    length = tn.add(tn.select(start, 0, 1), tn.scalar_int(1))
    result = tn.attention(tn.zeros([4, 1, 64]), *written, valid_length=length, causal=True)
    step = tn.compile([new, start], [result], updates)

    def mean_so_far(position):
        with Session(tn.device) as turn:
            token = turn.tensor(np.full([2, 1, 64], position), dtype)
            outputs = turn.run(step, [token, turn.tensor([0, position, 0], "i64")])
            return turn.download(outputs[0]).values

    mean_so_far(0)
    misses = tn.get_stat(tn.device, "cache_misses")
    allow_more_memory(tn, tn.device_bytes(caches[0]) // 2)
    for position in range(1, 200):
        assert_allclose(mean_so_far(position), position / 2, rtol=1e-6)
    assert tn.get_stat(tn.device, "cache_misses") == misses


def test_a_huge_bias_on_a_whole_row_leaves_its_gradients_those_of_a_mean(tn, either_way):
    lowest = tn.tensor(np.full((3, 5), np.finfo("f4").min))
    *_, of_value = result_and_gradients(tn, draw((3, 4), (5, 4), (5, 2)), mask=lowest)
    assert_allclose(of_value, 3 / 5, rtol=1e-6)


@pytest.mark.parametrize("queries", [1, 3])
def test_nan_reaches_the_queries_that_see_it_and_no_others(tn, either_way, queries):
    query, key, value = draw((2, queries, 4), (1, 140, 4), (1, 140, 2))
    key[0, 7, 1] = nan
    seen = np.ones((2, 1, 140), bool)
    seen[1, 0, 7] = False
    for mask in (tn.tensor(seen, "bool"), tn.tensor(np.where(seen, 0, -inf))):
        result = tn.download(tn.attention(*map(tn.tensor, (query, key, value)), mask)).values
        assert np.isnan(result[0]).all() and np.isfinite(result[1]).all()


X = data(2, 4, 3, 5)


@pytest.mark.parametrize(
    ("operands", "settings", "message"),
    [
        ([data(5)] * 3, {}, "at least 2: query is f32[5]"),
        ([X, data(2, 4, 3, 6), X], {}, "same size: query is f32[2,4,3,5], key is f32[2,4,3,6]"),
        ([X, X, data(2, 4, 7, 5)], {}, "same heads and length"),
        ([X, *[data(2, 3, 3, 5)] * 2], {}, "heads of key must divide"),
        ([X, *[data(2, 0, 3, 5)] * 2], {}, "heads of key must divide"),
        ([X, X, data(3, 4, 3, 5)], {}, "batch axes must broadcast"),
        ([X, X, X, data(3, 4)], {}, "mask is f32[3,4], but must broadcast to the scores"),
        ([X, X, X, indices(3, below=2)], {}, "mask is i64[3], but must be bool or a float"),
        ([X, X, X, None, data()], {}, "valid_length is f32[], but must hold integers"),
        ([X, X, X, None, indices(4, below=2)], {}, "broadcast to the batch axes, [2]"),
        ([X, X, X], {"scale": nan}, "not finite"),
        ([X, X, X], {"dropout_probability": 0.5}, "there is no dropout_key"),
    ],
)
def test_a_mistake_is_named(tn, operands, settings, message):
    tensors = [x and tn.zeros(list(x.shape), x.dtype or "f32") for x in operands]
    with pytest.raises(TenonError, match=re.escape(message)):
        tn.attention(*tensors, **settings)


@pytest.mark.only_on("cpu")
@pytest.mark.parametrize("hidden", [-np.inf, np.finfo(np.float32).min])
@pytest.mark.parametrize("by_query", [False, True])
def test_padding_is_skipped_and_changes_no_bit(tn, hidden, by_query):
    x = np.random.default_rng(0).normal(size=(300, 16))
    mask = np.tile(np.where(np.arange(300) < 150, 0, hidden), (300 if by_query else 1, 1))
    poisoned = tn.tensor(np.where(np.arange(300)[:, None] < 150, x, np.nan))
    padded = tn.attention(tn.tensor(x), poisoned, poisoned, mask=tn.tensor(mask))
    short = tn.attention(tn.tensor(x), tn.tensor(x[:150]), tn.tensor(x[:150]))
    assert np.array_equal(tn.download(padded).values, tn.download(short).values)


def test_a_query_whose_keys_all_have_the_lowest_bias_takes_their_mean(tn):
    x = np.random.default_rng(0).normal(size=(300, 16))
    mask = np.where(np.arange(300) < np.arange(300)[:, None], 0, np.finfo(np.float32).min)
    found = tn.download(tn.attention(*[tn.tensor(x)] * 3, mask=tn.tensor(mask))).values
    np.testing.assert_allclose(found[0], x.mean(0), atol=1e-6)
