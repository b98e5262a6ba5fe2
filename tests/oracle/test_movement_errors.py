"""Mistakes with the ops that move data are named with their values; hostile integers are safe."""

import itertools
import re

import numpy as np
import pytest

from .session import TenonError
from .table import Row, data, exactly, indices, load, mask

X = data(2, 3)
IMAGE = data(1, 2, 4, 4)
ROWS = indices(4, below=2)
KEY = indices(2, below=9, dtype="u64")
GRID = data(1, 3, 3, 2)
BOX = exactly([[0, 0, 0, 2, 2]], "f32")
ROW_WINDOWS = [[1], [0], [], [], [0], 1]

MISTAKES = {
    "SHAPE_MISMATCH": [
        ("reshape", [X, [4, 2]], "f32[2,3] does not fit the shape [4,2]"),
        ("reshape", [X, [4, -1]], "f32[2,3] does not fit the shape [4,-1]"),
        ("squeeze", [X, [1]], "axis 1 of f32[2,3] does not have size 1"),
        ("broadcast_to", [X, [2, 4]], "f32[2,3] does not broadcast to [2,4]"),
        ("broadcast_to", [X, [3]], "f32[2,3] does not broadcast to [3]"),
        ("extract_diag", [X, 0, 1], "axes 0 and 1 of f32[2,3] differ"),
        ("split", [X, [1, 1], 1], "[1,1] do not add up to axis 1 of f32[2,3]"),
        ("concatenate", [[X, data(2, 4)], 0], "part 0 is f32[2,3], part 1 is f32[2,4]"),
        ("stack", [[X, X, data(3)]], "part 0 is f32[2,3], part 2 is f32[3]"),
        ("pad", [X, data(1), [], []], "value is f32[1]"),
        ("pad_reflect", [X, [2, 0], []], "width 2 must be less than the size 2 of axis 0"),
        ("pad_edge", [data(0), [1], [0]], "axis 0 has size 0"),
        ("tril", [data(3)], "x is f32[3]"),
        ("take_along_axis", [X, indices(3, 1, below=1), 1], "f32[2,3] and indices is i64[3,1]"),
        ("index_add", [X, ROWS, data(4, 2)], "f32[4,2] does not broadcast to [4,3]"),
        ("dynamic_slice", [X, indices(3, below=1), [1, 1]], "starts is i64[3]"),
        ("dynamic_update_slice", [X, data(1, 4), indices(2, below=1)], "[1,4] does not fit"),
        ("gather", [X, ROWS, *ROW_WINDOWS, [1, 4]], "size 4 does not fit axis 1 of f32[2,3]"),
        ("gather", [X, ROWS, [1], [0], [], [], [0], 0, [1, 3]], "i64[4] have length 4"),
        (
            "scatter",
            [X, ROWS, data(5, 3), *ROW_WINDOWS],
            "f32[5,3], but the indices call for [4,3]",
        ),
        ("top_k", [X, 4], "k is 4, but axis 1 of f32[2,3]"),
        ("max_pool", [X, [2]], "x is f32[2,3]"),
        ("avg_pool", [IMAGE, [5]], "spans 5 does not fit axis 2 of f32[1,2,4,4]"),
        ("batch_norm", [IMAGE, data(2), data(3)], "variance is f32[3]"),
        ("group_norm", [IMAGE, None, None, 3], "f32[1,2,4,4] do not divide into 3 groups"),
        ("rotary_embedding", [X, data(2, 1)], "x is f32[2,3] and angles is f32[2,1]"),
        ("xavier_normal", [KEY, [3]], "shape is [3]"),
        ("masked_select", [X, mask(2)], "x is f32[2,3] and mask is bool[2]"),
        ("searchsorted", [data(), X], "sequence is f32[], but needs an axis"),
        ("searchsorted", [X, data(3, 3)], "sequence is f32[2,3] and values is f32[3,3]"),
        ("grid_sample", [X, GRID], "x is f32[2,3]"),
        ("grid_sample", [IMAGE, data(1, 3, 3, 3)], "grid is f32[1,3,3,3]"),
        ("grid_sample", [IMAGE, data(2, 3, 3, 2)], "the batch of f32[1,2,4,4]"),
        ("roi_align", [X, BOX, [2]], "x is f32[2,3]"),
        ("roi_align", [IMAGE, data(2, 4), [2]], "boxes is f32[2,4], but must be [count, 5]"),
        ("nms", [data(2, 4), data(3), 0.5], "boxes is f32[2,4] and scores is f32[3]"),
    ],
    "INVALID_ARGUMENT": [
        ("reshape", [X, [-1, -1]], "only one size may be -1"),
        ("reshape", [X, [-2, -3]], "the size -2 is negative"),
        ("reshape", [data(0, 3), [0, -1]], "the -1 in [0,-1] could be any size"),
        ("permute", [X, [0]], "[0] do not name each axis of f32[2,3]"),
        ("permute", [X, [1, -1]], "axis 1 is repeated in [1,-1]"),
        ("flatten", [X, 1, 0], "first axis 1 comes after the last, 0"),
        ("unsqueeze", [X, 3], "axis 3 is out of range for rank 3"),
        ("slice", [X, [0], [1], [0]], "the step is 0"),
        ("slice", [X, [0, 0], [1]], "starts [0,0], stops [1]"),
        ("narrow", [X, 0, 0, -1], "length is -1"),
        ("concatenate", [[]], "no parts"),
        ("tile", [X, [-1]], "is -1, but must be at least 0"),
        ("pad", [X, None, [1], []], "low is [1], but needs an entry for each axis of f32[2,3]"),
        ("pad", [X, None, [-2, 0], [-1, 0]], "a padded size is -1"),
        ("arange_float", [0.0, float("inf")], "stop inf"),
        ("embedding", [X, ROWS, 2], "padding_index is 2"),
        ("gather", [X, ROWS, [1], [2], [], [], [0], 1, [1, 3]], "collapsed_axes: axis 2 is out"),
        ("gather", [X, ROWS, [], [0], [], [], [0], 1, [1, 3]], "a window keeps 1 of x's axes"),
        ("gather", [X, ROWS, *ROW_WINDOWS, [2, 3]], "axis 0 is dropped, but its slice size is 2"),
        ("random_integers", [KEY, [2], 3, 3], "low is 3, which is not below high, 3"),
        ("random_integers", [KEY, [2], 0, 257, "u8"], "u8 does not hold the range from 0 to 257"),
        ("max_pool", [IMAGE, [2, 2, 2]], "window is [2,2,2]"),
        ("max_pool", [IMAGE, [2], [0]], "stride is 0"),
        ("resize_linear", [IMAGE, [2], True, True], "antialias cannot be combined with align"),
        ("avg_pool", [IMAGE, [3], [], [2]], "padding 2 is more than half"),
        ("dropout", [X, KEY, 1.5], "probability is 1.5"),
        ("batch_norm_train", [data(1, 3)], "values in a channel is 1"),
        ("resize_cubic", [IMAGE, [2], True, True], "antialias cannot be combined with align"),
        ("unique", [X, [0, 1]], "axes is [0,1], but may hold at most one axis"),
        ("unique", [X, [2]], "axis 2 is out of range for rank 2"),
        ("grid_sample", [data(1, 2, 0, 4), GRID], "the size of a spatial axis is 0"),
        ("roi_align", [IMAGE, BOX, [0]], "a size is 0"),
        ("roi_align", [IMAGE, BOX, [2], float("inf")], "spatial_scale is inf"),
        ("roi_align", [IMAGE, BOX, [2], 1.0, 1025], "sampling_ratio is 1025"),
        ("nms", [data(2, 4), data(2), 1.5], "iou_threshold is 1.5"),
        ("nms", [data(2, 4), data(2), 0.5, -2], "limit is -2"),
    ],
    "TYPE_MISMATCH": [
        ("index_select", [X, data(2)], "indices is f32[2], but must hold integers"),
        ("random_normal", [X, [2]], "key is f32[2,3]"),
        ("random_uniform", [KEY, [2], "i32"], "dtype is i32"),
        ("masked_select", [X, X], "mask is f32[2,3], but must hold bools"),
        ("grid_sample", [IMAGE, indices(1, 3, 3, 2, below=1)], "a float, but is i64[1,3,3,2]"),
        ("roi_align", [IMAGE, indices(1, 5, below=1), [2]], "a float, but is i64[1,5]"),
    ],
    "INDEX_OUT_OF_RANGE": [
        ("select", [X, 1, -4], "index -4 is out of range for axis 1 of f32[2,3]"),
        ("narrow", [X, 1, 2, 2], "2 elements from 2 do not lie inside axis 1 of f32[2,3]"),
        ("index_add", [data(0, 3), ROWS, data()], "axis 0 of size 0"),
    ],
    "LIMIT_EXCEEDED": [
        ("zeros", [[2**31, 2**31]], "2^56 bytes"),
        ("reshape", [data(), [1] * 33], "rank 33"),
    ],
}


