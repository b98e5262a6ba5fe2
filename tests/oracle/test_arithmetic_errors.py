"""A bad axis, shape, type or setting gives an error that names the op and the values."""

import re

import pytest

from .session import TenonError
from .table import Row, data, indices

X = data(2, 3)
LABELS = indices(2, below=3)

BAD_SHAPES = [
    ("add", [X, data(4)], "f32[2,3] and f32[4]"),
    ("gt", [X, data(4)], "f32[2,3] and f32[4]"),
    ("mul", [data(2, dtype="complex64"), data(4)], "complex64[2] and f32[4]"),
    ("where", [data(4, dtype="bool"), X, X], "bool[4], f32[2,3] and f32[2,3]"),
    ("amax", [data(2, 0), [1]], "axis 1 of f32[2,0]"),
    ("argmin", [data(0, 2), 0], "axis 0 of f32[0,2]"),
    ("matmul", [data(32, 256), data(128, 10)], "differ: a is f32[32,256], b is f32[128,10]"),
    ("matmul", [data(2, 1, 3), data(4, 3, 1)], "a is f32[2,1,3], b is f32[4,3,1]"),
    ("matmul", [data(), X], "a is f32[], b is f32[2,3]"),
    ("linear", [X, data(3, 2)], "x is f32[2,3], weight is f32[3,2]"),
    ("linear", [X, data(5, 3), data(3)], "weight is f32[5,3], bias is f32[3]"),
    ("dot_general", [X, X, [0], [1]], "axis 0 of a, f32[2,3], and axis 1 of b, f32[2,3]"),
    ("einsum", [[X, X], "ij,jk"], "operand 1, f32[2,3], does not match the earlier size 3 of j"),
    ("einsum", [[X], "ijk"], '"ijk" does not fit operand 0, which is f32[2,3]'),
    ("cholesky", [X], "a is f32[2,3], but its matrices must be square"),
    ("svd", [data(3)], "a is f32[3], but needs two axes or more"),
    ("solve", [data(3, 3), X], "a is f32[3,3] and b is f32[2,3], but they need as many rows"),
    ("lstsq", [X, data(3)], "a is f32[2,3] and b is f32[3], but they need as many rows"),
    ("solve_triangular", [data(2, 2), X, True, False], "they need as many columns"),
    ("cholesky_solve", [data(3, 2, 1), data(4, 2, 2)], "factor is f32[4,2,2], b is f32[3,2,1]"),
    ("matrix_norm", [data(0, 2), "minus_two"], "a is f32[0,2], and has no elements"),
    ("cross_entropy", [X, indices(3, below=3)], "[2] for an input of f32[2,3], but is i64[3]"),
    ("cross_entropy", [X, LABELS, data(2)], "weight must have the shape [3]"),
    ("mse_loss", [data(4, 1), data(4)], "f32[4,1], but is f32[4]"),
    ("binary_cross_entropy", [X, X, data(2)], "weight is f32[2]"),
]
BAD_ARGUMENTS = [
    ("sum", [X, [2]], "axis 2 is out of range for rank 2"),
    ("mean", [X, [1, -1]], "axis 1 is repeated in [1,-1]"),
    ("var", [X, [-3]], "axis -3 is out of range for rank 2"),
    ("argmax", [X, 2], "axis 2 is out of range for rank 2"),
    ("softmax", [X, -3], "axis -3 is out of range for rank 2"),
    ("dot_general", [X, X, [0], [0], [0], [1]], "axis 0 of a is both"),
    ("dot_general", [X, X, [0, 1], [0]], "[0,1] but b has [0]"),
    ("einsum", [[X], "ij,jk"], "2 subscripts, but there are 1 operands"),
    ("einsum", [[], ""], "there are 0 operands"),
    ("einsum", [[X], "i1"], '"i1" may hold only letters'),
    ("einsum", [[X], "...i..."], "one ellipsis"),
    ("einsum", [[X], "ij->k"], "k, which no operand has"),
    ("einsum", [[X], "ij->ii"], "i twice"),
    ("pinv", [X, -1.0], "atol must be at least 0, but is -1"),
    ("lstsq", [X, X, float("nan")], "rcond must be a number, but is nan"),
    ("clamp", [X], "min and max are both absent"),
    ("hardtanh", [X, 2.0, 1.0], "min 2 must be at most max 1"),
    ("cross_entropy", [X, LABELS, None, -100, "mean", 1.5], "label_smoothing must be from 0 to 1"),
    ("huber_loss", [X, X, "mean", 0.0], "delta must be above 0"),
    ("normalize", [X, [1], 2.0, -1.0], "epsilon is -1, but must be finite and not negative"),
    ("group_norm", [X, None, None, 1, float("inf")], "epsilon is inf, but must be finite"),
    ("clip_by_global_norm", [[X], -1.0], "max_norm must be at least 0, but is -1"),
]
BAD_TYPES = [
    ("bitwise_and", [X, data(3, dtype="i32")], "f32[2,3] and i32[3]"),
    ("nll_loss", [X, data(2)], "integer classes, but is f32[2]"),
]
CASES = [
    pytest.param(code, *case, id=f"{case[0]}-{code.lower()}")
    for code, cases in [
        ("SHAPE_MISMATCH", BAD_SHAPES),
        ("INVALID_ARGUMENT", BAD_ARGUMENTS),
        ("TYPE_MISMATCH", BAD_TYPES),
    ]
    for case in cases
]


@pytest.mark.parametrize(("code", "op", "arguments", "words"), CASES)
def test_a_mistake_names_the_op_and_the_values(tn, code, op, arguments, words):
    call = Row(op, tuple(arguments), numpy=None)
    with pytest.raises(TenonError, match=f"^{op}: .*{re.escape(words)}") as failure:
        call.record(tn, map(tn.upload, call.draw("f32")))
    assert failure.value.code == getattr(tn, code)


@pytest.mark.parametrize("op", ["add", "matmul", "mse_loss"])
def test_a_symbol_never_broadcasts(tn, op):
    x = tn.placeholder("f32", [tn.symbol("length")])
    program = tn.compile([x], [getattr(tn, op)(x, tn.ones([4], "f32"))])
    tn.run(program, [tn.ones([4], "f32")])
    with pytest.raises(TenonError, match="length") as failure:
        tn.run(program, [tn.ones([1], "f32")])
    assert failure.value.code == tn.SHAPE_MISMATCH
