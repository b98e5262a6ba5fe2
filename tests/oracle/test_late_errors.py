"""An error that only a kernel can find names the op that was recorded, and its operand."""

import re

import numpy as np
import pytest

from .session import TenonError

ROW_WINDOWS = [[1], [0], [], [], [0], 1]
NAN, INF = np.nan, np.inf


def ones(tn, *shape):
    return tn.tensor(np.ones(shape))


def column(tn, indices):
    return tn.unsqueeze(indices, 1)


def attention(tn, x, lengths):
    batch = tn.broadcast_to(x, [2, 1, 3, 2])
    return tn.attention(batch, batch, batch, None, lengths)


# Each takes f32[3,2] and i64[2], whose first element is to be out of range.
INDEXERS = {
    "index_select: bad indices for x": lambda tn, x, i: tn.index_select(x, i),
    "index_add: bad indices for x": lambda tn, x, i: tn.index_add(x, i, tn.narrow(x, 0, 0, 2)),
    "embedding: bad indices for weight": lambda tn, x, i: tn.embedding(x, i, 1),
    "take_along_axis: bad indices for x": lambda tn, x, i: tn.take_along_axis(x, column(tn, i), 0),
    "put_along_axis: bad indices for x": lambda tn, x, i: tn.put_along_axis(
        x, column(tn, i), ones(tn), 0
    ),
    "one_hot: bad indices for classes": lambda tn, x, i: tn.matmul(tn.one_hot(i, 3, "f32"), x),
    "dynamic_slice: bad starts for x": lambda tn, x, i: tn.dynamic_slice(x, i, [1, 2]),
    "dynamic_update_slice: bad starts for x": lambda tn, x, i: tn.dynamic_update_slice(
        x, tn.narrow(x, 0, 0, 1), i
    ),
    "gather: bad indices for x": lambda tn, x, i: tn.gather(x, i, *ROW_WINDOWS, [1, 2]),
    "scatter: bad indices for x": lambda tn, x, i: tn.scatter(
        x, i, ones(tn, 2, 2), *ROW_WINDOWS, "max"
    ),
    "cross_entropy: bad target for input": lambda tn, x, i: tn.cross_entropy(tn.transpose(x), i),
    "nll_loss: bad target for input": lambda tn, x, i: tn.nll_loss(tn.transpose(x), i),
    "attention: bad valid_length for key": attention,
}


def evaluate(tn, function, given, compiled):
    if compiled:
        slot = tn.placeholder(tn.dtype_of(given), tn.sizes(given))
        return tn.download_all(tn.run(tn.compile([slot], [function(slot)]), [given]))
    return tn.download_all([function(given)])


@pytest.fixture(params=[False, True], ids=["op by op", "compiled"])
def compiled(request):
    return request.param


@pytest.mark.parametrize("order", [0, 1], ids=["value", "gradient"])
@pytest.mark.parametrize("names", INDEXERS, ids=lambda names: names.partition(":")[0])
def test_a_bad_index_names_the_op_and_its_operands(tn, names, order, compiled):
    def function(indices):
        x = tn.watch(ones(tn, 3, 2))
        result = INDEXERS[names](tn, x, indices)
        return tn.gradients(tn.sum_all(result), [x])[0] if order else result

    with pytest.raises(TenonError, match=rf"^\w+: {names}: \w+ 50000 is out of range") as failure:
        evaluate(tn, function, tn.tensor([50000, 0], "i64"), compiled)
    assert failure.value.code == tn.INDEX_OUT_OF_RANGE


@pytest.mark.parametrize("op", ["cross_entropy", "nll_loss"])
def test_a_weighted_loss_is_named_by_either_lookup(tn, op):
    loss = getattr(tn, op)(ones(tn, 2, 3), tn.tensor([0, 3], "i64"), ones(tn, 3))
    with pytest.raises(TenonError, match=rf"{op}: bad target for (input: .* 1|weight: .* 0) of"):
        tn.download(loss)


def test_ops_that_differ_only_in_name_do_not_share_a_plan(tn):
    for op in ["index_select", "embedding"]:
        with pytest.raises(TenonError, match=f"{op}: "):
            tn.download(getattr(tn, op)(ones(tn, 3, 2), tn.tensor([3], "i64")))


def test_a_write_past_the_end_of_a_cache_is_named_and_changes_nothing(tn):
    cache, start = tn.variable(tn.tensor([1, 2, 3]), False), tn.placeholder("i64", [1])
    updates = tn.updates_new()
    tn.updates_add(updates, cache, tn.dynamic_update_slice(cache, ones(tn, 2), start))
    program = tn.compile([start], [], updates)
    with pytest.raises(TenonError, match="dynamic_update_slice: bad starts for x: index 2 "):
        tn.run(program, [tn.tensor([2], "i64")])
        tn.synchronize(tn.device)
    assert tn.download(cache).values.tolist() == [1, 2, 3]


def assert_refused(tn, function, given, compiled, words):
    with pytest.raises(TenonError, match=re.escape(words)) as failure:
        evaluate(tn, function, given, compiled)
    assert failure.value.code == tn.INVALID_ARGUMENT


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("dtype", ["f32", "f16"])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [([1, NAN, 2], "NaN"), ([1, INF, 2], "+inf"), ([-INF] * 3, "a row that is all -inf")],
)
def test_logits_that_give_no_probabilities_are_refused(tn, bad, cause, dtype, compiled):
    def draw(logits):
        return tn.random_categorical(tn.random_key(1), logits, 0)

    logits = tn.tensor(np.transpose([[0, -INF, 1], bad]), dtype)
    assert_refused(tn, draw, logits, compiled, f"random_categorical: logits holds {cause}")


@pytest.mark.parametrize(
    ("chance", "cause"), [(NAN, "NaN"), (-0.1, "a value below 0"), (1.5, "a value above 1")]
)
def test_a_probability_outside_0_to_1_is_refused(tn, chance, cause, compiled):
    def draw(chances):
        return tn.random_bernoulli(tn.random_key(1), chances, [4, 2])

    words = f"random_bernoulli: probability holds {cause}"
    assert_refused(tn, draw, tn.tensor([0.5, chance]), compiled, words)
    with pytest.raises(TenonError, match=r"^random_bernoulli: probability is .* from 0 to 1"):
        draw(tn.scalar(chance))


def test_certain_outcomes_are_drawn(tn):
    key = tn.random_key(1)
    for dtype in ["f32", "u8", "bool"]:
        drawn = tn.random_bernoulli(key, tn.tensor([0, 1], dtype), [2])
        assert tn.download(drawn).values.tolist() == [False, True]
    logits = tn.tensor([[-INF, -3e38, -INF], [0, 0, 3e38]])
    assert tn.download(tn.random_categorical(key, logits)).values.tolist() == [1, 2]
