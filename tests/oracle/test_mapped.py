"""Every row under `vmap` and inside `scan`, with gradients, against one example at a time."""

import numpy as np
import pytest

from . import closures
from .arrays import Array, array, assert_close, is_differentiable

EXAMPLES = 2

pytestmark = pytest.mark.thorough

# No function holds a size from data, and the last row makes a variable of its input.
UNMAPPED = {"dynamic_truncate", "nonzero", "masked_select", "unique", "nms", "random_next"}


def is_mapped(row):
    samples_adaptively = row.op == "roi_align" and row.arguments[4] <= 0
    return row.op not in UNMAPPED and not samples_adaptively


def rows_with(inputs):
    return pytest.mark.rows(where=lambda row: len(row.inputs) >= inputs and is_mapped(row))


def by_vmap(tn, function, stacks):
    return closures.vmap(tn, function, *stacks)


def by_scan(tn, function, stacks):
    return closures.scan(tn, function, [], stacks)


def by_branches(tn, function, stacks):
    """Each example takes another branch, and so all run under a mask."""

    def either(flag, *inputs):
        return closures.cond(tn, flag, function, function, *inputs)

    return closures.vmap(tn, either, tn.tensor([1, 0], "bool"), *stacks)


def one_at_a_time(tn, function, stacks):
    results = [function(*(tn.select(x, 0, i) for x in stacks)) for i in range(EXAMPLES)]
    return [tn.stack(list(each), 0) for each in zip(*results)]


def examples_of(row, dtype):
    """For each input, its value in each example."""
    firsts = row.draw(dtype)
    random = np.random.default_rng(1)
    seconds = [spec.draw(random, x.shape, x.dtype) for spec, x in zip(row.inputs, firsts)]
    return [
        Array(np.stack([x.values, array(second, x.dtype).values]), x.dtype)
        for x, second in zip(firsts, seconds)
    ]


def values_and_gradients(tn, way, row, arrays, mapped, differentiates):
    positions = row.differentiated(arrays) if differentiates and row.has_gradient else []
    tensors = [
        tn.upload(x if index in mapped else Array(x.values[0], x.dtype))
        for index, x in enumerate(arrays)
    ]
    tensors = [tn.watch(x) if index in positions else x for index, x in enumerate(tensors)]

    def function(*own):
        given = dict(zip(mapped, own))
        return row.record(tn, [given.get(index, x) for index, x in enumerate(tensors)])

    outputs = way(tn, function, [tensors[index] for index in mapped])
    floats = [y for y in outputs if is_differentiable(tn.type_of(y))]
    if positions and floats:
        outputs += tn.vjp(floats, floats, [tensors[index] for index in positions])
    return tn.download_all(outputs)


def check(tn, way, row, dtype, mapped):
    arrays = examples_of(row, dtype)
    results, expected = (
        values_and_gradients(tn, each, row, arrays, mapped, is_differentiable(dtype))
        for each in (way, one_at_a_time)
    )
    for got, want in zip(results, expected, strict=True):
        assert_close(got, want, f"{dtype}, mapping {mapped}", 4 * row.slack)


@rows_with(inputs=1)
@pytest.mark.parametrize("way", [by_vmap, by_scan, by_branches])
def test_all_inputs_differ_between_examples(tn, row, way):
    for dtype in row.tried("i32", "f16", "f64", "complex64"):
        check(tn, way, row, dtype, list(range(len(row.inputs))))


@rows_with(inputs=2)
@pytest.mark.parametrize("way", [by_vmap, by_scan, by_branches])
def test_one_input_differs_and_the_others_are_captured(tn, row, way):
    (dtype,) = row.tried("f64")
    for index, spec in enumerate(row.inputs):
        is_captured_key = any(x.dtype == "u64" for x in row.inputs) and spec.dtype != "u64"
        if not is_captured_key:
            check(tn, way, row, dtype, [index])
