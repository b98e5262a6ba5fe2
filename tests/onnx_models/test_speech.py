"""The hub's voices beside ONNX Runtime. The length of their audio comes from the data."""

import json

import numpy as np
import onnx

from .agreement import assert_agree
from .files import published
from .runners import OnnxRuntime, Tenon

HELLO, GREETING, QUESTION = "həlˈoʊ.", "həlˈoʊ wˈɜːld!", "ɪz ðɪs ɐ tˈɛst?"
# A share of the loudest sample. ONNX Runtime differs from itself by 7e-4 when its optimiser is on.
PIPER_TOLERANCE = 2e-3


def piper_inputs(voice, sentences, length_scale):
    """Piper puts a pad after each phoneme. Both of its noise scales are 0 here."""
    ids = voice["phoneme_id_map"]
    rows = [[id for mark in "_".join(f"^{each}$") for id in ids[mark]] for each in sentences]
    lengths = np.array([len(row) for row in rows])
    return {
        "input": np.array([np.pad(row, (0, lengths.max() - len(row))) for row in rows]),
        "input_lengths": lengths,
        "scales": np.array([0, length_scale, 0], np.float32),
    }


def test_piper_without_noise_agrees(tn):
    path = published("piper")
    voice = json.loads(path.with_suffix(".onnx.json").read_text(encoding="utf-8"))
    ours, oracle = Tenon(tn, path), OnnxRuntime(path)
    for sentences, length_scale in ([HELLO], 1), ([GREETING], 1.3), ([QUESTION, HELLO], 0.9):
        inputs = piper_inputs(voice, sentences, length_scale)
        assert_agree(ours(inputs), oracle(inputs), PIPER_TOLERANCE, sentences)


KOKORO_RUNS = [
    ("0 102 68 16 81 102 61 16 70 16 62 156 86 61 62 16 50 83 54 156 57 135 6 0", 1.0),
    ("0 50 83 54 156 57 135 16 65 156 87 158 54 46 4 0", 1.3),
]
# ONNX Runtime differs from itself by about 1 dB when its optimiser is on.
KOKORO_DECIBELS = 1.5


def log_spectrum(audio):
    """Decibels in 32 bands of each frame. The floor is fixed, since rounding moves the peaks."""
    frames = np.lib.stride_tricks.sliding_window_view(audio[0], 2048)[::512] * np.hanning(2048)
    power = np.abs(np.fft.rfft(frames)[:, 1:]) ** 2
    bands = power.reshape(len(frames), 32, -1).mean(-1)
    return 10 * np.log10(bands + 1e-6)


def with_exact_zeros(path, folder):
    """The first and last terms of a real signal's spectrum are real. ONNX Runtime gives them an
    imaginary part of 1e-7, whose sign turns their phase between pi and -pi. This takes it away."""
    model = onnx.load(path)
    [index] = [i for i, node in enumerate(model.graph.node) if node.op_type == "STFT"]
    mask = np.ones((11, 2), np.float32)
    mask[[0, -1], 1] = 0
    model.graph.initializer.append(onnx.numpy_helper.from_array(mask, "mask"))
    outputs = model.graph.node[index].output
    masking = onnx.helper.make_node("Mul", ["rounded", "mask"], outputs)
    outputs[0] = "rounded"
    model.graph.node.insert(index + 1, masking)
    onnx.save(model, folder / "model.onnx")
    return folder / "model.onnx"


def test_kokoro_has_the_same_length_and_spectrum(tn, tmp_path):
    """It amplifies rounding through the phase of its source, so its samples cannot be compared."""
    path = published("kokoro")
    ours, oracle = Tenon(tn, path), OnnxRuntime(with_exact_zeros(path, tmp_path))
    # Most random styles give a roar. This one keeps the samples near the range of sound.
    style = 0.2 * np.random.default_rng(0).standard_normal((1, 256), np.float32)
    for ids, speed in KOKORO_RUNS:
        inputs = {
            "input_ids": np.array([ids.split()], np.int64),
            "style": style,
            "speed": np.float32([speed]),
        }
        got, want = ours(inputs)["waveform"], oracle(inputs)["waveform"]
        assert (got.dtype, got.shape) == (want.dtype, want.shape)
        assert np.abs(log_spectrum(got) - log_spectrum(want)).mean() < KOKORO_DECIBELS, ids
