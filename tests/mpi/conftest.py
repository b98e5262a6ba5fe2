"""Gives each test that runs inside a job its rank. $TENON_DEVICE names the device."""

import pytest

from tests.oracle.session import DEVICE

from .library import library
from .rank import Rank


@pytest.fixture(scope="session")
def device():
    library().mpi_init()
    opened = library().device_open(DEVICE)
    if DEVICE == "cpu":
        library().set_option(opened, "threads", 1)
    yield opened
    library().mpi_finalize()


@pytest.fixture
def tn(device):
    with Rank(device) as rank:
        yield rank


@pytest.fixture
def several(tn):
    if tn.count == 1:
        pytest.skip("one rank always agrees with itself")
    return tn
