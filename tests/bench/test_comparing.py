"""The comparison of outputs that comes before any timing."""

import numpy as np
from timing import relative_error


def test_the_error_is_that_of_the_worst_output_over_its_largest_value():
    expected = [np.array([1.0, -8.0]), np.array([4.0])]
    assert relative_error([np.array([2.0, -8.0]), np.array([5.0])], expected) == 0.25


def test_a_row_with_no_outputs_agrees_with_itself():
    assert relative_error([], []) == 0


def test_a_missing_output_never_agrees():
    assert relative_error([], [np.ones(2)]) == np.inf


def test_a_nan_never_agrees():
    assert np.isnan(relative_error([np.ones(1), np.array([np.nan])], [np.ones(1), np.ones(1)]))
