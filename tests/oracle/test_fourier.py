"""Fourier transforms of many lengths and layouts, which between them take every kernel's path."""

import re

import numpy as np
import pytest

from .arrays import EPSILON, array, assert_close, assert_same_bits, real_type
from .beside_cpu import normal
from .cases import signals
from .session import TenonError
from .table import Row, data

KINDS = ("fft", "ifft", "rfft", "irfft")
# Every radix, with and without twiddles; primes on both sides of the largest; and long lines.
LENGTHS = [*range(1, 18), 22, 30, 32, 49, 64, 100, 121, 127, 131, 262, 400, 1009, 1023, 1024, 4096]
# The axes before and after the transform's. They give whole and partial tiles, as rows and columns.
BATCHES = [(1, 1), (37, 1), (1, 37), (3, 2)]
LEVELS = ["portable", "neon", "avx2", "avx512"]

on_cpu = pytest.mark.only_on("cpu")


def operand(kind, precision, length, before=1, after=1):
    dtype = precision if kind == "rfft" else {"f32": "complex64", "f64": "complex128"}[precision]
    return normal(before, length // 2 + 1 if kind == "irfft" else length, after, dtype=dtype)


def check(tn, kind, x, length, upload=None):
    """The error of each line, in the 2-norm, may grow as the root of the length's logarithm."""
    got = tn.download(getattr(tn, kind)((upload or tn.upload)(x), length, 1))
    want = getattr(np.fft, kind)(x.widened(), length, 1)
    assert got.shape == want.shape
    bound = 2 * EPSILON[real_type(x.dtype)] * np.sqrt(1 + np.log2(length))
    errors = np.linalg.norm(got.widened() - want, axis=1) / np.linalg.norm(want, axis=1)
    assert errors.max() <= bound, f"{kind} of {length}, {x.dtype}{x.shape}"
    return got.values


@on_cpu
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("precision", ["f32", "f64"])
@pytest.mark.parametrize("kind", KINDS)
def test_each_length_and_batch_agrees_with_numpy(tn, kind, precision, level):
    if not tn.try_simd(level):
        pytest.skip(f"this processor lacks {level}")
    for length in LENGTHS:
        for before, after in BATCHES if length < 1024 else BATCHES[::3]:
            check(tn, kind, operand(kind, precision, length, before, after), length)


@on_cpu
@pytest.mark.parametrize("kind", KINDS)
def test_strided_and_repeated_samples_agree_with_numpy(tn, kind):
    for length in (6, 15, 262, 1024, 1025):
        for before, after in BATCHES:
            x = operand(kind, "f32", length, before, after)
            check(tn, kind, x, length, tn.upload_strided)
            first = tn.narrow(tn.upload(x), 1, 0, 1)
            same = array(np.broadcast_to(x.values[:, :1], x.shape))
            check(tn, kind, same, length, lambda x, first=first: tn.broadcast_to(first, [*x.shape]))


@on_cpu
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("length", "before", "after"),
    [(400, 300, 1), (2048, 1, 40), (1024, 70, 1), (65536, 1, 1), (20011, 2, 1), (3**10, 1, 2)],
)
def test_large_work_has_the_same_bits_for_any_thread_count(tn, kind, length, before, after):
    x = operand(kind, "f32", length, before, after)
    results = []
    for threads in (1, 3):
        tn.set("threads", threads)
        results.append(array(check(tn, kind, x, length)))
    assert_same_bits(*results)


