"""Gives each test a session, and takes the markers of the table of ops."""

from tests.oracle.conftest import (
    device,
    pytest_addoption,
    pytest_collection_modifyitems,
    pytest_configure,
    tn,
)

__all__ = ["device", "pytest_addoption", "pytest_collection_modifyitems", "pytest_configure", "tn"]
