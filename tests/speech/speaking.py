"""Runs the example `speak`, and reads what it wrote."""

import subprocess
import wave
from pathlib import Path

import numpy as np

SPEAK = Path(__file__).resolve().parents[2] / "build/examples/c/speak"


def speak(*words):
    return subprocess.run([SPEAK, *words], capture_output=True, encoding="utf-8")


def read_wav(path):
    """The samples, from -1 to 1, and their rate."""
    with wave.open(str(path)) as file:
        assert (file.getnchannels(), file.getsampwidth()) == (1, 2)
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
        return samples / 32767, file.getframerate()
