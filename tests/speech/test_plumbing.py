"""What `speak` gives a model, seen through a voice whose sound is its own inputs."""

import json
import re
from pathlib import Path

import numpy as np
import onnx
import pytest

from .speaking import read_wav, speak

PEAK = 1000
ECHO = """
<ir_version: 10, opset_import: ["": 18]>
echo (float[3] scales, int64[1] sid, int64[1, n] input, int64[1] input_lengths) => (float[m] output)
<float[1] peak = {1000}, int64[1] flat = {-1}>
{
    ids = Reshape(input, flat)
    integers = Concat<axis = 0>(sid, input_lengths, ids)
    floats = Cast<to = 1>(integers)
    output = Concat<axis = 0>(peak, scales, floats)
}
"""
IDS = {"_": [0], "^": [1], "$": [2], "m": [3], "ˈ": [4], "i": [5], "ː": [6, 7], ".": [8]}
SETTINGS = {
    "audio": {"sample_rate": 8000},
    "espeak": {"voice": "en-us"},
    "inference": {"noise_scale": 11, "length_scale": 12, "noise_w": 13},
    "phoneme_id_map": IDS,
    "num_speakers": 3,
    "speaker_id_map": {"ada": 2},
}
PAUSE = [0] * 1600


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def echo(text, *speaker, output="out.wav", model=ECHO, **changes):
    onnx.save(onnx.parser.parse_model(model), "echo.onnx")
    Path("echo.onnx.json").write_text(json.dumps(SETTINGS | changes))
    return speak("echo.onnx", text, output, *speaker)


def heard():
    samples, rate = read_wav("out.wav")
    assert rate == 8000
    return np.rint(samples * PEAK).tolist()


def sentences(text, **changes):
    done = echo(text, **changes)
    assert done.returncode == 0
    return done.stdout.splitlines()[:-1]


@pytest.mark.parametrize(("speaker", "number"), [([], 0), (["ada"], 2), (["1"], 1)])
def test_each_sentence_is_a_run_on_padded_ids_and_then_a_pause(speaker, number):
    assert echo("Me. Me.", *speaker).stdout == "mˈiː.\nmˈiː.\nwrote out.wav\n"
    ids = [1, 0, 3, 0, 4, 0, 5, 0, 6, 7, 0, 8, 0, 2]
    assert heard() == [PEAK, 11, 12, 13, number, len(ids), *ids, *PAUSE] * 2


def test_phonemes_are_replaced_and_unknown_ones_left_out():
    done = echo("me!", phoneme_map={"m": ["i", "i"], "ː": []})
    assert done.stderr == "warning: the voice has no phoneme !, so it is left out\n"
    assert heard()[6:] == [1, 0, 5, 0, 5, 0, 4, 0, 5, 0, 2, *PAUSE]


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("One, two; three: four. Five? Six! Seven", [",;:.", "?", "!", ""]),
        ('"Stop!" She left (slowly).  ', ["!", "."]),
        ("A title\n\nOne line\nand another.", ["", "."]),
        ("It is 3.5 or 1,000. É. A", [".", ".", ""]),
    ],
)
def test_clauses_keep_their_punctuation(text, marks):
    assert [re.sub(r"[^,;:.?!]", "", each) for each in sentences(text)] == marks


def test_phonemes_are_decomposed_and_have_no_notes_of_language():
    assert sentences("ich", espeak={"voice": "de"})[0].endswith("c\u0327")
    assert "(" not in sentences("привет hello", espeak={"voice": "ru"})[0]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"phoneme_type": "text"}, 'phoneme_type is "text", which this example cannot run'),
        ({"espeak": {"voice": "ar"}}, 'voice is "ar"'),
        ({"espeak": {"voice": "nothing"}}, "no voice named nothing"),
        ({"espeak": None}, "espeak is not set"),
        ({"vowel_clusters": [["a", "ɪ"]]}, "vowel_clusters is"),
        ({"audio": {"sample_rate": 0}}, "sample_rate is 0"),
        ({"inference": {"noise_w": "much"}}, 'noise_w is "much"'),
        ({"phoneme_id_map": {"_": [0], "$": [2]}}, "^ is not set"),
        ({"phoneme_id_map": IDS | {"a": [-1]}}, "phoneme_id_map is"),
        ({"phoneme_map": {"a": "b"}}, "phoneme_map is"),
        ({"model": ECHO.replace("sid", "mood")}, "mood: the model has this input"),
        ({"output": "absent/out.wav"}, "absent/out.wav"),
    ],
)
def test_what_cannot_be_run_is_refused_by_name(changes, cause):
    done = echo("Me.", **changes)
    assert done.returncode == 1 and cause in done.stderr
    assert not Path("out.wav").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [([" "], "nothing to say"), ([b"\xff"], "not UTF-8"), (["Me.", "3"], "a number below 3")],
)
def test_a_bad_text_or_speaker_is_refused(words, cause):
    done = echo(*words)
    assert done.returncode == 1 and cause in done.stderr
