"""Tests that every rank of a job runs together. test_jobs.py starts the job."""

import gzip
from pathlib import Path

import numpy as np
import pytest

from examples.python.tenon import TenonError
from tests.demo.files import FASHION_MNIST
from tests.oracle.arrays import ALL, COMPLEX, FLOATS, INTEGERS, NUMPY

from .rank import same

BUCKET_FLOATS = 4 << 20

COMBINERS = {"sum": np.sum, "max": np.max, "min": np.min}


@pytest.mark.parametrize("dtype", ALL)
def test_each_type_is_combined_and_moved(tn, dtype):
    everyones, x = tn.draw(2, 2 * tn.count, 3, dtype=dtype)
    for combiner, combine in COMBINERS.items():
        if dtype in (("bool",) if combiner == "sum" else COMPLEX):
            with pytest.raises(TenonError, match=rf"^mpi_all_reduce: x is {dtype}\[2,"):
                tn.mpi_all_reduce(x, combiner)
            continue
        whole = combine(everyones, axis=0)
        result = tn.download(tn.mpi_all_reduce(x, combiner))
        assert result.dtype == dtype
        same(result.values, whole)
        part = np.split(whole, tn.count, axis=1)[tn.me]
        same(tn.values(tn.mpi_reduce_scatter(x, -2, combiner)), part)
    same(tn.values(tn.mpi_broadcast(x, tn.count - 1)), everyones[-1])
    for axis in (0, 1, -1):
        same(tn.values(tn.mpi_all_gather(x, axis)), np.concatenate(everyones, axis))


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_wrap_and_keep_their_order_at_the_limits(tn, dtype):
    limits = np.iinfo(NUMPY[dtype])
    rows = [[limits.max, limits.min if rank else limits.max, 1] * 50 for rank in range(tn.count)]
    everyones = np.array(rows, NUMPY[dtype])
    x = tn.tensor(everyones[tn.me], dtype)
    same(tn.values(tn.mpi_all_reduce(x)), everyones.sum(0, dtype=NUMPY[dtype]))
    same(tn.values(tn.mpi_all_reduce(x, "max")), everyones.max(0))
    same(tn.values(tn.mpi_all_reduce(x, "min")), everyones.min(0))


@pytest.mark.parametrize("dtype", FLOATS)
def test_nan_wins_from_any_rank(tn, dtype):
    x = tn.tensor(np.where(np.arange(tn.count) == tn.me, np.nan, 1), dtype)
    for combiner in ("max", "min"):
        assert np.isnan(tn.values(tn.mpi_all_reduce(x, combiner))).all()


def test_a_mean_of_halves_does_not_overflow(tn):
    same(tn.values(tn.mpi_all_reduce(tn.tensor([60000], "f16"), "mean")), [60000])


def test_scalars_and_empty_tensors_take_part(tn):
    assert tn.values(tn.mpi_all_reduce(tn.scalar(tn.me))) == sum(range(tn.count))
    empty = tn.tensor(np.zeros((0, tn.count)))
    assert tn.values(tn.mpi_all_gather(empty, 1)).shape == (0, tn.count**2)
    assert tn.values(tn.mpi_reduce_scatter(empty, 1)).shape == (0, 1)
    assert tn.values(tn.mpi_broadcast(tn.mpi_all_reduce(empty))).shape == (0, tn.count)
    assert tn.mpi_average_gradients([]) == []


