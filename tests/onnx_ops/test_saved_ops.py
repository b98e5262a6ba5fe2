"""Each row of the table of ops, compiled and saved, in ONNX Runtime and loaded back.
$TENON_SAVED_TYPES=all tries each in every type, and not only in a few."""

import itertools
import os
import zlib
from dataclasses import replace

import onnx
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import NotImplemented as NoKernel

from tests.oracle import table
from tests.oracle.arrays import HALVES, REAL, array, assert_close, is_differentiable
from tests.oracle.beside_cpu import normal
from tests.oracle.session import TenonError
from tests.oracle.table import BATCH, substitute
from tests.oracle.test_values import extremes

from .models import run_in_onnx_runtime

pytestmark = pytest.mark.thorough

ROWS = table.load()
# These give complex numbers, whatever their operands.
COMPLEX_ROWS = [
    "cast-14",
    "cast-15",
    "complex-1",
    "eye-4",
    "linspace-3",
    "ones-14",
    "ones-15",
    "zeros-3",
]
# These give spectra, which are saved as their parts.
SPECTRA = ["fft", "ifft", "rfft", "fftn", "ifftn", "rfftn", "stft"]
SPECTRUM_ROWS = [*(name for name, row in ROWS.items() if row.op in SPECTRA), "istft-2"]
# This one is an update of a variable.
UPDATE_ROWS = ["random_next-1"]
# ONNX lacks most of linear algebra. This is what the refusal of each such op names.
LACKED = {
    **{op: op for op in ("cholesky", "cholesky_solve", "solve_triangular", "lu", "solve", "inv")},
    **{op: op for op in ("slogdet", "qr", "lstsq", "pinv", "eigh", "svd")},
    **{"cholesky_ex": "cholesky", "solve_ex": "solve", "inv_ex": "inv", "eigvalsh": "eigh"},
    **{"svdvals": "svd", "eig": "complex", "eigvals": "complex"},
}
LACKED_ROWS = {name: LACKED[row.op] for name, row in ROWS.items() if row.op in LACKED}
LACKED_ROWS["matrix_norm-3"] = "svd"
REFUSED = [*COMPLEX_ROWS, *UPDATE_ROWS, *LACKED_ROWS]


def in_parts(row):
    def call(tn, *arguments):
        spectrum = getattr(tn, row.op)(*arguments)
        return tn.real(spectrum), tn.imag(spectrum)

    def numpy(*arguments):
        spectrum = row.numpy(*arguments)
        return spectrum.real, spectrum.imag

    # The parts of a half's spectrum are f32, which the table would not expect.
    types = tuple(dtype for dtype in row.types if dtype not in HALVES)
    return replace(row, call=call, numpy=numpy, types=types)


SAVED = {name: row for name, row in ROWS.items() if name not in REFUSED}
SAVED |= {name: in_parts(ROWS[name]) for name in SPECTRUM_ROWS}
# The gradient of a determinant is an inverse.
WITH_GRADIENT = [name for name, row in SAVED.items() if row.has_gradient and row.op != "det"]
# It takes an f64 Erf for any type of result.
F64_INSIDE = ["truncated_normal"]
# ONNX Runtime's exp, tanh and the like are less exact than the table asks Tenon's to be.
SLACK = 4


@pytest.fixture
def path(tmp_path_factory):
    return tmp_path_factory.getbasetemp() / "row.onnx"


def types_of(name):
    """The first is f32 if the row takes it. The rows share the other types between them."""
    row = SAVED.get(name, ROWS[name])
    if all(each.dtype for each in row.inputs):
        return ["f64"]
    first, *others = sorted(set(row.types) & set(REAL), key=lambda dtype: (dtype != "f32", dtype))
    if others and os.environ.get("TENON_SAVED_TYPES") != "all":
        others = [others[zlib.crc32(name.encode()) % len(others)]]
    return [first, *others]


def placeholders(tn, row, dtype):
    """The inputs, the batch that they have, and the sizes to try for it."""
    is_symbolic = row.symbolic and any(table.N in each.shape for each in row.inputs)
    batch = tn.symbol("batch") if is_symbolic else BATCH
    inputs = [
        tn.placeholder(each.dtype or dtype, list(substitute(each.shape, batch, None)))
        for each in row.inputs
    ]
    return inputs, batch, [BATCH, max(row.least_batch, 1)] if is_symbolic else [BATCH]


