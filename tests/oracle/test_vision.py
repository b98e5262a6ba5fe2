"""Sampling and detection: every option, coordinates that are not finite, and memory."""

import itertools

import numpy as np
import pytest

from .cases import vision
from .peers import torch
from .session import Session, TenonError, open_device

IMAGE = np.arange(1.0, 13).reshape(1, 1, 3, 4)
PADDINGS = ["zeros", "border", "reflection"]


def sampled(tn, image, grid, *options):
    return tn.download(tn.grid_sample(tn.tensor(image, "f64"), tn.tensor(grid, "f64"), *options))


def each_option():
    # Quarters fall on elements, on edges and halfway between elements.
    grid = np.stack(np.meshgrid(*[np.arange(-14, 15) / 4] * 2), -1)[None]
    for options in itertools.product(vision.MODES, PADDINGS, [False, True]):
        yield IMAGE, grid, *options
        yield IMAGE[:, :, :1], grid, *options


@pytest.mark.thorough
def test_each_mode_agrees_with_numpy_under_each_padding(tn):
    for image, grid, *options in each_option():
        some = grid[:, ::7]
        expected = vision.grid_sample(image, some, *options)
        got = sampled(tn, image, some, *options).values
        np.testing.assert_allclose(got, expected, atol=1e-12, err_msg=str(options))


@pytest.mark.peers
def test_each_mode_and_its_slope_agree_with_pytorch_under_each_padding(tn):
    for image, grid, *options in each_option():
        theirs = torch.tensor(grid, requires_grad=True)
        expected = vision.torch_grid_sample(torch.tensor(image), theirs, *options)
        expected.sum().backward()
        ours = tn.watch(tn.tensor(grid, "f64"))
        result = tn.grid_sample(tn.tensor(image, "f64"), ours, *options)
        got = tn.download_all([result, *tn.gradients(tn.sum_all(result), [ours])])
        for mine, want in zip(got, (expected.detach(), theirs.grad)):
            np.testing.assert_allclose(mine.values, want, atol=1e-11, err_msg=str(options))


@pytest.mark.parametrize("mode", vision.MODES)
def test_a_coordinate_that_is_not_finite_reads_the_padding_or_gives_nan(tn, mode):
    grid = [[[[x, 0] for x in (-np.inf, np.inf, np.nan)]]]
    for padding, ends in zip(PADDINGS, ([0, 0], [5, 8], [np.nan, np.nan])):
        got = sampled(tn, IMAGE, grid, mode, padding).values
        np.testing.assert_allclose(got.ravel(), [*ends, np.nan], err_msg=padding)


def test_zeros_outside_hide_a_nan_on_the_edge(tn):
    assert sampled(tn, IMAGE * np.nan, [[[[3, 0]]]]).values.item() == 0


def pooled(tn, boxes, *options):
    boxes = tn.tensor(boxes, "f64")
    return tn.download(tn.roi_align(tn.tensor(IMAGE, "f64"), boxes, [2, 1], 1.0, *options)).values


@pytest.mark.parametrize("options", [(-1, True), (0, False), (3, True)])
def test_boxes_may_be_empty_inverted_or_far_larger_than_the_image(tn, options):
    boxes = np.array([[0, 1, 1, 1, 1], [0, 3, 2, 1, 0], [0, -90.3, -41, 70, 55], [0, 9, 9, 12, 12]])
    expected = vision.roi_align(IMAGE, boxes, [2, 1], 1, *options)
    np.testing.assert_allclose(pooled(tn, boxes, *options), expected, atol=1e-13)


def test_a_vast_box_ends_and_one_that_is_not_finite_spoils_only_itself(tn):
    boxes = [[0, 0, 0, 1e12, 2], [0, 0, 0, np.inf, 2], [0, np.nan, 0, 2, 2], [0, 0, 0, 2, 2]]
    got = pooled(tn, boxes, -1, True)[:, 0, :, 0]
    # In the first, the samples at 0 to 4 of each row read its elements, and then the last again.
    np.testing.assert_allclose(got, [[14e-12, 34e-12], [np.nan] * 2, [np.nan] * 2, [1.5, 5.5]])


def test_a_box_of_an_image_that_is_not_there_is_named(tn):
    with pytest.raises(TenonError, match=r"roi_align: bad batch index .* index 1 .* size 1$"):
        pooled(tn, [[1, 0, 0, 2, 2]], 2)


def test_suppression_keeps_ties_in_order_and_stops_at_the_limit(tn):
    boxes = vision.boxes(60).draw(np.random.default_rng(0), (60, 4), None)
    scores = np.arange(60.0) % 7
    for threshold, limit in ((0.3, -1), (0.3, 4), (0.3, 0), (0, -1), (1, -1)):
        kept = tn.nms(tn.tensor(boxes, "f64"), tn.tensor(scores), threshold, limit)
        assert (
            tn.download(kept).values.tolist()
            == vision.nms(boxes, scores, threshold, limit).tolist()
        )


def test_suppression_takes_any_score_and_boxes_with_no_area(tn):
    unit, point = [0, 0, 1, 1], [0.5] * 4
    boxes = tn.tensor([unit, unit, point, point, [np.nan] * 4, [1, 1, 0, 0]])
    scores = tn.tensor([np.inf, np.nan, -np.inf, 2, 1, 0])
    assert tn.download(tn.nms(boxes, scores, 0.5)).values.tolist() == [1, 3, 4, 5, 2]


def peak_bytes(function):
    with open_device() as device, Session(device) as own:
        own.eval(function(own))
        return own.get_stat(device, "peak_bytes")


@pytest.mark.only_on("cpu")
def test_the_memory_of_suppression_is_linear_in_the_boxes():
    count = 20_000
    boxes = vision.boxes(count).draw(np.random.default_rng(0), (count, 4), None)
    used = peak_bytes(lambda tn: [tn.nms(tn.tensor(boxes), tn.tensor(np.arange(count)), 0.3)])
    assert used < 200 * count


@pytest.mark.only_on("cpu")
@pytest.mark.parametrize("is_adaptive", [False, True])
def test_the_memory_of_pooling_and_its_gradient_does_not_grow_with_the_samples(is_adaptive):
    def pool(tn, ratio):
        x = tn.watch(tn.tensor(np.ones((1, 64, 28, 28))))
        boxes = tn.tensor([[0, 0, 0, 7 * ratio, 7 * ratio]] * 50)
        result = tn.roi_align(x, boxes, [7], 1.0, -1 if is_adaptive else ratio)
        return [result, *tn.vjp([result], [result], [x])]

    assert peak_bytes(lambda tn: pool(tn, 4)) < 1.01 * peak_bytes(lambda tn: pool(tn, 1))
