"""Every row's derivatives: against finite differences, each other, and in a symbolic program."""

import pytest

from .arrays import (
    EPSILON,
    FLOATS,
    ROUNDINGS,
    array,
    assert_close,
    assert_same_bits,
    is_differentiable,
    real_type,
)
from .derivatives import Function, cotangents_for, inner, noise_like, pull_back, watched
from .table import BATCH, substitute

STEP = 1e-6  # Balances rounding, near 1e-16 / STEP, against curvature, near STEP^2.

differentiable_rows = pytest.mark.rows(where=lambda row: row.has_gradient)
smooth_rows = pytest.mark.rows(where=lambda row: row.has_gradient and row.smooth)
symbolic_rows = pytest.mark.rows(where=lambda row: row.has_batch and row.symbolic and row.inputs)


def check_differences(tn, function, point):
    cotangents = cotangents_for(tn, function, point)
    gradients = pull_back(tn, function, point, cotangents)
    for index, direction in enumerate(noise_like(point, seed=2)):

        def measure(step, index=index, direction=direction):
            moved = list(point)
            moved[index] = array(point[index].values + step * direction.values)
            return inner(cotangents, tn.download_all(function(watched(tn, moved))))

        slope = (measure(STEP) - measure(-STEP)) / (2 * STEP)
        claimed = inner([gradients[index]], [direction])
        assert claimed == pytest.approx(slope, rel=1e-5, abs=1e-6), f"{direction.dtype} {index}"


@smooth_rows
def test_the_gradient_matches_finite_differences(tn, row):
    broadcasting = [[(3, 1), (1, 4), ()][: len(row.inputs)]] if row.elementwise else []
    for dtype in row.tried("f64", "complex128"):
        for shapes in [None, *broadcasting]:
            function = Function(tn, row, dtype, shapes=shapes)
            check_differences(tn, function, function.point)


@smooth_rows
@pytest.mark.thorough
def test_the_second_derivative_matches_finite_differences(tn, row):
    for dtype in row.tried("f64", "complex128"):
        function = Function(tn, row, dtype)
        count = len(function.point)

        def gradient(tensors, function=function, count=count):
            return tn.vjp(function(tensors[:count]), tensors[count:], tensors[:count])

        cotangents = cotangents_for(tn, function, function.point)
        check_differences(tn, gradient, function.point + cotangents)


@differentiable_rows
@pytest.mark.thorough
def test_jvp_is_the_adjoint_of_vjp(tn, row):
    for dtype in row.tried("f64", "complex128"):
        function = Function(tn, row, dtype)
        tangents = noise_like(function.point, seed=2)
        cotangents = cotangents_for(tn, function, function.point)
        inputs = watched(tn, function.point)
        pushed = tn.download_all(tn.jvp(function(inputs), inputs, [*map(tn.upload, tangents)]))
        pulled = pull_back(tn, function, function.point, cotangents)
        # A tangent is rounded to its output's type, which a cast may have narrowed.
        rounding = max(1e-10, *(ROUNDINGS * EPSILON[real_type(y.dtype)] for y in pushed))
        adjoint = pytest.approx(inner(pulled, tangents), rounding, rounding)
        assert inner(cotangents, pushed) == adjoint


@differentiable_rows
def test_the_gradient_has_its_input_type_fused_or_not(tn, row):
    for dtype in row.tried(*FLOATS[:-1], "complex64"):
        function = Function(tn, row, dtype)
        cotangents = cotangents_for(tn, function, function.point)
        fused = pull_back(tn, function, function.point, cotangents)
        tn.set("fusion", 0)
        unfused = pull_back(tn, function, function.point, cotangents)
        tn.set("fusion", 1)
        for got, want in zip(fused, unfused):
            if row.elementwise:
                assert_same_bits(got, want, dtype)
            else:
                assert_close(got, want, dtype, 4 * row.slack)


def symbolic_program(tn, row):
    """Two functions that give a row's outputs and gradients: one program, and op by op."""
    (dtype,) = row.tried("f64")
    positions = row.differentiated(row.draw(dtype)) if row.has_gradient else []

    def record(inputs, batch):
        outputs = row.record(tn, inputs, batch)
        if not positions:
            return outputs
        floats = [y for y in outputs if is_differentiable(tn.type_of(y))]
        return outputs + tn.vjp(floats, floats, [inputs[position] for position in positions])

    def op_by_op(arrays, batch):
        inputs = [tn.upload(x) for x in arrays]
        inputs = [tn.watch(x) if index in positions else x for index, x in enumerate(inputs)]
        return tn.download_all(record(inputs, batch))

    symbol = tn.symbol("batch")
    placeholders = [
        tn.placeholder(each.dtype or dtype, list(substitute(each.shape, symbol, None)))
        for each in row.inputs
    ]
    program = tn.compile(placeholders, record(placeholders, symbol))
    return lambda arrays: tn.download_all(tn.run(program, [*map(tn.upload, arrays)])), op_by_op


@symbolic_rows
@pytest.mark.only_on("cpu")
def test_a_programs_bits_do_not_depend_on_the_sizes_that_came_before(tn, row):
    (dtype,) = row.tried("f64")
    run, _ = symbolic_program(tn, row)
    batches = [row.draw(dtype, batch) for batch in (8, 16, 9, 12, 19)]
    in_turn = [run(arrays) for arrays in batches]
    for arrays, results in zip(batches[2:], in_turn[2:]):
        tn.clear_cache(tn.device, "plans")
        for got, want in zip(results, run(arrays), strict=True):
            assert_same_bits(got, want)


@symbolic_rows
def test_one_program_runs_and_differentiates_at_every_batch_size(tn, row):
    (dtype,) = row.tried("f64")
    run, op_by_op = symbolic_program(tn, row)
    for batch in (size for size in (0, 1, 7, 64) if size >= row.least_batch):
        arrays = row.draw(dtype, batch)
        results = run(arrays)
        expected = row.expected(arrays, dtype, batch)
        expected += op_by_op(arrays, batch)[len(expected) :]
        for got, want in zip(results, expected, strict=True):
            # Rounding errors in a sum grow as the root of its length.
            assert_close(got, want, f"batch {batch}", row.slack * max(batch / BATCH, 1) ** 0.5)
