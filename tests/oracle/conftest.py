"""Gives each test a session, and runs a test that takes a `row` once for each row that suits it."""

import zlib

import pytest

from . import table
from .session import DEVICE, Session, open_device


def pytest_addoption(parser):
    parser.addoption(
        "--share", default="1/1", help="I/N runs only the Ith of N shares of the tests"
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "large: is too large for a simulated GPU")
    config.addinivalue_line("markers", "only_on(device): is for one kind of device")
    config.addinivalue_line("markers", "peers: needs PyTorch or JAX")
    config.addinivalue_line("markers", "rows(where): takes only the rows that `where` accepts")
    config.addinivalue_line("markers", "thorough: runs on a simulated GPU only on request")


def pytest_collection_modifyitems(config, items):
    number, count = map(int, config.getoption("share").split("/"))

    def is_chosen(item):
        only = item.get_closest_marker("only_on")
        # The rows of an op stay together, since they use the same kernels.
        row = item.callspec.params.get("row") if hasattr(item, "callspec") else None
        share = zlib.crc32((row.op if row else item.originalname).encode()) % count + 1
        return share == number and (not only or DEVICE.startswith(only.args[0]))

    config.hook.pytest_deselected(items=[item for item in items if not is_chosen(item)])
    items[:] = filter(is_chosen, items)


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
        session.synchronize(device)  # A failure that is still queued belongs to this test.


@pytest.fixture(params=["fused", "unfused"])
def either_way(tn, request):
    tn.set("fusion", int(request.param == "fused"))
