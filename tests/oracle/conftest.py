"""Gives each test a session, and runs a test that takes a `row` once for each row that suits it."""

import pytest

from . import table
from .session import Session, open_device


def pytest_configure(config):
    config.addinivalue_line("markers", "peers: needs PyTorch or JAX")
    config.addinivalue_line("markers", "rows(where): takes only the rows that `where` accepts")


def pytest_generate_tests(metafunc):
    if "row" in metafunc.fixturenames:
        marker = metafunc.definition.get_closest_marker("rows")
        rows = table.load()
        names = [name for name in rows if not marker or marker.kwargs["where"](rows[name])]
        metafunc.parametrize("row", [rows[name] for name in names], ids=names)


@pytest.fixture(scope="session")
def device():
    with open_device() as opened:
        yield opened


@pytest.fixture
def tn(device):
    with Session(device) as session:
        yield session


@pytest.fixture(params=["fused", "unfused"])
def either_way(tn, request):
    tn.set("fusion", int(request.param == "fused"))
