"""The operators that draw, by their distributions."""

import numpy as np
import pytest

from .models import floats, ints, load, one_node, parse, run

COUNT = 20_000
# Five standard errors, for values whose deviation is 1.
MARGIN = 5 / np.sqrt(COUNT)
LIKE = np.zeros(COUNT, np.float32)


def draw(tn, op, inputs, outputs=(np.float32,), **attributes):
    model, inputs = one_node(op, inputs, outputs, **attributes)
    return run(tn, load(tn, model), *inputs)


@pytest.mark.parametrize("op", ["RandomNormal", "RandomNormalLike"])
def test_normal_draws_have_their_moments(tn, op):
    inputs, shape = ([LIKE], {}) if op.endswith("Like") else ([], {"shape": [COUNT]})
    [y] = draw(tn, op, inputs, mean=3.0, scale=0.5, **shape)
    standard = (y - 3) / 0.5
    assert abs(standard.mean()) < MARGIN and abs(standard.std() - 1) < MARGIN
    assert abs((np.abs(standard) < 1).mean() - 0.6827) < MARGIN


@pytest.mark.parametrize("op", ["RandomUniform", "RandomUniformLike"])
def test_uniform_draws_fill_their_range_evenly(tn, op):
    inputs, shape = ([LIKE], {}) if op.endswith("Like") else ([], {"shape": [COUNT]})
    [y] = draw(tn, op, inputs, low=-2.0, high=6.0, **shape)
    shares = np.histogram(y, 4, (-2, 6))[0] / COUNT
    assert shares.sum() == pytest.approx(1) and np.abs(shares - 0.25).max() < MARGIN / 2


def test_bernoulli_follows_each_probability(tn):
    probabilities = np.array([0, 0.2, 0.9, 1], np.float32)
    [y] = draw(tn, "Bernoulli", [np.tile(probabilities, (COUNT, 1))])
    assert set(np.unique(y)) == {0, 1}
    np.testing.assert_allclose(y.mean(0), probabilities, atol=MARGIN / 2)


def test_multinomial_follows_each_row(tn):
    probabilities = np.array([[0.1, 0.3, 0.6], [0.7, 0.25, 0.05]], np.float32)
    [y] = draw(tn, "Multinomial", [np.log(probabilities)], [np.int32], sample_size=COUNT)
    assert y.dtype == np.int32
    np.testing.assert_allclose(
        [np.bincount(row) / COUNT for row in y], probabilities, atol=MARGIN / 2
    )


def test_dropout_in_training_scales_what_its_mask_keeps(tn):
    x = floats(COUNT)
    y, mask = draw(tn, "Dropout", [x, np.float32(0.75), np.array(True)], [np.float32, bool])
    np.testing.assert_allclose(y, x * mask * 4, rtol=1e-6)
    assert abs(mask.mean() - 0.25) < MARGIN / 2


def test_each_node_iteration_and_run_draws_afresh_and_a_reload_repeats_them(tn):
    model = parse("""
        draws (int64 n) => (float[4] a, float[4] b, float[?, 4] c) {
            a = RandomNormal<shape = [4]>()
            b = RandomNormal<shape = [4]>()
            c = Loop(n, "") <body = step (int64 i, bool go) => (bool on, float[4] noise) {
                on = Identity(go)
                noise = RandomNormal<shape = [4]>()
            }>
        }""")

    def two_runs():
        program = load(tn, model)
        return np.vstack(run(tn, program, ints(3)[0]) + run(tn, program, ints(3)[0]))

    first = two_runs()
    assert np.unique(first).size == 40
    np.testing.assert_array_equal(first, two_runs())
