"""The example `cnn` and its checkpoints, on a small slice of Fashion-MNIST."""

import fcntl
import os
import signal
import subprocess
import time

import pytest

from .files import epochs_done, write_slice
from .test_fashion import DEMO

CNN = DEMO.with_name("cnn")
COUNT = 650  # This leaves a part of a batch over, in training and in testing.


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slice")
    write_slice(folder, COUNT)
    return folder


def run(folder, checkpoint):
    return subprocess.run([CNN, folder, checkpoint], capture_output=True, text=True)


@pytest.fixture(scope="module")
def unbroken(folder):
    """The last line of a whole run, and its checkpoint."""
    checkpoint = folder / "unbroken.safetensors"
    return run(folder, checkpoint).stdout.splitlines()[-1], checkpoint.read_bytes()


def kill_in_second_epoch(folder, checkpoint):
    # The pipe has room for one line of progress, so the run cannot get beyond its second epoch.
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 1) - 100))
    with subprocess.Popen([CNN, folder, checkpoint], stdout=writer) as process:
        try:
            while process.poll() is None and epochs_done(checkpoint) == 0:
                time.sleep(0.01)
        finally:
            process.kill()
    os.close(reader)
    os.close(writer)
    assert process.returncode == -signal.SIGKILL


def test_even_a_slice_teaches_it_far_more_than_chance(unbroken):
    assert float(unbroken[0].removeprefix("test accuracy: ").removesuffix("%")) > 50


def test_killed_and_resumed_it_ends_with_the_bits_of_an_unbroken_run(folder, unbroken, tmp_path):
    checkpoint = tmp_path / "run.safetensors"
    kill_in_second_epoch(folder, checkpoint)
    assert checkpoint.read_bytes() != unbroken[1]
    lines = run(folder, checkpoint).stdout.splitlines()
    assert lines[0] == f"resuming from {checkpoint} after epoch 1"
    assert lines[1].startswith("epoch 2/")
    assert (lines[-1], checkpoint.read_bytes()) == unbroken


def test_a_finished_run_is_only_tested_again(folder, unbroken, tmp_path):
    checkpoint = tmp_path / "run.safetensors"
    checkpoint.write_bytes(unbroken[1])
    assert run(folder, checkpoint).stdout.splitlines()[1:] == [unbroken[0]]


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda data: data[:-1], "run.safetensors"),
        (lambda data: data.replace(b'"layer0.scale"', b'"layer0.gamma"'), "layer0.scale"),
    ],
    ids=["cut short", "another network's"],
)
def test_a_bad_checkpoint_is_reported_and_kept(folder, unbroken, tmp_path, damage, named):
    checkpoint = tmp_path / "run.safetensors"
    checkpoint.write_bytes(damage(unbroken[1]))
    result = run(folder, checkpoint)
    assert result.returncode == 1
    assert named in result.stderr
    assert checkpoint.read_bytes() == damage(unbroken[1])


def test_a_checkpoint_that_cannot_be_written_is_reported_before_any_training(folder, tmp_path):
    result = run(folder, tmp_path / "absent/run.safetensors")
    assert (result.returncode, result.stdout) == (1, "")
    assert "absent/run.safetensors" in result.stderr
