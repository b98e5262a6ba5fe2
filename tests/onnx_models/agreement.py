"""When a model's outputs agree with the oracle's."""

import numpy as np


def assert_agree(got, want, tolerance, what):
    """Names, types and shapes must be equal, and so must integers. A float may be off by
    `tolerance` times the largest value of its output, since sums cancel."""
    assert list(got) == list(want), what
    for name, expected in want.items():
        where = f"{name} at {what}"
        assert (got[name].dtype, got[name].shape) == (expected.dtype, expected.shape), where
        if expected.dtype.kind == "f":
            assert np.isfinite(expected).all() and expected.any(), f"a degenerate oracle: {where}"
            bound = tolerance * np.abs(expected).max()
            np.testing.assert_allclose(got[name], expected, rtol=0, atol=bound, err_msg=where)
        else:
            np.testing.assert_array_equal(got[name], expected, err_msg=where)
