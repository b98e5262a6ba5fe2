"""What a save does to the files around it."""

import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from .files import refusal, store_of
from .session import DESCRIPTION, ROOT, Session

Save = Callable[[str], None]

DIES_WHILE_SAVING = """
import resource, signal, sys
from examples.python.tenon import Library
tn = Library(*sys.argv[1:3])
cpu = tn.device_open("cpu")
store = tn.store_new(cpu)
tn.store_put(store, "x", tn.ones(cpu, [1000]))
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
tn.store_save(store, sys.argv[3])
"""


@pytest.fixture(params=["store", "npy"])
def save(tn: Session, request: pytest.FixtureRequest) -> Save:
    x = tn.tensor([1.0, 2.0])
    if request.param == "npy":
        return lambda path: tn.npy_save(x, path)
    return lambda path: tn.store_save(store_of(tn, x=x), path)


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to], ids=["symbolic", "hard"])
def test_a_save_replaces_a_link_and_leaves_the_cache_alone(
    save: Save, tmp_path: Path, link: Callable[[Path, Path], None]
) -> None:
    blob, path = tmp_path / "blobs/0123", tmp_path / "snapshot/model"
    for file in (blob, path):
        file.parent.mkdir()
    blob.write_bytes(b"pretrained")
    blob.chmod(0o600)
    link(path, blob)
    (tmp_path / "latest").symlink_to("snapshot")
    save(str(tmp_path / "latest/model"))
    save(str(tmp_path / "fresh"))
    assert [each.read_bytes() for each in blob.parent.iterdir()] == [b"pretrained"]
    assert [each.read_bytes() for each in path.parent.iterdir()] == [
        (tmp_path / "fresh").read_bytes()
    ]
    assert path.lstat().st_mode == blob.lstat().st_mode


def test_a_save_replaces_a_dangling_link(save: Save, tmp_path: Path) -> None:
    (tmp_path / "link").symlink_to("gone")
    save(str(tmp_path / "link"))
    assert [(each.name, each.is_symlink()) for each in tmp_path.iterdir()] == [("link", False)]


def test_a_link_to_a_folder_or_to_an_open_file_is_not_replaced(
    tn: Session, save: Save, tmp_path: Path
) -> None:
    with open(tmp_path / "log", "wb") as log:
        for name, target in (("folder", "."), ("stdout", f"/proc/self/fd/{log.fileno()}")):
            (tmp_path / name).symlink_to(target)
            assert "not a regular file" in refusal(tn, save, tmp_path / name)
            assert (tmp_path / name).is_symlink()


@pytest.mark.only_on("cpu")
def test_a_save_that_is_killed_leaves_no_file(tn: Session, tmp_path: Path) -> None:
    (tmp_path / "run").write_bytes(b"old")
    arguments = [tn.c._name, DESCRIPTION, tmp_path / "run"]
    child = subprocess.run([sys.executable, "-Bc", DIES_WHILE_SAVING, *arguments], cwd=ROOT)
    assert child.returncode == -signal.SIGXFSZ
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
