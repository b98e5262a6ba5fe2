"""The comparison of outputs that comes before any timing, and that of two builds' times."""

import numpy as np
import pytest
from report import is_slower
from timing import Timing, relative_error


def test_the_error_is_that_of_the_worst_output_over_its_largest_value():
    expected = [np.array([1.0, -8.0]), np.array([4.0])]
    assert relative_error([np.array([2.0, -8.0]), np.array([5.0])], expected) == 0.25


def test_a_row_with_no_outputs_agrees_with_itself():
    assert relative_error([], []) == 0


def test_an_output_of_zeros_agrees_with_itself() -> None:
    assert relative_error([np.zeros(2)], [np.zeros(2)]) == 0


def test_a_missing_output_never_agrees():
    assert relative_error([], [np.ones(2)]) == np.inf


def test_a_nan_never_agrees():
    assert np.isnan(relative_error([np.ones(1), np.array([np.nan])], [np.ones(1), np.ones(1)]))


@pytest.mark.parametrize(
    ("ours", "spread", "expected"),
    [(1.2, 0.05, True), (1.2, 0.15, False), (1.04, 0, False), (1.1, None, True), (0.5, 0, False)],
)
def test_a_build_is_slower_only_beyond_the_noise(
    ours: float, spread: float | None, expected: bool
) -> None:
    assert is_slower(Timing(ours, spread), Timing(1, spread)) == expected
