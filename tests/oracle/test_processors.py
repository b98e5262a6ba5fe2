"""Which processors a CPU device computes on."""

import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import pytest

from .session import ROOT, Session, library, open_device

CPUS = os.sched_getaffinity(0)
T = TypeVar("T")

pytestmark = [
    pytest.mark.only_on("cpu"),
    pytest.mark.skipif(len(CPUS) < 2, reason="the process has one processor"),
]


def on_a_pinned_thread(work: Callable[[], T]) -> T:
    with ThreadPoolExecutor(initializer=os.sched_setaffinity, initargs=(0, {min(CPUS)})) as pinned:
        return pinned.submit(work).result()


def default_threads() -> int:
    with open_device() as device:
        return int(library().get_option(device, "threads"))


def affinity_of_a_new_worker(device: int) -> set[int]:
    before = set(os.listdir("/proc/self/task"))
    with Session(device) as tn:
        tn.set("threads", 2)
        tn.eval([tn.exp(tn.tensor(np.ones(1 << 20)))])
    (worker,) = set(os.listdir("/proc/self/task")) - before
    return os.sched_getaffinity(int(worker))


def test_a_pinned_thread_opens_a_device_with_the_usual_thread_count() -> None:
    assert on_a_pinned_thread(default_threads) == default_threads()


def test_workers_that_a_pinned_thread_starts_use_all_the_processors() -> None:
    with open_device() as device:
        assert on_a_pinned_thread(lambda: affinity_of_a_new_worker(device)) == CPUS


def test_a_process_that_its_launcher_confined_stays_confined() -> None:
    program = """
from tests.oracle.test_processors import *
with open_device() as device:
    print(default_threads(), affinity_of_a_new_worker(device))"""
    command = ["taskset", "--cpu-list", str(max(CPUS)), sys.executable, "-c", program]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == f"1 {{{max(CPUS)}}}\n"
