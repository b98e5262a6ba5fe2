"""Gives each test a session, and takes the markers of the table of ops. $TENON_ONNX_SHARE, as
I/N, keeps only the Ith of N shares of the tests."""

import os

from tests.oracle.conftest import (
    device,
    pytest_configure,
    tn,
)

__all__ = ["device", "pytest_configure", "tn"]


def pytest_collection_modifyitems(config, items):
    number, count = map(int, os.environ.get("TENON_ONNX_SHARE", "1/1").split("/"))
    kept = items[number - 1 :: count]
    config.hook.pytest_deselected(items=list(set(items) - set(kept)))
    items[:] = kept
