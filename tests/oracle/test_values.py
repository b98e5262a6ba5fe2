"""Every row's values against NumPy: by type, layout, size, SIMD level and fusion."""

import itertools

import numpy as np
import pytest

from . import table
from .arrays import (
    ALL,
    COMPLEX,
    FLOATS,
    INTEGERS,
    NUMPY,
    array,
    assert_close,
    assert_same_bits,
    is_differentiable,
)
from .session import FUNCTIONS, TenonError
from .table import BATCH

# One type for each way of computing.
REPRESENTATIVE = ("u8", "i32", "i64", "f16", "f32", "f64", "complex64")

# These give tensors, but move values or history about and compute nothing of their own.
NOT_OPS = {
    *("from_host", "from_dlpack", "wrap", "copy_to", "scalar", "scalar_int", "dim_value"),
    *("read", "grad", "watch", "gradients", "vjp", "jvp", "stop_gradient", "detach"),
    *(
        "placeholder",
        "run",
        "program_input",
        "program_output",
        "call_input",
        "call_output",
        "call_upstream",
    ),
    *("store_get", "npy_load", "from_dlpack_unversioned", "jacobian", "hessian"),
    *("function_call", "recompute", "vmap", "scan", "while_loop", "cond"),
    *("quantize", "dequantize"),
}

elementwise_rows = pytest.mark.rows(where=lambda row: row.elementwise)
rows_with_inputs = pytest.mark.rows(where=lambda row: row.inputs)


def check(tn, row, arrays, dtype, batch=BATCH, upload=None):
    tensors = [(upload or tn.upload)(x) for x in arrays]
    results = tn.download_all(row.record(tn, tensors, batch))
    compare(row, results, row.expected(arrays, dtype, batch), f"{dtype}, batch {batch}")


def compare(row, results, expected, what):
    for got, want in zip(results, expected, strict=True):
        assert_close(got, want, what, row.slack, row.elementwise)


def test_every_public_op_has_a_row():
    def gives_tensors(function):
        outputs = [each for each in function["parameters"] if each["role"] == "output"]
        return any(each["type"] == "tensor" for each in [function["returns"], *outputs])

    ops = {name for name, function in FUNCTIONS.items() if gives_tensors(function)}
    assert ops - NOT_OPS == {row.op for row in table.load().values()}


def test_each_type_agrees_with_numpy(tn, row):
    for dtype in row.tried(*ALL):
        check(tn, row, row.draw(dtype), dtype)


@pytest.mark.rows(where=lambda row: row.refuses and row.types != ALL)
def test_other_types_are_refused_by_name(tn, row):
    for dtype in sorted(set(ALL) - set(row.types)):
        with pytest.raises(TenonError, match=rf"^{row.op}: .*\b{dtype}\b") as failure:
            row.record(tn, [tn.upload(x) for x in row.draw(dtype)])
        assert failure.value.code == tn.TYPE_MISMATCH


@pytest.mark.rows(where=lambda row: row.has_batch and row.least_batch == 0)
def test_an_empty_batch_agrees_with_numpy(tn, row):
    for dtype in row.tried("i32", "f32", "complex64"):
        check(tn, row, row.draw(dtype, 0), dtype, 0)


@rows_with_inputs
def test_strided_inputs_agree_with_numpy(tn, row):
    for dtype in row.tried("u8", "f32", "complex64"):
        check(tn, row, row.draw(dtype), dtype, upload=tn.upload_strided)


@rows_with_inputs
@pytest.mark.parametrize("axis", [0, -1])
def test_broadcast_views_agree_with_numpy(tn, row, axis):
    (dtype,) = row.tried("f32")
    arrays, tensors = [], []
    for spec, x in zip(row.inputs, row.draw(dtype)):
        stretches = not spec.dtype and x.shape and x.values.size
        stretches = stretches and axis % len(x.shape) < len(x.shape) - spec.unstretched
        thin = array(np.take(x.values, [0], axis), dtype) if stretches else x
        arrays.append(array(np.broadcast_to(thin.values, x.shape), x.dtype))
        tensors.append(tn.broadcast_to(tn.upload(thin), list(x.shape)))
    compare(row, tn.download_all(row.record(tn, tensors)), row.expected(arrays, dtype), dtype)


@elementwise_rows
def test_rank_zero_and_broadcasting_operands_agree_with_numpy(tn, row):
    count = len(row.inputs)
    for dtype in row.tried("i32", "f32", "complex64"):
        for shapes in ([()] * count, [(3, 1), (1, 4), (2, 1, 1)], [(), (5,), ()], [(5,), (), (5,)]):
            check(tn, row, row.draw(dtype, shapes=shapes[:count]), dtype)


def extremes(dtype):
    if dtype in FLOATS:
        return [np.nan, np.inf, -np.inf, 0.0, -0.0, 1, -1, 0.5, 2, 1e-30, -1e-30, 1e30, -1e30, 100]
    limits = np.iinfo(NUMPY[dtype])
    return sorted({limits.min, limits.max, limits.max // 2 + 1, max(limits.min, -1), 0, 1, 2})


@pytest.mark.rows(where=lambda row: row.elementwise and row.extremes)
def test_extreme_values_agree_with_numpy(tn, row):
    for dtype in row.tried("f32", "f64", *(() if row.floating else INTEGERS)):
        if dtype in COMPLEX:
            continue
        choices = [[0, 1] if each.dtype else extremes(dtype) for each in row.inputs]
        columns = zip(*itertools.product(*choices))
        arrays = [array(column, each.dtype or dtype) for each, column in zip(row.inputs, columns)]
        check(tn, row, arrays, dtype)


@pytest.mark.only_on("cpu")
@pytest.mark.parametrize("level", ["portable", "neon", "avx2", "avx512"])
@pytest.mark.parametrize("dtype", REPRESENTATIVE)
def test_each_simd_level_agrees_with_numpy(tn, level, dtype):
    if not tn.try_simd(level):
        pytest.skip(f"this processor lacks {level}")
    for name, row in table.load().items():
        if dtype in row.tried(dtype):
            arrays = row.draw(dtype, 7)
            results = tn.download_all(row.record(tn, map(tn.upload, arrays), 7))
            compare(row, results, row.expected(arrays, dtype, 7), name)


@pytest.mark.thorough
def test_fusion_changes_no_bit_of_an_elementwise_op_and_little_of_others(tn, row):
    truth = tn.upload(array(True))

    def neighbour(x):
        """An elementwise identity that no simplification can see through."""
        return tn.where(truth, x, tn.zeros_like(x))

    def run(arrays, fusion):
        tn.set("fusion", fusion)
        inputs = [neighbour(tn.upload(x)) for x in arrays]
        return tn.download_all([neighbour(y) for y in row.record(tn, inputs)])

    for dtype in row.tried(*REPRESENTATIVE):
        arrays = row.draw(dtype)
        fused, unfused = run(arrays, 1), run(arrays, 0)
        for results in (fused, unfused):
            compare(row, results, row.expected(arrays, dtype), dtype)
        for got, want in zip(fused, unfused):
            if row.elementwise or not is_differentiable(got.dtype):
                assert_same_bits(got, want, dtype)
