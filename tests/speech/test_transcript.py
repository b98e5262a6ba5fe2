"""Whisper hears the words that the real voice was given."""

import os
import re

import numpy as np
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from .speaking import read_wav, speak

TEXT = "The weather is cold today, so please close the window. Would you like some water?"
WHISPER_RATE = 16000


def words(text):
    return re.findall(r"\w+", text.lower())


def test_whisper_transcribes_the_text(tmp_path):
    done = speak(os.environ["VOICE"], TEXT, tmp_path / "speech.wav")
    assert (done.returncode, done.stderr) == (0, "")
    samples, rate = read_wav(tmp_path / "speech.wav")
    count = len(samples) * WHISPER_RATE // rate
    samples = np.fft.irfft(np.fft.rfft(samples), count) * WHISPER_RATE / rate

    processor = WhisperProcessor.from_pretrained(os.environ["WHISPER"])
    whisper = WhisperForConditionalGeneration.from_pretrained(os.environ["WHISPER"])
    features = processor(samples, sampling_rate=WHISPER_RATE, return_tensors="pt").input_features
    tokens = whisper.generate(features, language="en", task="transcribe")
    assert words(processor.decode(tokens[0], skip_special_tokens=True)) == words(TEXT)
