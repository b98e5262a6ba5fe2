"""A job whose host starts and ends MPI itself, for one thread only."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import pytest

from examples.python.tenon import TenonError

from .library import library


def total_of_ones(tn, device):
    total = ctypes.c_int64()
    tn.to_host(tn.mpi_all_reduce(device, tn.scalar_int(device, 1)), "i64", total)
    return total.value


def test_it_joins_and_leaves_the_hosts_mpi():
    tn = library()
    device = tn.device_open("cpu")
    assert (tn.mpi_rank(), tn.mpi_size()) == (-1, -1)
    with pytest.raises(TenonError, match="^mpi_all_reduce: this needs a call to mpi_init first$"):
        total_of_ones(tn, device)

    assert tn.c.MPI_Init(None, None) == 0
    for _ in range(2):
        tn.mpi_init()
        tn.mpi_init()
        assert total_of_ones(tn, device) == 2
        with ThreadPoolExecutor() as other, pytest.raises(TenonError, match="only its thread"):
            other.submit(total_of_ones, tn, device).result()
        tn.mpi_finalize()
    assert tn.c.MPI_Finalize() == 0
    with pytest.raises(TenonError, match="^mpi_init: MPI has been finalized"):
        tn.mpi_init()
