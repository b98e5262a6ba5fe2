from pathlib import Path

import pytest

from examples.python.tenon import Library

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def tn():
    return Library(ROOT / "build/libtenon.so", ROOT / "bindings/tenon.json")


@pytest.fixture
def cpu(tn):
    device = tn.device_open("cpu")
    yield device
    tn.release(device)