def check_saved(tn, path, row, program, trials, elementwise=False):
    """Each trial has the inputs, and the outputs that they must give."""
    tn.program_save(program, str(path))
    model = onnx.load(path)
    onnx.checker.check_model(model, full_check=True)
    loaded = tn.program_load(str(path))
    for arrays, expected in trials:
        types = {x.dtype for x in arrays + expected}
        results = {"loaded": tn.download_all(tn.run(loaded, [*map(tn.upload, arrays)]))}
        # NumPy has no bf16, and ONNX Runtime has no f64 kernel for some ops, such as Conv.
        try:
            if "bf16" not in types:
                outputs = run_in_onnx_runtime(model, *(x.values for x in arrays))
                results["ONNX Runtime"] = [*map(array, outputs)]
        except NoKernel:
            if "f64" not in types:
                raise
        for runtime, outputs in results.items():
            for got, want in zip(outputs, expected, strict=True):
                assert_close(got, want, f"{types}, {runtime}", SLACK * row.slack, elementwise)


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_row_keeps_its_values(tn, path, name):
    row = SAVED[name]
    for dtype in types_of(name):
        inputs, batch, sizes = placeholders(tn, row, dtype)
        drawn = {size: row.draw(dtype, size) for size in sizes}
        trials = [(arrays, row.expected(arrays, dtype, size)) for size, arrays in drawn.items()]
        check_saved(tn, path, row, tn.compile(inputs, row.record(tn, inputs, batch)), trials)


@pytest.mark.parametrize("name", WITH_GRADIENT)
def test_a_saved_gradient_keeps_its_values(tn, path, name):
    row, dtype = SAVED[name], types_of(name)[0]
    inputs, batch, _ = placeholders(tn, row, dtype)
    outputs = [y for y in row.record(tn, inputs, batch) if is_differentiable(tn.type_of(y))]
    arrays = row.draw(dtype)
    gradients = tn.vjp(outputs, outputs, [inputs[i] for i in row.differentiated(arrays)])
    program = tn.compile(inputs, gradients)
    expected = tn.download_all(tn.run(program, [*map(tn.upload, arrays)]))
    check_saved(tn, path, row, program, [(arrays, expected)])


# The ops whose forms are formulas, because ONNX lacks them or leaves their edges undefined.
FORMULAS = (
    "atan2 bitwise_left_shift bitwise_right_shift cast expm1 floor_divide log1p pow remainder trunc"
)


@pytest.mark.parametrize(
    "name", [name for name, row in SAVED.items() if row.op in FORMULAS.split() and row.elementwise]
)
def test_a_formula_keeps_extreme_values(tn, path, name):
    row = ROWS[name]
    for dtype in {"f32", "i8", "i32", "i64", "u64"} & set(row.types):
        columns = zip(*itertools.product(extremes(dtype), repeat=len(row.inputs)))
        arrays = [array(column, dtype) for column in columns]
        inputs = [tn.placeholder(dtype, list(x.shape)) for x in arrays]
        program = tn.compile(inputs, row.record(tn, inputs))
        expected = tn.download_all(tn.run(program, [*map(tn.upload, arrays)]))
        check_saved(tn, path, row, program, [(arrays, expected)], elementwise=True)


def test_complex_numbers_inside_a_program_are_saved_as_their_parts(tn, path):
    spectrum, signal = normal(5, dtype="complex64"), normal(2, 8)
    x = tn.placeholder("f32", [2, 8])
    filtered = tn.mul(tn.rfft(x), tn.upload(spectrum))
    moved = tn.index_select(tn.cumsum(tn.fftshift(filtered, [1]), 0), tn.tensor([1, 1, 0], "i64"))
    program = tn.compile([x], [tn.irfft(moved), tn.abs(filtered)])
    expected = tn.download_all(tn.run(program, [tn.upload(signal)]))
    check_saved(tn, path, ROWS["irfft-1"], program, [([signal], expected)])
    assert [node.op_type for node in onnx.load(path).graph.node].count("DFT") == 2

    with pytest.raises(TenonError, match="complex64, and ONNX has no arithmetic on complex"):
        tn.program_save(tn.compile([x], [tn.real(tn.cumprod(filtered, 0))]), str(path))


@pytest.mark.parametrize("name", [*COMPLEX_ROWS, "rfft-1"])
def test_a_row_with_complex_numbers_is_refused(tn, path, name):
    inputs, batch, _ = placeholders(tn, ROWS[name], types_of(name)[0])
    program = tn.compile(inputs, ROWS[name].record(tn, inputs, batch))
    with pytest.raises(TenonError, match=r"complex\d+, and ONNX has no arithmetic on complex"):
        tn.program_save(program, str(path))


@pytest.mark.parametrize("name", LACKED_ROWS)
def test_a_row_that_onnx_lacks_is_refused_by_name(tn, path, name):
    inputs, batch, _ = placeholders(tn, ROWS[name], "f32")
    program = tn.compile(inputs, ROWS[name].record(tn, inputs, batch))
    with pytest.raises(TenonError, match=rf"\b{LACKED_ROWS[name]}\b.*") as failure:
        tn.program_save(program, str(path))
    assert failure.value.code == tn.UNSUPPORTED


def test_the_row_that_updates_is_refused(tn, path):
    updates = tn.updates_new()
    key = tn.random_next(tn.variable(tn.random_key(0), False), updates)
    with pytest.raises(TenonError, match="the program has updates"):
        tn.program_save(tn.compile([], [key], updates), str(path))
