"""Help, versions, statuses, and what reaches the terminal."""

import re

import numpy as np
import pytest

from .command import AFFINE, ROOT, complaint, given, identity, printed, save_safetensors, tenon


@pytest.mark.parametrize("command", [[], ["inspect"], ["run"], ["bench"]])
def test_each_command_gives_help_and_the_version(command):
    assert printed(*command, "--help").startswith(" ".join(["usage: tenon", *command]))
    version = re.search(r"\bversion: '(.*)'", (ROOT / "meson.build").read_text())[1]
    assert printed(*command, "--version") == f"tenon {version}\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "a command is missing"),
        ("rum --device cpu", 'unknown command "rum"'),
        ("--nothing", 'unknown option "--nothing"'),
        ("inspect", "FILE is missing"),
        ("inspect a b", 'unexpected argument "b"'),
        ("run a --runs 3", 'unknown option "--runs"'),
        ("run a -zh", 'unknown option "-z"'),
        ("run a --threads", "--threads needs a value"),
        ("run a --threads 0", 'from 1, not "0"'),
        ("run a --output=", "--output takes a folder"),
        ("run a x.npy", 'not as "x.npy"'),
        ("bench a --runs 2x", 'not "2x"'),
        ("bench a --size batch", "NAME=N"),
        ("bench a --size n=-1", 'from 0, not "-1"'),
        ("bench a --size n=1 -s n=2", '"n" twice'),
    ],
)
def test_bad_usage_has_status_2(words, cause):
    assert cause in complaint(*words.split(), status=2)


def test_a_failure_has_status_1():
    assert "absent.onnx" in complaint("inspect", "absent.onnx")
    assert "abacus" in complaint("bench", AFFINE, "--device", "abacus")


@pytest.mark.parametrize("words", [["--help"], ["inspect", AFFINE], ["bench", AFFINE]])
def test_a_failed_write_is_an_error(words):
    with open("/dev/full", "w") as full:
        done = tenon(*words, stdout=full)
    assert done.returncode == 1
    assert done.stderr == "tenon: cannot write to standard output: No space left on device\n"


def test_control_characters_are_escaped_and_letters_are_not():
    name, shown = "é\x1b[2J\n\x9b\u202e", r"é\x1b[2J\x0a\xc2\x9b\xe2\x80\xae"
    save_safetensors("weights", {name: [1]}, {name: name})
    assert printed("inspect", "weights").count(shown) == 3
    model = identity(np.float32, name)
    assert shown in printed("inspect", model)
    assert shown in printed("bench", model)
    assert shown in complaint("run", model)
    assert complaint("run", model, given(name, [[1]], file="x.npy"))[:-1].isprintable()
