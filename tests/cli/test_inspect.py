"""Each kind of file is described, whatever its name."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from .command import AFFINE, ANY_RANK, complaint, printed, save_safetensors

TENSORS = """\
tensors:
  weight  f32[2,3]
  bias    f32[3]
total:
  tensors   2
  elements  9
  bytes     36
"""


@pytest.mark.parametrize("name", ["model.onnx", "blob", "model.safetensors"])
def test_a_model_shows_its_metadata_and_ports(name):
    shutil.copy(AFFINE, name)
    metadata, ports = printed("inspect", name).split("inputs:\n")
    assert ["opset", "18"] in map(str.split, metadata.splitlines())
    assert ports == (
        "  x      f32[batch,2]\n  shift  f32[2]\noutputs:\n  y      f32[batch,2]\n  total  f32[]\n"
    )


def test_an_open_rank_is_said():
    assert "inputs:\n  x  any rank\n" in printed("inspect", ANY_RANK)


@pytest.mark.parametrize("name", ["a.safetensors", "a.onnx"])
def test_safetensors_shows_its_metadata_tensors_and_totals(name):
    save_safetensors(name, {"weight": [2, 3], "bias": [3]}, {"format": "pt"})
    assert printed("inspect", name) == "metadata:\n  format  pt\n" + TENSORS


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_npz_file_shows_its_tensors(save):
    with open("blob", "wb") as file:
        save(file, weight=np.ones((2, 3), np.float32), bias=np.ones(3, np.float32))
    assert printed("inspect", "blob") == TENSORS


@pytest.mark.parametrize("path", [".", "model.safetensors.index.json"])
def test_shards_show_as_one_checkpoint(path):
    save_safetensors("1.safetensors", {"weight": [2, 3]})
    save_safetensors("2.safetensors", {"bias": [3]})
    index = {"weight_map": {"weight": "1.safetensors", "bias": "2.safetensors"}}
    Path("model.safetensors.index.json").write_text(json.dumps(index))
    assert sorted(printed("inspect", path).splitlines()) == sorted(TENSORS.splitlines())


def test_an_array_shows_its_type():
    with open("blob", "wb") as file:
        np.save(file, np.zeros((4, 5), np.int16))
    expected = "array:\n  type      i16[4,5]\n  elements  20\n  bytes     40\n"
    assert printed("inspect", "blob") == expected


@pytest.mark.parametrize(
    ("name", "reader"),
    [("a.onnx", "program_load"), ("a.npy", "npy_load"), ("a.safetensors", "store_load")],
)
def test_a_damaged_file_goes_to_the_reader_that_its_name_suggests(name, reader):
    Path(name).write_bytes(b"\xff" * 40)
    message = complaint("inspect", name)
    assert name in message and reader in message