def attempt(tn, op, arguments):
    call = Row(op, tuple(arguments), numpy=None)
    return call.record(tn, map(tn.upload, call.draw("f32")))


@pytest.mark.parametrize(
    ("code", "op", "arguments", "words"),
    [pytest.param(code, *case, id=case[0]) for code, cases in MISTAKES.items() for case in cases],
)
def test_a_mistake_names_the_op_and_the_values(tn, code, op, arguments, words):
    with pytest.raises(TenonError, match=f"^{op}: .*{re.escape(words)}") as failure:
        attempt(tn, op, arguments)
    assert failure.value.code == getattr(tn, code)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("index", [3, -1, 2**32, 2**63 - 1, -(2**63)])
def test_an_index_out_of_range_is_named_with_the_size(tn, index):
    chosen, x = exactly([0, index, 77], "i64"), data(3, 2)
    column = exactly([[0], [index], [77]], "i64")
    for op, arguments in [
        ("index_select", [x, chosen]),
        ("embedding", [x, chosen]),
        ("index_add", [x, chosen, data()]),
        ("one_hot", [chosen, 3]),
        ("take_along_axis", [x, column, 0]),
        ("put_along_axis", [x, column, data(), 0]),
        ("gather", [x, chosen, *ROW_WINDOWS, [1, 2]]),
        ("scatter", [x, chosen, data(3, 2), *ROW_WINDOWS, "max"]),
        ("dynamic_slice", [x, exactly([index, 0], "i64"), [2, 1]]),
        ("dynamic_update_slice", [x, data(1, 2), exactly([index, 0], "i64")]),
    ]:
        results = attempt(tn, op, arguments)
        with pytest.raises(
            TenonError, match=rf"index {index} is out of range .* size 3$"
        ) as failure:
            tn.download_all(results)
        assert failure.value.code == tn.INDEX_OUT_OF_RANGE