def test_tensors_larger_than_a_bucket_arrive_whole(tn):
    ramp = np.arange(3 * tn.count * (BUCKET_FLOATS // (3 * tn.count) + 5), dtype="f").reshape(3, -1)
    ramp %= 9973
    x = tn.tensor(ramp + tn.me)
    total = tn.count * ramp + sum(range(tn.count))
    part = tn.mpi_reduce_scatter(x, 1)
    same(tn.values(part), np.split(total, tn.count, axis=1)[tn.me])
    same(tn.values(tn.mpi_all_gather(part, 1)), total)
    same(tn.values(tn.mpi_broadcast(x)), ramp)
    small, wide = tn.tensor([tn.me]), tn.tensor([tn.me, 1], "f64")
    middle = (tn.count - 1) / 2
    expected = [[middle], ramp + middle, [middle, 1], [middle]]
    for got, want in zip(tn.mpi_average_gradients([small, x, wide, small]), expected, strict=True):
        same(tn.values(got), want)


def test_every_rank_gets_the_same_bits_from_sums_that_round(tn):
    x = tn.tensor(np.random.default_rng(tn.me).normal(size=(1, 1001)))
    copies = tn.values(tn.mpi_all_gather(tn.mpi_all_reduce(x)))
    assert all(copy.tobytes() == copies[0].tobytes() for copy in copies)


# Each collective, and what it gives every rank from every rank's array.
LINEAR = {
    "sum": (lambda tn, x: tn.mpi_all_reduce(x), lambda xs: [sum(xs)] * len(xs)),
    "mean": (lambda tn, x: tn.mpi_all_reduce(x, "mean"), lambda xs: [xs.mean(0)] * len(xs)),
    "average": (
        lambda tn, x: tn.mpi_average_gradients([x, x])[1],
        lambda xs: [xs.mean(0)] * len(xs),
    ),
    "broadcast": (lambda tn, x: tn.mpi_broadcast(x, tn.count - 1), lambda xs: [xs[-1]] * len(xs)),
    "gather": (lambda tn, x: tn.mpi_all_gather(x, 1), lambda xs: [np.hstack(xs)] * len(xs)),
    "scatter": (lambda tn, x: tn.mpi_reduce_scatter(x, 1), lambda xs: np.hsplit(sum(xs), len(xs))),
}


@pytest.mark.parametrize("name", LINEAR)
def test_a_gradient_is_that_of_the_sum_of_all_losses(tn, name):
    collective, reference = LINEAR[name]
    everyones = tn.draw(2, tn.count)[0].astype("d")

    def total_loss(xs):
        return sum((rank + 1) * (y**2).sum() for rank, y in enumerate(reference(xs)))

    expected = np.zeros_like(everyones[0])
    for place in np.ndindex(expected.shape):  # Central differences are exact for a quadratic.
        nudge = np.zeros_like(everyones)
        nudge[tn.me][place] = 0.5
        expected[place] = total_loss(everyones + nudge) - total_loss(everyones - nudge)
    x = tn.variable_of(everyones[tn.me])
    tn.backward(tn.mul(tn.sum_all(tn.square(collective(tn, x))), tn.scalar(tn.me + 1)))
    np.testing.assert_allclose(tn.values(tn.grad(x)), expected, rtol=1e-5)


def test_the_gradient_of_an_extreme_is_shared_among_the_ranks_that_hold_it(tn):
    is_last = tn.me == tn.count - 1
    x = tn.variable_of([[tn.me, 7]] * tn.count)
    (gradient,) = tn.gradients(tn.sum_all(tn.mpi_all_reduce(x, "max")), [x])
    same(tn.values(gradient), [[tn.count * is_last, 1]] * tn.count)
    (gradient,) = tn.gradients(tn.sum_all(tn.mpi_reduce_scatter(x, 0, "min")), [x])
    np.testing.assert_allclose(tn.values(gradient), [[tn.me == 0, 1 / tn.count]] * tn.count)


def test_a_gradient_can_be_differentiated_again(tn):
    x = tn.variable_of([3])
    (first,) = tn.gradients(tn.sum_all(tn.square(tn.mpi_all_reduce(x))), [x])
    (second,) = tn.gradients(tn.sum_all(first), [x])
    same(tn.values(second), [2 * tn.count**2])


def test_the_order_holds_whatever_each_rank_has_cached_or_reads_first(tn):
    for step in range(3):
        if tn.me == step:
            tn.clear_cache(tn.device, "plans")
        sums = [tn.mpi_all_reduce(tn.tensor([term])) for term in (1, 10, 100)]
        for index in np.roll(range(3), tn.me):
            same(tn.values(sums[index]), [tn.count * 10**index])


def test_op_by_op_collectives_reuse_their_plans(tn):
    def misses_after_a_step():
        tn.values(tn.mpi_all_reduce(tn.tensor([1, 2, 3])))
        return tn.get_stat(tn.device, "cache_misses")

    assert misses_after_a_step() == misses_after_a_step()


def test_a_program_takes_any_batch_size(tn):
    x = tn.placeholder("f32", [tn.symbol("batch")])
    program = tn.compile([x], [tn.mpi_reduce_scatter(tn.mpi_all_gather(x))])
    for size in (1, 5):
        (y,) = tn.run(program, [tn.tensor([tn.me] * size)])
        same(tn.values(y), [tn.me * tn.count] * size)


def test_a_loss_that_only_rank_0_reads_holds_nobody_up(tn):
    x = tn.placeholder("f32", [])
    loss = tn.mpi_all_reduce(x)
    program = tn.compile([x], [loss] if tn.me == 0 else [])
    for step in range(3):
        op_by_op = tn.mpi_all_reduce(tn.tensor(step))
        if tn.me == 0:
            assert tn.values(op_by_op) == step * tn.count
        outputs = tn.run(program, [tn.tensor(1)])
        assert [tn.values(each) for each in outputs] == ([] if tn.me else [tn.count])


def others(tn):
    return "rank 1" if tn.count == 2 else f"ranks {', '.join(map(str, range(1, tn.count)))}"


@pytest.mark.parametrize(
    ("shape", "dtype", "text"),
    [((3, 2), "f32", "f32[3,2]"), ((2, 3), "f16", "f16[2,3]"), ((0,), "i8", "i8[0]")],
)
def test_ranks_that_disagree_are_all_told_who_had_what(several, shape, dtype, text):
    tn = several
    x = tn.tensor(np.ones(shape), dtype) if tn.me else tn.tensor(np.ones((2, 3)))
    with pytest.raises(TenonError) as failure:
        tn.values(tn.mpi_all_reduce(x))
    assert failure.value.message.endswith(
        "the ranks disagree. rank 0: all_reduce by sum, where x is f32[2,3]; "
        f"{others(tn)}: all_reduce by sum, where x is {text}"
    )
    same(tn.values(tn.mpi_all_reduce(tn.tensor([1]))), [tn.count])


def test_a_disagreement_names_the_gradient_or_the_collective(several):
    tn = several
    one, odd = tn.tensor([1]), tn.tensor([[1]] if tn.me else [1])
    with pytest.raises(
        TenonError, match=r"0: .* gradients\[1\] is f32\[1\]; .*\[1\] is f32\[1,1\]"
    ):
        tn.eval(tn.mpi_average_gradients([one, odd, one]))
    with pytest.raises(TenonError, match=r"rank 0: broadcast from rank 0, .*: all_gather along"):
        tn.eval([tn.mpi_all_gather(one) if tn.me else tn.mpi_broadcast(one)])
    with pytest.raises(TenonError, match=rf"rank 0: all_reduce .*; {others(tn)}: finalize$"):
        tn.mpi_finalize() if tn.me else tn.eval([tn.mpi_all_reduce(one)])


def test_bad_arguments_are_refused_by_name(tn):
    x = tn.tensor(np.ones((1, 2)), "i32")
    stale = tn.tensor([1])
    tn.release(stale)
    refusals = [
        (lambda: tn.mpi_all_reduce(x, 9), "INVALID_ARGUMENT", "mpi_all_reduce: combiner is 9"),
        (lambda: tn.mpi_all_reduce(x, "mean"), "TYPE_MISMATCH", "i32[1,2], which has no mean"),
        (lambda: tn.mpi_broadcast(x, 1 << 32), "INVALID_ARGUMENT", "root is 4294967296"),
        (lambda: tn.mpi_all_gather(x, 2), "INVALID_ARGUMENT", "axis is 2, but x is i32[1,2]"),
        (lambda: tn.mpi_average_gradients([x]), "TYPE_MISMATCH", "gradients[0] is i32[1,2]"),
        (lambda: tn.mpi_all_reduce(stale), "STALE_HANDLE", "stale"),
        (lambda: tn.mpi_all_reduce(0), "INVALID_HANDLE", "mpi_all_reduce: x is 0"),
        (lambda: tn.mpi_all_gather(tn.device), "WRONG_KIND", "x is not a tensor"),
        (lambda: tn.mpi_broadcast_store(x), "WRONG_KIND", "not a store"),
    ]
    if tn.count > 1:
        refusals.append((lambda: tn.mpi_reduce_scatter(x), "SHAPE_MISMATCH", "does not divide"))
    handles = tn.get_stat(tn.device, "live_handles")
    for call, code, words in refusals:
        with pytest.raises(TenonError) as failure:
            call()
        assert (failure.value.code, words in failure.value.message) == (getattr(tn, code), True)
    assert tn.get_stat(tn.device, "live_handles") <= handles + 1  # The device's family of ops.


def test_a_store_gets_the_roots_variables_tensors_and_metadata(tn):
    root = tn.count - 1
    store, weight = tn.store_new(), tn.variable_of([tn.me, 1])
    tn.store_put(store, "weight", weight)
    tn.store_put(store, "plain", tn.tensor([tn.me] * (tn.me + 1), "i8"))
    if tn.me == root:
        tn.store_put(store, "only\nhere", tn.tensor(np.zeros((0, 2)), "bf16"))
        tn.store_set_metadata(store, "epoch", "3")
    earlier = tn.mpi_all_reduce(weight)
    if tn.me == 0:
        tn.eval([earlier])
    tn.mpi_broadcast_store(store, root)
    same(tn.values(weight), [root, 1])
    assert [tn.store_has_variable(store, name) for name in ("weight", "plain", "none")] == [1, 0, 0]
    same(tn.values(tn.store_get(store, "plain")), [root] * tn.count)
    assert tn.sizes(tn.store_get(store, "only\nhere")) == (0, 2)
    assert tn.string(tn.store_metadata(store, "epoch")) == "3"


def test_a_store_that_does_not_fit_on_one_rank_fails_on_all(several):
    tn = several
    store, weight = tn.store_new(), tn.variable_of([tn.me] * (3 if tn.me == 1 else 2))
    tn.store_put(store, "weight", weight)
    with pytest.raises(
        TenonError, match=r"^mpi_broadcast_store: rank 1: .*weight is f32\[2\], not"
    ):
        tn.mpi_broadcast_store(store)
    if tn.me == 1:
        same(tn.values(weight), [1, 1, 1])


def first_losses(tn, images, labels, share):
    """Of the demo's network and optimizer, on all of each batch or on this rank's share."""
    random, widths, variables = np.random.default_rng(0), [784, 256, 128, 10], []
    rows = tn.placeholder("i64", [128])
    own = tn.narrow(rows, 0, tn.me * 128 // tn.count, 128 // tn.count) if share else rows
    x = tn.index_select(tn.tensor(images / 255), own)
    for inputs, outputs in zip(widths, widths[1:]):
        weight = random.normal(0, np.sqrt(2 / inputs), (outputs, inputs))
        layer = [tn.variable_of(weight), tn.variable_of(np.zeros(outputs))]
        x = tn.linear(tn.relu(x) if variables else x, *layer)
        variables += layer
    loss = tn.cross_entropy(x, tn.index_select(tn.tensor(labels, "i64"), own))
    gradients = tn.gradients(loss, variables)
    if share:
        gradients, loss = tn.mpi_average_gradients(gradients), tn.mpi_all_reduce(loss, "mean")
    updates = tn.updates_new()
    tn.optimizer_step(tn.adamw(variables, tn.scalar(1e-3)), gradients, updates)
    step = tn.compile([rows], [loss], updates)
    batches = np.arange(len(labels)).reshape(-1, 128)
    return [tn.values(tn.run(step, [tn.tensor(batch, "i64")])[0]) for batch in batches]


def test_the_first_20_losses_match_one_process_on_the_whole_batch(tn):
    def read(name, header, count):
        with gzip.open(Path(FASHION_MNIST, name)) as file:
            return np.frombuffer(file.read(header + count)[header:], np.uint8)

    images = read("train-images-idx3-ubyte.gz", 16, 20 * 128 * 784).reshape(-1, 784)
    labels = read("train-labels-idx1-ubyte.gz", 8, 20 * 128)
    whole = first_losses(tn, images, labels, share=False)
    assert whole[-1] < whole[0] / 2
    np.testing.assert_allclose(first_losses(tn, images, labels, share=True), whole, 0, 1e-4)


def test_finalizing_runs_a_collective_that_only_rank_0_has_read(tn):
    """It comes last, and the fixture finalizes."""
    total = tn.mpi_all_reduce(tn.tensor(1))
    if tn.me == 0:
        assert tn.values(total) == tn.count
