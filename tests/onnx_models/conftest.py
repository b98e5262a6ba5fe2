"""Gives each test a session, as the table of ops has."""

from tests.oracle.conftest import device, tn

__all__ = ["device", "tn"]
