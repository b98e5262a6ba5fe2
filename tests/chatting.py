"""Runs the example `chat`, once it is built."""

import os
import subprocess
from pathlib import Path

BUILD = Path(__file__).parents[1] / "build"
GREEDY = ("--temperature", "0")


def chat(model, *arguments):
    """Its output must be UTF-8, and keeps any carriage returns."""
    run = subprocess.run(
        [BUILD / "rust/debug/chat", model, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=os.environ | {"LD_LIBRARY_PATH": str(BUILD)},
        timeout=300,
    )
    run.stdout, run.stderr = run.stdout.decode(), run.stderr.decode()
    return run


def turns(model, *arguments):
    """The tokens of each prompt and its reply."""
    run = chat(model, "--ids", *arguments)
    assert run.returncode == 0, run.stderr
    lines = [[int(word) for word in line.split()] for line in run.stdout.splitlines()]
    return list(zip(lines[::2], lines[1::2], strict=True))


def refusal(model, *arguments):
    run = chat(model, *arguments)
    assert (run.returncode, run.stdout) == (1, ""), run.stderr
    return run.stderr
