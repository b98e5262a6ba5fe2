"""Starts jobs of several ranks on this host. $MPIRUN is the command, less the number of ranks."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.demo.files import FASHION_MNIST, epochs_done, write_slice

from . import two_networks
from .library import ROOT

MPIRUN = shlex.split(os.environ["MPIRUN"])
EXAMPLES = ROOT / "build/examples/c"
LOOPBACK_ONLY = shlex.split("--mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo")
WITH_UCX = shlex.split("--mca pml ^cm")  # In place of Debian's setting, which leaves UCX out.
PATIENCE = 900  # Seconds, after which a job is taken to hang.


def job(ranks, *command):
    return [*MPIRUN, "-n", str(ranks), *command]


def run(command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, cwd=ROOT)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.splitlines()


def suite(*modules):
    files = [f"tests/mpi/{module}.py" for module in modules]
    return [sys.executable, "-m", "pytest", "-qx", "-p", "no:cacheprovider", *files]


def passes(command):
    return len(re.findall(r"\d+ passed", "\n".join(run(command))))


@pytest.mark.parametrize("ranks", [1, 2, 4])
def test_every_rank_passes(ranks):
    assert passes(job(ranks, *suite("failing_ranks", "on_each_rank"))) == ranks


def test_every_rank_passes_inside_a_host():
    assert passes(job(2, *suite("inside_a_host"))) == 2


def test_failures_reach_every_rank_over_loopback():
    assert passes(job(2, *LOOPBACK_ONLY, *suite("failing_ranks"))) == 2


def test_failures_reach_every_rank_across_two_networks():
    if reason := two_networks.why_impossible():
        pytest.skip(f"this machine cannot join two network namespaces: {reason}")
    assert passes(two_networks.around(MPIRUN, ["-n", "2", *suite("failing_ranks")])) == 2


def test_joining_keeps_the_hosts_signal_handlers():
    program = """
import ctypes, faulthandler, signal
from tests.mpi.library import library

def handlers():
    actions = [ctypes.create_string_buffer(256) for _ in range(5)]
    for name, action in zip(("SEGV", "BUS", "ILL", "FPE", "INT"), actions):
        assert ctypes.CDLL(None).sigaction(getattr(signal, "SIG" + name), None, action) == 0
    return [(each.raw[:8], each.raw[136:140]) for each in actions]  # The handler and the flags.

faulthandler.enable()
own = handlers()
for step in (library().mpi_init, library().mpi_finalize):
    step()
    print(handlers() == own)
"""
    assert run(job(1, *WITH_UCX, sys.executable, "-c", program)) == ["True", "True"]


def test_each_rank_of_an_example_gets_a_dropout_key_of_its_own(tmp_path):
    libraries = [ROOT / "build/libtenon.so", ROOT / "build/mpi/libtenon-mpi.so"]
    sources = ["tests/mpi/own_key.c", "examples/c/team_mpi.c", "-Iinclude", "-Iexamples/c"]
    paths = [f"-Wl,-rpath,{each.parent}" for each in libraries]
    run(["cc", *sources, *libraries, *paths, "-o", tmp_path / "own_key"])
    assert len(set(run(job(2, tmp_path / "own_key")))) == 2


@pytest.mark.parametrize(("ranks", "options"), [(2, LOOPBACK_ONLY), (4, [])], ids=["2, TCP", "4"])
def test_the_demo_ends_with_the_same_bits_on_every_rank(ranks, options, tmp_path):
    lines = run(job(ranks, *options, EXAMPLES / "distributed", FASHION_MNIST, tmp_path / "saved"))
    assert {line[:9] for line in lines[:-2] if line} == {f"epoch {n}/5" for n in range(1, 6)}
    assert lines[-2].endswith(f", on {ranks} of {ranks} ranks")
    assert float(re.fullmatch(r"test accuracy: (\d+\.\d)%", lines[-1])[1]) >= 86
    assert epochs_done(tmp_path / "saved") == 5


def ranks_of(launcher):
    children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()
    return sorted(map(int, children))


def kill_a_rank_after_an_epoch(command, checkpoint):
    """Rank 0 moves only between looks at the checkpoint, so that the job cannot finish first."""
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as launcher:
        while not checkpoint.exists():
            assert launcher.poll() is None
            time.sleep(0.001)
        first, last = ranks_of(launcher)
        while True:
            os.kill(first, signal.SIGSTOP)
            if epochs_done(checkpoint) > 0:
                break
            os.kill(first, signal.SIGCONT)
            time.sleep(0.001)
        os.kill(last, signal.SIGKILL)
        os.kill(first, signal.SIGCONT)
        return launcher.wait(PATIENCE)


@pytest.mark.parametrize(("example", "images"), [("distributed", 25600), ("distributed-cnn", 1280)])
def test_a_killed_rank_fails_the_job_and_a_restart_carries_on(example, images, tmp_path):
    write_slice(tmp_path, images)
    unbroken, broken = tmp_path / "unbroken", tmp_path / "broken"
    last_line = run(job(2, EXAMPLES / example, tmp_path, unbroken))[-1]
    command = job(2, EXAMPLES / example, tmp_path, broken)
    assert kill_a_rank_after_an_epoch(command, broken) != 0
    done = epochs_done(broken)
    lines = run(command)
    assert lines[0] == f"resuming from {broken} after epoch {done}"
    assert (lines[-1], broken.read_bytes()) == (last_line, unbroken.read_bytes())
