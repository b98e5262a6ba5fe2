"""Convolution's edge cases, its errors, and how it fuses."""

import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from .cases.convolutions import conv
from .session import TenonError


def uniform(*shape):
    return np.random.default_rng(sum(shape)).uniform(-1, 1, shape).astype(np.float32)


def launches_for(tn, tensor):
    before = tn.get_stat(tn.device, "kernel_launches")
    tn.eval([tensor])
    return tn.get_stat(tn.device, "kernel_launches") - before


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize(
    ("settings", "y", "dx", "dw"),
    [
        ({"stride": [2]}, [12, 34], [10, 1, 10, 1, 0], [4, 6]),
        ({"dilation": [2]}, [13, 24, 35], [10, 10, 11, 1, 1], [6, 12]),
        ({"padding": [3]}, [0, 0, 1, 12, 23, 34, 45, 50, 0, 0], [11] * 5, [15, 15]),
    ],
)
def test_gradients_reach_exactly_the_elements_that_were_read(tn, settings, y, dx, dw):
    inputs = [tn.watch(tn.tensor([[values]])) for values in ([1, 2, 3, 4, 5], [10, 1])]
    result = tn.conv(*inputs, **settings)
    found = tn.download_all([result, *tn.gradients(tn.sum_all(result), inputs)])
    for got, expected in zip(found, [y, dx, dw]):
        assert_array_equal(got.values, [[expected]])


@pytest.mark.parametrize("has_residual", [False, True])
@pytest.mark.parametrize("batch", [3, pytest.param(40, marks=pytest.mark.thorough)])
@pytest.mark.parametrize(
    ("channels", "outputs", "stride", "image"),
    [(32, 32, 1, (11, 70)), (64, 64, 1, (7, 131)), (32, 64, 2, (13, 133))],
)
def test_a_layer_with_bias_residual_and_relu_is_one_accurate_kernel(
    tn, channels, outputs, stride, image, batch, has_residual
):
    x = uniform(batch, channels, *image)
    weight, bias = uniform(outputs, channels, 3, 3), uniform(outputs)
    x.flat[0] = np.nan
    expected = conv(x.astype("f8"), weight.astype("f8"), bias, [stride], [1])
    y = tn.conv(tn.tensor(x), tn.tensor(weight), tn.tensor(bias), [stride], [1])
    if has_residual:
        residual = uniform(*expected.shape)
        y, expected = tn.add(y, tn.tensor(residual)), expected + residual
    y, expected = tn.relu(y), np.maximum(expected, 0)
    assert launches_for(tn, y) == 1
    got = tn.download(y).values
    assert np.isnan(got.flat[0])
    assert_array_equal(np.isnan(got), np.isnan(expected))
    assert np.nanmax(np.abs(got - expected)) <= 1e-5 * max(1, np.nanmax(expected))


def test_a_residual_block_is_one_kernel_a_layer(tn):
    x, weight, bias = uniform(2, 5, 6, 7), uniform(5, 5, 3, 3), uniform(5)

    def block(layer, add, relu, x):
        stem = relu(layer(x))
        return layer(relu(add(layer(relu(layer(stem))), stem)))

    w, b = tn.tensor(weight), tn.tensor(bias)
    y = block(lambda x: tn.conv(x, w, b, padding=[1]), tn.add, tn.relu, tn.tensor(x))
    assert launches_for(tn, y) == 4
    expected = block(
        lambda x: conv(x, weight, bias, padding=[1]), np.add, lambda x: x.clip(0), x.astype("f8")
    )
    assert np.abs(tn.download(y).values - expected).max() <= 1e-5 * np.abs(expected).max()


@pytest.mark.parametrize(
    ("op", "shapes", "settings", "message"),
    [
        ("conv", [(1, 3, 5), (4, 2, 3)], {}, "x is f32[1,3,5], but needs 2 channels"),
        ("conv", [(1, 2, 5), (4, 2)], {}, "weight is f32[4,2]"),
        ("conv", [(1, 2, 5), (4, 2, 0)], {}, "weight is f32[4,2,0]"),
        ("conv", [(1, 2, 5, 5), (4, 2, 3)], {}, "x is f32[1,2,5,5]"),
        ("conv", [(1, 2, 5), (4, 2, 3), (3,)], {}, "bias is f32[3]"),
        ("conv", [(1, 2, 5), (4, 2, 3)], {"dilation": [3]}, "spans 7 does not fit"),
        ("conv", [(1, 6, 5), (4, 2, 3)], {"groups": 3}, "does not divide into 3 groups"),
        ("conv", [(1, 2, 5), (4, 2, 3)], {"groups": 0}, "groups"),
        ("conv", [(1, 2, 5), (4, 2, 3)], {"stride": [0]}, "stride"),
        ("conv", [(1, 2, 5), (4, 2, 3)], {"stride": [1, 1]}, "stride is [1,1]"),
        ("conv", [(1, 2, 5), (4, 2, 3)], {"padding": [-1]}, "padding"),
        ("conv", [(1, 2, 5), (4, 2, 3)], {"dilation": [2**62]}, "dilation"),
        ("conv_transpose", [(1, 2, 5), (4, 2, 3)], {}, "needs 4 channels"),
        ("conv_transpose", [(1, 2, 5), (2, 2, 3)], {"output_padding": [1]}, "output_padding 1"),
        ("conv_transpose", [(1, 2, 5), (2, 2, 3)], {"padding": [4]}, "the padding leaves"),
    ],
)
def test_a_bad_argument_is_named(tn, op, shapes, settings, message):
    with pytest.raises(TenonError, match=f"{op}: .*{re.escape(message)}"):
        getattr(tn, op)(*(tn.tensor(np.zeros(shape)) for shape in shapes), **settings)