@pytest.mark.parametrize("length", [8, 9, 262, 263])
@pytest.mark.parametrize("lines", [2, 20])
def test_the_terms_that_mirror_themselves_are_real(tn, length, lines):
    ends = [0] if length % 2 else [0, length // 2]
    spectrum = tn.download(tn.rfft(tn.upload(normal(lines, length)))).values
    zeros = array(np.zeros((lines, len(ends))), "f32")
    assert_same_bits(array(spectrum[:, ends].imag), zeros)
    spoiled = spectrum.copy()
    spoiled.imag[:, ends] = np.nan
    assert_same_bits(
        *tn.download_all([tn.irfft(tn.upload(array(x)), length) for x in (spoiled, spectrum)])
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("length", [12, 263])
def test_a_nan_stays_in_its_own_line(tn, kind, length):
    x = operand(kind, "f32", length, 20)
    clean = tn.download(getattr(tn, kind)(tn.upload(x), length, 1)).values
    x.values[7, 1] = np.nan
    spoiled = tn.download(getattr(tn, kind)(tn.upload(x), length, 1)).values
    assert np.isnan(spoiled[7]).all()
    np.testing.assert_array_equal(np.delete(spoiled, 7, 0), np.delete(clean, 7, 0))


def test_no_samples_pad_to_a_spectrum_of_zeros(tn):
    assert tn.download(tn.rfft(tn.zeros([2, 0], "f32"), 4)).values.tolist() == [[0] * 3] * 2


def test_istft_undoes_stft_at_any_symbolic_length(tn):
    samples = tn.symbol("samples")
    x = tn.placeholder("f32", [2, samples])
    window = tn.hann_window(400)
    spectra = tn.stft(x, window, 400, 160)
    program = tn.compile([x], [spectra, tn.istft(spectra, window, 400, 160, samples=samples)])
    hann = np.hanning(401)[:-1]
    for signal in (normal(2, 201), normal(2, 3210)):
        got, back = tn.download_all(tn.run(program, [tn.upload(signal)]))
        want = signals.stft(signal.widened(), hann, 400, 160, True, False, True)
        assert_close(got, array(want, "complex64"))
        assert_close(array(back.values[:, :160]), array(signal.values[:, :160]))
    assert_close(back, signal)


def test_a_sample_that_no_window_reaches_is_zero(tn):
    window = tn.hann_window(4)
    spectra = tn.stft(tn.ones([8], "f32"), window, 4, 4, False)
    back = tn.download(tn.istft(spectra, window, 4, 4, False))
    assert_close(back, array([0, 1, 1, 1] * 2, "f32"))


@pytest.mark.peers
@pytest.mark.parametrize(("scale", "normalized"), [("htk", False), ("slaney", True)])
def test_mel_filters_agree_with_transformers(tn, scale, normalized):
    audio = pytest.importorskip("transformers.audio_utils")
    want = audio.mel_filter_bank(201, 80, 0, 8000, 16000, "slaney" if normalized else None, scale)
    got = tn.mel_filters(80, 400, 16000, 0, 8000, scale, normalized, "f64")
    np.testing.assert_allclose(tn.download(got).values, want.T, atol=1e-12)


X, Z = data(2, 6), data(3, 4, dtype="complex64")
MISTAKES = {
    "SHAPE_MISMATCH": [
        ("fft", [data(2, 0)], "axis 1 of f32[2,0] gives a transform of no length"),
        ("irfft", [data(1)], "axis 0 of f32[1] gives a transform of no length"),
        ("stft", [data(), None, 4, 1], "x is f32[], but needs an axis of samples"),
        ("stft", [X, None, 12, 1], "x is f32[2,6], but needs more than 6 samples"),
        ("stft", [X, None, 7, 1, False], "f32[2,6], which is shorter than a frame of 7"),
        ("stft", [X, data(5), 4, 1], "window is f32[5], but must be a vector of at most 4"),
        ("istft", [Z, X, 4, 1], "window is f32[2,6], but must be a vector"),
        ("istft", [Z, None, 8, 1], "x is complex64[3,4], but must end in 5 terms"),
        ("istft", [data(3, 0), None, 4, 1], "x is f32[3,0], but must end in 3 terms and some"),
    ],
    "INVALID_ARGUMENT": [
        ("fft", [data()], "axis -1 is out of range for rank 0"),
        ("ifft", [X, 0], "length is 0, but must be at least 1"),
        ("fftn", [X, []], "axes is empty"),
        ("rfftn", [X, [0, -2]], "axis 0 is repeated"),
        ("ifftn", [X, [0, 1], [4]], "lengths [4] and axes [0,1] differ in length"),
        ("fftfreq", [0], "length is 0, but must be at least 1"),
        ("rfftfreq", [4, 0.0], "spacing is 0, but must be finite and not 0"),
        ("stft", [X, None, 4, 0], "hop is 0, but must be a number from 1"),
        ("istft", [Z, None, 4, 1, True, False, True, -2], "samples is -2, but must be at least 0"),
        ("hann_window", [-1], "length is -1, but must be at least 0"),
        ("kaiser_window", [4, True, 800.0], "beta is 800, but must be from -700 to 700"),
        ("mel_filters", [-1, 8, 100.0, 0.0, 50.0], "count is -1, but must be at least 0"),
        ("mel_filters", [2, 8, 0.0, 0.0, 50.0], "sample_rate is 0, but must be finite and above"),
        ("mel_filters", [2, 8, 100.0, 50.0, 50.0], "low is 50 and high is 50, but they must"),
    ],
    "TYPE_MISMATCH": [
        ("stft", [X, data(4, dtype="complex64"), 4, 1], "complex64[4]"),
        ("hann_window", [4, True, "i32"], "dtype is i32, but must be a float"),
    ],
    "LIMIT_EXCEEDED": [("fft", [X, 2**27 + 1], "the longest transform has 134217728 samples")],
}


@pytest.mark.parametrize(
    ("code", "op", "arguments", "words"),
    [(code, *case) for code, cases in MISTAKES.items() for case in cases],
)
def test_a_mistake_names_the_op_and_the_values(tn, code, op, arguments, words):
    call = Row(op, tuple(arguments), numpy=None)
    with pytest.raises(TenonError, match=f"^{op}: .*{re.escape(words)}") as failure:
        call.record(tn, map(tn.upload, call.draw("f32")))
    assert failure.value.code == getattr(tn, code)
