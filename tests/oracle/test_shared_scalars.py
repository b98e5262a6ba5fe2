"""A scalar that belongs to no device has one buffer, which every device reads."""

import numpy as np
import pytest

from .session import Session, library, open_device

pytestmark = pytest.mark.only_on("cpu")


def convolve_three_times(device: int, scalar: int) -> None:
    with Session(device) as tn:
        x = np.arange(64.0).reshape(1, 1, 8, 8)
        for _ in range(3):
            y = tn.conv(tn.tensor(x), tn.reshape(scalar, [1, 1, 1, 1]))
            np.testing.assert_array_equal(tn.download(y).values, 2 * x)


def test_no_device_keeps_or_finds_a_packing_of_it() -> None:
    tn = library()
    scalar = tn.cast(0, tn.scalar(0, 2), "f32")
    with open_device() as first, open_device() as second:
        for device in (first, second):
            convolve_three_times(device, scalar)
            assert tn.get_stat(device, "packed_misses") == 3
            assert tn.get_stat(device, "packed_entries") == 0
    tn.release(scalar)
