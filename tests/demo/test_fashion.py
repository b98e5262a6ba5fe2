"""The C demo as its user sees it: on the real data, and on small files with things wrong."""

import gzip
import os
import pty
import random
import re
import subprocess
from pathlib import Path

import pytest

from .files import FASHION_MNIST, FILES, IMAGES, LABELS, idx

DEMO = Path(__file__).resolve().parents[2] / "build/examples/c/fashion"
COUNT = 300


def contents(name):
    if "images" in name:
        return idx((COUNT, 28, 28), random.Random(name).randbytes(COUNT * 28 * 28))
    return idx((COUNT,), bytes(i % 10 for i in range(COUNT)))


@pytest.fixture
def folder(tmp_path):
    for name in FILES:
        (tmp_path / name).write_bytes(contents(name))
    return tmp_path


def replace_with_gzip(folder, name, damage=lambda data: data):
    (folder / f"{name}.gz").write_bytes(damage(gzip.compress(contents(name))))
    (folder / name).unlink()


def output(folder):
    return subprocess.check_output([DEMO, folder]).decode()


def error(folder):
    run = subprocess.run([DEMO, folder], capture_output=True, text=True)
    assert run.returncode == 1
    return run.stderr


def test_five_epochs_reach_86_percent():
    accuracy = re.fullmatch(r"test accuracy: (\d\d\.\d)%", output(FASHION_MNIST).splitlines()[-1])
    assert float(accuracy[1]) >= 86


def test_gzipped_and_plain_files_give_the_same_weights(folder):
    plain = output(folder).splitlines()[-2:]
    for name in FILES:
        replace_with_gzip(folder, name)
    assert output(folder).splitlines()[-2:] == plain
    assert re.fullmatch("weights checksum: [0-9a-f]{8}", plain[0])


def test_the_checksum_depends_on_the_training_data(folder):
    before = output(folder).splitlines()[-2]
    (folder / LABELS).write_bytes(contents(LABELS)[:-1] + b"\0")
    assert output(folder).splitlines()[-2] != before


def test_off_a_terminal_each_epoch_is_one_plain_line(folder):
    lines = output(folder).split("\n")[:-3]
    assert len(lines) == 5
    for epoch, line in enumerate(lines, start=1):
        assert re.fullmatch(rf"epoch {epoch}/5 \[#+\] loss \d+\.\d+ +\d+ images/s", line)


def test_on_a_terminal_the_bar_is_redrawn_in_place(folder):
    ours, theirs = pty.openpty()
    subprocess.run([DEMO, folder], stdout=theirs, check=True)
    assert re.match(rb"\repoch 1/5 \[#+\.+\] [^\n]*\repoch 1/5 \[#+\]", os.read(ours, 4096))


@pytest.mark.parametrize("name", FILES)
def test_a_missing_file_is_named(folder, name):
    (folder / name).unlink()
    assert f"{folder / name}: no such file" in error(folder)


@pytest.mark.parametrize("name", [IMAGES, LABELS])
@pytest.mark.parametrize("kept", [0, 6, 100, -1])
@pytest.mark.parametrize("gzipped", [False, True])
def test_a_file_that_is_cut_short_is_named(folder, name, kept, gzipped):
    if gzipped:
        replace_with_gzip(folder, name, lambda data: data[: min(kept, len(data) // 2)])
    else:
        (folder / name).write_bytes(contents(name)[:kept])
    assert f"{name}{'.gz' * gzipped}: the file is cut short" in error(folder)


def test_a_wrong_gzip_checksum_is_reported(folder):
    replace_with_gzip(folder, IMAGES, lambda data: data[:-8] + bytes(4) + data[-4:])
    assert f"{IMAGES}.gz: the compressed data is damaged" in error(folder)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        (IMAGES, b"<html>Not found</html>", f"{IMAGES}: not an IDX file"),
        (IMAGES, idx((1, 32, 32), bytes(1024)), f"{IMAGES}: its items have the wrong size"),
        (IMAGES, idx((1, *[2**32 - 1] * 3), b""), f"{IMAGES}: its items have the wrong size"),
        (IMAGES, idx((2**32 - 1, 28, 28), b""), f"{IMAGES}: the "),
        (IMAGES, idx((0, 28, 28), b""), f"{IMAGES}: the file holds no items"),
        (LABELS, contents(LABELS) + b"\0", f"{LABELS}: the file is longer"),
        (LABELS, idx((200,), bytes(200)), f"{LABELS} must hold the same number"),
        (LABELS, idx((COUNT,), b"\x4d" * COUNT), "77"),
    ],
    ids=["html", "size", "overflow", "huge", "empty", "long", "counts", "label"],
)
def test_a_malformed_file_gets_an_error_that_names_the_cause(folder, name, data, message):
    (folder / name).write_bytes(data)
    assert message in error(folder)
