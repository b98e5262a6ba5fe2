"""A tensor with more elements than 32 bits can count. It takes 2 GB."""

import pytest
from numpy.testing import assert_array_equal


@pytest.mark.large
def test_a_tensor_of_more_than_two_to_the_31_elements_is_summed_and_indexed(tn):
    count = 2**31 + 5
    x = tn.concatenate([tn.ones([count - 1], "u8"), tn.tensor([7], "u8")])
    tn.eval([x])
    assert tn.download(tn.sum_all(x)).values == count + 6
    assert tn.download(tn.select(x, 0, -1)).values == 7
    chosen = tn.index_select(x, tn.tensor([count - 1, count - 2], "i64"))
    assert_array_equal(tn.download(chosen).values, [7, 1])
