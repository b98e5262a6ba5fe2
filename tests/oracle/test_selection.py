"""Searching and selecting by value: special values, programs, and work that is done once."""

import numpy as np
import pytest

from .cases.selection import unique

SPECIAL = [np.nan, 0.0, np.inf, -0.0, 1, -np.inf, np.nan, 1]


def values(tn, tensors):
    return [each.values for each in tn.download_all(list(tensors))]


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_search_takes_nan_as_the_largest_value(tn, side):
    sequence = np.sort(SPECIAL)
    found = tn.searchsorted(tn.tensor(sequence), tn.tensor(SPECIAL), side == "right")
    assert tn.download(found).values.tolist() == np.searchsorted(sequence, SPECIAL, side).tolist()


def test_a_search_is_exact_for_a_scalar_outside_the_type(tn):
    sequence = tn.tensor([0, 7, 255], "u8")
    found = [tn.searchsorted(sequence, x) for x in (tn.scalar_int(256), tn.scalar(6.5))]
    assert values(tn, found) == [3, 1]


def test_zeros_of_either_sign_are_one_value_and_each_nan_is_its_own(tn):
    found, inverse, counts = values(tn, tn.unique(tn.tensor(SPECIAL)))
    np.testing.assert_array_equal(found, [-np.inf, 0, 1, np.inf, np.nan, np.nan])
    assert not np.signbit(found[1])
    assert inverse.tolist() == [4, 1, 3, 1, 2, 0, 5, 2]
    assert counts.tolist() == [1, 2, 2, 1, 1, 1]


def test_a_repeated_value_gives_its_gradient_to_its_first_appearance(tn):
    x = tn.watch(tn.tensor([5, 2, 5, 2]))
    [gradient] = tn.vjp([tn.unique(x)[0]], [tn.tensor([10, 20])], [x])
    assert tn.download(gradient).values.tolist() == [20, 10, 0, 0]


@pytest.mark.parametrize("number", [0, 3])
def test_a_tensor_of_rank_zero_is_one_element(tn, number):
    x, count = tn.tensor(number), int(number != 0)
    indices, chosen = values(tn, [tn.nonzero(x), tn.masked_select(x, tn.cast(x, "bool"))])
    assert (indices.shape, chosen.tolist()) == ((count, 0), [number] * count)
    assert [each.tolist() for each in values(tn, tn.unique(x))] == [[number], 0, [1]]


@pytest.mark.parametrize("ascending", [True, False])
def test_a_program_finds_the_distinct_rows_of_any_matrix(tn, ascending):
    x = tn.placeholder("i32", [tn.symbol("rows"), tn.symbol("columns")])
    program = tn.compile([x], list(tn.unique(x, [0], ascending)))
    for shape in ((20, 3), (4, 0)):
        matrix = np.random.default_rng(0).integers(0, 2, shape)
        results = values(tn, tn.run(program, [tn.tensor(matrix, "i32")]))
        for got, want in zip(results, unique(matrix, [0], ascending), strict=True):
            assert got.tolist() == want.tolist()


def test_one_size_from_data_may_depend_on_another(tn):
    x = tn.placeholder("f32", [6])
    counts = tn.unique(tn.masked_select(x, tn.gt(x, tn.scalar(0))))[2]
    program = tn.compile([x], [counts])
    for given, expected in (([2, -1, 2, 1, 0, 2], [1, 3]), ([0] * 6, []), ([4] * 6, [6])):
        assert values(tn, tn.run(program, [tn.tensor(given)]))[0].tolist() == expected


def test_a_program_follows_a_mask_that_is_a_variable(tn):
    x, chosen = tn.placeholder("f32", [3]), tn.variable(tn.tensor([1, 0, 0], "bool"), False)
    program = tn.compile([x], [tn.masked_select(x, chosen)])
    tn.assign(chosen, tn.tensor([0, 1, 1], "bool"))
    assert values(tn, tn.run(program, [tn.tensor([4, 5, 6])]))[0].tolist() == [5, 6]


def test_what_the_count_came_from_is_not_computed_again(tn):
    a = tn.tensor(np.arange(-8, 8).reshape(4, 4))
    product = tn.matmul(a, a)
    assert "dot" in tn.string(tn.explain([product]))
    chosen = tn.masked_select(product, tn.gt(product, tn.scalar(0)))
    assert "dot" not in tn.string(tn.explain([chosen]))