def test_a_window_that_overhangs_is_not_clamped(tn):
    overhanging = tn.dynamic_slice(tn.tensor(np.arange(5)), tn.tensor([3], "i64"), [3])
    with pytest.raises(TenonError, match="index 3 is out of range for a window of 3 in axis 0"):
        tn.download(overhanging)


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_the_first_bad_index_is_reported_at_any_thread_count(tn, threads):
    tn.set("threads", threads)
    chosen = np.zeros(100_000, int)
    chosen[40_000:] = np.arange(10, 60_010)
    with pytest.raises(TenonError, match="index 10 is"):
        tn.download(tn.index_select(tn.tensor([1, 2]), tn.tensor(chosen, "i64")))


def test_a_failed_scatter_leaves_its_variable_unchanged(tn):
    table = tn.variable(tn.tensor([1, 2, 3]), False)
    with pytest.raises(TenonError, match="index 3 is"):
        tn.assign(table, tn.index_add(table, tn.tensor([0, 3], "i64"), tn.scalar(10)))
        tn.synchronize(tn.device)
    assert tn.download(table).values.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("function", "good", "bad"),
    [
        (lambda tn, x: tn.reshape(x, [2, -1]), 4, 3),
        (lambda tn, x: tn.reshape(x, [2, 3]), 6, 5),
        (lambda tn, x: tn.squeeze(x, [0]), 1, 2),
        (lambda tn, x: tn.broadcast_to(x, [2, 4]), 4, 1),
        (lambda tn, x: tn.narrow(x, 0, 1, 3), 4, 3),
        (lambda tn, x: tn.select(x, 0, -2), 2, 1),
        (lambda tn, x: tn.split(x, [2, -1])[0], 2, 1),
        (lambda tn, x: tn.pad(x, None, [-3], [0]), 3, 2),
        (lambda tn, x: tn.pad_reflect(x, [2], [0]), 3, 2),
        (lambda tn, x: tn.pad_edge(x, [0], [2]), 1, 0),
        (lambda tn, x: tn.stack([x, tn.ones([2], "f32")]), 2, 3),
        (lambda tn, x: tn.top_k(x, 3)[0], 3, 2),
        (lambda tn, x: tn.dynamic_slice(x, tn.tensor([0], "i64"), [3]), 3, 2),
        (lambda tn, x: tn.index_add(x, tn.tensor([0], "i64"), tn.scalar(1)), 1, 0),
        (lambda tn, x: tn.max_pool(tn.reshape(x, [1, 1, -1]), [3]), 3, 2),
    ],
)
def test_a_size_that_breaks_an_op_is_refused_by_its_symbol(tn, function, good, bad):
    x = tn.placeholder("f32", [tn.symbol("length")])
    program = tn.compile([x], [function(tn, x)])
    tn.run(program, [tn.ones([good], "f32")])
    with pytest.raises(TenonError, match=f"length = {bad}"):
        tn.run(program, [tn.ones([bad], "f32")])


def with_each_integer_replaced(arguments, hostile):
    for position, argument in enumerate(arguments):
        if type(argument) is int:
            yield [*arguments[:position], hostile, *arguments[position + 1 :]]
        elif isinstance(argument, list):
            for changed in with_each_integer_replaced(argument, hostile):
                yield [*arguments[:position], changed, *arguments[position + 1 :]]


@pytest.mark.parametrize("hostile", [-(2**63), 2**63 - 1, 2**62, -(2**52), 2**31 - 1, -1, 0])
def test_any_integer_argument_gives_a_result_or_an_error(tn, hostile):
    tn.set("memory_limit", 2**22)
    rows = [row for row in load().values() if not row.call]
    for _, same_op in itertools.groupby(rows, lambda row: row.op):
        row = next(same_op)
        (dtype,) = row.tried("f32")
        for arguments in with_each_integer_replaced(row.arguments, hostile):
            changed = Row(row.op, tuple(arguments), numpy=None)
            try:
                tn.eval(changed.record(tn, map(tn.upload, row.draw(dtype))))
                tn.synchronize(tn.device)
            except TenonError as error:
                assert error.code != tn.INTERNAL, error.message
