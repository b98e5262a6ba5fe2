"""Random numbers have their distributions, and keys keep draws apart."""

import math
from statistics import NormalDist

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from . import philox

COUNT = 100_000


def values(tn, tensor):
    return tn.download(tensor).widened()


def assert_distributed(samples, cumulative):
    """Kolmogorov and Smirnov's test, at a level of about one in a million."""
    points = np.sort(samples.ravel())[::100]
    gap = max(abs(cumulative(x) - index / len(points)) for index, x in enumerate(points))
    assert gap < 2.7 / math.sqrt(samples.size)


def assert_frequencies(samples, chances):
    expected = samples.size * np.array(chances)
    counts = np.bincount(samples.ravel(), minlength=len(chances))
    assert np.all(np.abs(counts - expected) <= 5 * np.sqrt(expected))


def test_the_reference_gives_the_published_answer():
    counter, key = (0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344), (0xA4093822, 0x299F31D0)
    assert philox.block(counter, key) == (0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1)


@pytest.mark.parametrize("threads", [1, 7])
def test_long_streams_are_the_same_at_any_thread_count(tn, threads):
    tn.set("threads", threads)
    bits = values(tn, tn.random_bits(tn.random_key(5), [COUNT + 3], "u32"))
    assert_array_equal(bits, philox.bits([5, 0], [COUNT + 3], "u32"))


@pytest.mark.parametrize("dtype", ["f32", "f64"])
def test_continuous_draws_have_their_distributions(tn, dtype):
    key, normal = tn.random_key(1), NormalDist().cdf
    assert_distributed(values(tn, tn.random_uniform(key, [COUNT], dtype)), lambda x: x)
    assert_distributed(values(tn, tn.random_normal(key, [COUNT], dtype)), normal)
    for low, high in ((-2, 2), (-math.inf, math.inf), (4, 9)):
        assert_distributed(
            values(tn, tn.truncated_normal(key, [COUNT], low, high, dtype)),
            lambda x, low=low, high=high: (normal(x) - normal(low)) / (normal(high) - normal(low)),
        )


@pytest.mark.parametrize("dtype", ["f16", "bf16"])
def test_a_uniform_half_never_rounds_up_to_one(tn, dtype):
    assert 0.99 < values(tn, tn.random_uniform(tn.random_key(2), [COUNT], dtype)).max() < 1


def test_discrete_draws_have_their_distributions(tn):
    key = tn.random_key(3)
    assert_frequencies(values(tn, tn.random_integers(key, [COUNT], -2, 5)) + 2, [1 / 7] * 7)
    assert_frequencies(values(tn, tn.random_bernoulli(key, tn.scalar(0.2), [COUNT])), [0.8, 0.2])
    logits = tn.broadcast_to(tn.log(tn.tensor([0, 1, 3, 0, 6])), [COUNT, 5])
    assert_frequencies(values(tn, tn.random_categorical(key, logits)), [0, 0.1, 0.3, 0, 0.6])
    assert_frequencies(values(tn, tn.random_permutation(key, COUNT))[:9999] // 25_000, [0.25] * 4)


@pytest.mark.parametrize(
    ("op", "arguments", "fan"),
    [
        ("kaiming_uniform", [2.0], 450),
        ("kaiming_normal", [2.0, True], 1800),
        ("xavier_uniform", [2.0], 1125),
        ("xavier_normal", [2.0], 1125),
    ],
)
def test_an_initialiser_has_its_deviation(tn, op, arguments, fan):
    weight = values(tn, getattr(tn, op)(tn.random_key(4), [200, 50, 3, 3], *arguments))
    assert weight.std() == pytest.approx(2 / math.sqrt(fan), rel=0.015)


def test_every_way_of_deriving_a_key_gives_another(tn):
    root = tn.random_key(0)
    keys = [root, tn.random_key(1), *(tn.select(tn.random_split(root, 3), 0, i) for i in range(3))]
    keys += [tn.random_fold_in(root, tn.scalar_int(i)) for i in range(3)]
    keys += [tn.random_advance(key) for key in keys]
    assert len({tuple(values(tn, key)) for key in keys}) == len(keys)


@pytest.mark.usefixtures("either_way")
def test_dropout_in_a_program_draws_afresh_and_repeats_from_its_key(tn):
    state, updates = tn.variable(tn.random_key(6), False), tn.updates_new()
    x = tn.placeholder("f32", [tn.symbol("length")])
    program = tn.compile([x], [tn.dropout(x, tn.random_next(state, updates), 0.5)], updates)

    def masks():
        return [tuple(values(tn, tn.run(program, [tn.ones([99], "f32")])[0])) for _ in range(4)]

    first = masks()
    assert len(set(first)) == 4 and set(first[0]) == {0, 2}
    tn.assign(state, tn.random_key(6))
    assert masks() == first
