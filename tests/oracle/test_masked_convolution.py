"""Under `TN_CONV_KERNEL_DIRECT`, what lies behind a weight of 0 changes no bit of a result."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray

from .cases.convolutions import conv
from .session import Session

Floats = NDArray[np.float32]
CHANNELS = 32
CAUSAL = np.array([1, 1, 1, 1, 1, 0, 0, 0, 0], np.float32).reshape(3, 3)


def uniform(seed: int, *shape: int) -> Floats:
    return np.random.default_rng(seed).uniform(-1, 1, shape).astype(np.float32)


def changed(x: Floats, pixels: slice) -> Floats:
    """With other, much larger values at those pixels, counted in raster order."""
    flat = x.reshape(*x.shape[:2], -1).copy()
    flat[..., pixels] = 1000 * uniform(9, *flat[..., pixels].shape)
    return flat.reshape(x.shape)


def bits(x: Floats, pixels: slice) -> NDArray[np.uint32]:
    return x.reshape(*x.shape[:2], -1)[..., pixels].view(np.uint32)


@pytest.fixture(autouse=True)
def direct(tn: Session) -> None:
    tn.set_option(tn.scope, "conv_kernel", tn.CONV_KERNEL_DIRECT)


@pytest.mark.parametrize("op", ["conv", "conv_transpose"])
@pytest.mark.parametrize(
    ("image", "groups"), [((64,), 1), ((8, 8), 1), ((8, 8), 2), ((1, 8, 8), 1)]
)
def test_a_causal_layer_and_its_gradients_ignore_the_masked_pixels(
    tn: Session, op: str, image: tuple[int, ...], groups: int
) -> None:
    mask = CAUSAL[1] if len(image) == 1 else CAUSAL.reshape(*image[:-2], 3, 3)
    weight = tn.tensor(uniform(1, CHANNELS, CHANNELS // groups, *mask.shape) * mask)
    padding = [taps // 2 for taps in mask.shape]
    # The cut lies inside a tile of every Winograd method. A transposed layer looks the other way.
    seen, hidden = slice(None, 27), slice(27, None)
    if op == "conv_transpose":
        seen, hidden = hidden, seen

    def results(x: Floats, upstream: Floats) -> list[Floats]:
        watched, cotangent = tn.watch(tn.tensor(x)), tn.watch(tn.tensor(upstream))
        y = getattr(tn, op)(watched, weight, padding=padding, groups=groups)
        [gradient] = tn.gradients(tn.sum_all(tn.mul(y, cotangent)), [watched])
        [second] = tn.gradients(tn.sum_all(tn.mul(gradient, tn.tensor(x))), [cotangent])
        return [each.values for each in tn.download_all([y, gradient, second])]

    x, upstream = uniform(2, 2, CHANNELS, *image), uniform(3, 2, CHANNELS, *image)
    before = results(x, upstream)
    after = results(changed(x, hidden), changed(upstream, seen))
    for old, new, pixels in zip(before, after, [seen, hidden, seen]):
        assert_array_equal(bits(new, pixels), bits(old, pixels))
        assert not np.array_equal(new, old)


def test_a_weights_gradient_ignores_pixels_whose_upstream_gradient_is_zero(tn: Session) -> None:
    x, upstream = uniform(2, 2, CHANNELS, 16, 16), uniform(3, 2, CHANNELS, 16, 16)
    upstream[:, :, 5:] = 0

    def gradient(x: Floats) -> NDArray[np.uint32]:
        weight = tn.watch(tn.tensor(uniform(1, CHANNELS, CHANNELS, 3, 3)))
        y = tn.conv(tn.tensor(x), weight, padding=[1])
        [found] = tn.gradients(tn.sum_all(tn.mul(y, tn.tensor(upstream))), [weight])
        return bits(tn.download(found).values, slice(None))

    assert_array_equal(gradient(changed(x, slice(6 * 16, None))), gradient(x))


def test_a_direct_layer_is_accurate_after_its_weight_was_packed_for_winograd(tn: Session) -> None:
    x, weight = uniform(2, 1, CHANNELS, 8, 8), uniform(1, CHANNELS, CHANNELS, 3, 3)
    expected = conv(x.astype("f8"), weight.astype("f8"), None, padding=[1])
    operands = tn.tensor(x), tn.tensor(weight)
    for kernel in [tn.CONV_KERNEL_AUTO] * 2 + [tn.CONV_KERNEL_DIRECT] * 2:
        tn.set_option(tn.scope, "conv_kernel", kernel)
        assert_allclose(tn.download(tn.conv(*operands, padding=[1])).values, expected, atol=2e-4)
