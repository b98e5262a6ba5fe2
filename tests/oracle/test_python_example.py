"""The example that builds its bindings from tenon.json."""

import subprocess
import sys

from .session import DESCRIPTION, ROOT, library


def test_the_example_finds_the_line_through_its_points():
    command = [sys.executable, ROOT / "examples/python/fit_line.py", library().c._name, DESCRIPTION]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert output == "slope: f32[] 2.0\noffset: f32[] 1.0\n"
