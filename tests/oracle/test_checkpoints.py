"""Checkpoints as they are published, and the files that are mistaken for them."""

import bz2
import gzip
import json
import lzma
import tarfile
from pathlib import Path

import numpy as np
import pytest

from examples.python.tenon import TenonError

from .files import PAIR, PAIR_BYTES, contents, listed, npy, packed, refusal
from .session import Session

WEIGHTS = packed({"w": PAIR}, PAIR_BYTES)


def write_shard(path: Path, **values: float) -> None:
    header = {
        name: {"dtype": "F32", "shape": [], "data_offsets": [4 * i, 4 * i + 4]}
        for i, name in enumerate(values)
    }
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(packed(header, np.array([*values.values()], "f4").tobytes()))


def write_index(folder: Path, **homes: str) -> Path:
    index = folder / "model.safetensors.index.json"
    index.write_text(json.dumps({"weight_map": homes}))
    return index


@pytest.mark.parametrize("home", "12")
def test_the_index_decides_between_shards(tn: Session, tmp_path: Path, home: str) -> None:
    write_shard(tmp_path / "1", a=1, tied=1, unlisted=1, ambiguous=1)
    write_shard(tmp_path / "2", b=2, tied=2, ambiguous=2)
    write_index(tmp_path, a="1", b="2", tied=home)
    expected = {"a": 1, "b": 2, "tied": int(home), "unlisted": 1}
    assert listed(tn, tn.store_load(str(tmp_path))) == expected


def test_a_tensor_must_be_in_the_shard_that_the_index_names(tn: Session, tmp_path: Path) -> None:
    write_shard(tmp_path / "1", a=1, b=1)
    write_shard(tmp_path / "2", c=2)
    index = write_index(tmp_path, a="1", b="2")
    assert "tensor b is not in its shard, 2" in refusal(tn, tn.store_load, index)


def test_a_shard_has_any_path_within_the_folder(tn: Session, tmp_path: Path) -> None:
    write_shard(tmp_path / "1", a=1, b=2, unlisted=3)
    write_shard(tmp_path / "parts/2", c=4)
    write_index(tmp_path, a="./1", b="1", c="./parts//2")
    assert listed(tn, tn.store_load(str(tmp_path))) == {"a": 1, "b": 2, "unlisted": 3, "c": 4}
    for path in (str(tmp_path / "1"), "../1", "./.././1", "."):
        index = write_index(tmp_path / "parts", a=path)
        assert "is not a file beside the index" in refusal(tn, tn.store_load, index)


@pytest.mark.parametrize("space", [" ", "\n", "\r\n\t", " " * 1000], ids=len)
def test_a_header_may_start_with_white_space(tn: Session, tmp_path: Path, space: str) -> None:
    data = packed(space + json.dumps({"w": PAIR}), PAIR_BYTES)
    (tmp_path / "w").write_bytes(data)
    for store in (tn.store_load(str(tmp_path / "w")), tn.store_load_memory(data)):
        assert listed(tn, store) == {"w": [1, 2]}
    for other in ("[1]", "null"):
        message = refusal(tn, tn.store_load, tmp_path / "w", packed(space + other))
        assert "not a JSON object" in message


@pytest.mark.parametrize("start", [b"{", b"\x80\x02", b" {", b"\x1f\x8b\x08"])
def test_a_length_that_spells_another_format_loads(
    tn: Session, tmp_path: Path, start: bytes
) -> None:
    header = json.dumps({"w": PAIR}).ljust(int.from_bytes(start, "little"))
    (tmp_path / "w").write_bytes(packed(header, PAIR_BYTES))
    assert listed(tn, tn.store_load(str(tmp_path / "w"))) == {"w": [1, 2]}


def narrow(name: str, count: int, data: bytes) -> bytes:
    entry = {"dtype": name, "shape": [count], "data_offsets": [8, 8 + len(data)]}
    return packed({"w": PAIR, "narrow": entry}, PAIR_BYTES + data)


def assert_widened(tn: Session, name: str, codes: bytes, expected: np.ndarray) -> None:
    loaded = contents(tn, tn.store_load_memory(narrow(name, len(expected), codes)))
    assert (loaded["w"].values.tolist(), loaded["narrow"].dtype) == ([1, 2], "bf16")
    got, numbers = loaded["narrow"].values, ~np.isnan(expected)
    np.testing.assert_array_equal(got, expected)
    np.testing.assert_array_equal(np.signbit(got[numbers]), np.signbit(expected[numbers]))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("F8_E4M3", {1: 2**-9, 0x38: 1, 0x78: 256, 0x7E: 448, 0x7F: np.nan, 0x80: -0.0}),
        ("F8_E5M2", {1: 2**-16, 0x3D: 1.25, 0x7B: 57344, 0xFC: -np.inf, 0x7D: np.nan}),
        ("F8_E4M3FNUZ", {0: 0, 1: 2**-10, 0x40: 1, 0xFF: -240, 0x80: np.nan}),
        ("F8_E5M2FNUZ", {0: 0, 1: 2**-17, 0x40: 1, 0xFF: -57344, 0x80: np.nan}),
        ("F8_E8M0", {0: 2**-127, 127: 1, 254: 2.0**127, 255: np.nan}),
    ],
)
def test_floats_of_8_bits_are_widened(tn: Session, name: str, values: dict[int, float]) -> None:
    assert_widened(tn, name, bytes(values.keys()), np.array([*values.values()]))


def test_floats_of_4_bits_are_widened_low_half_first(tn: Session, tmp_path: Path) -> None:
    values = np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6])
    assert_widened(tn, "F4", bytes.fromhex("1032547698badcfe"), np.r_[values, -values])
    message = refusal(tn, tn.store_load, tmp_path / "w", narrow("F4", 3, b"\0"))
    assert "narrow is F4[3], which disagrees" in message


@pytest.mark.peers
@pytest.mark.parametrize("name", ["e4m3fn", "e5m2", "e4m3fnuz", "e5m2fnuz", "e8m0fnu"])
def test_every_float_of_8_bits_has_pytorchs_value(tn: Session, name: str) -> None:
    import torch

    codes = torch.arange(256, dtype=torch.uint8)
    expected = codes.view(getattr(torch, f"float8_{name}")).double().numpy()
    stored = "F8_" + name.upper().removesuffix("FN").removesuffix("FNU")
    assert_widened(tn, stored, bytes(range(256)), expected)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Entry not found\n", "download that failed: Entry not found"),
        (b"404", "download that failed: 404"),
        (b'{"error":"Invalid username or password."}', "Invalid username or password."),
        (b'<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code></Error>', "AccessDenied"),
        ("Accès refusé".encode("latin-1"), "Acc?s refus?"),
        (bytes(4096), "download that did not finish"),
        ('{"weight_map": {}}'.encode("utf-16"), "UTF-16"),
        (gzip.compress(WEIGHTS), "gzip"),
        (bz2.compress(WEIGHTS), "bzip2"),
        (lzma.compress(WEIGHTS, preset=0), "xz"),
        (b"\x28\xb5\x2f\xfd" + bytes(60), "Zstandard"),
        (tarfile.TarInfo("model.safetensors").tobuf(), "tar archive"),
        (b"\x89HDF\r\n\x1a\n" + bytes(60), "HDF5"),
        (b"\x08\x08\x12\x07pytorch\x1a\x052.1.0", "ONNX"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_every_load_says_what_a_file_really_is(
    tn: Session, tmp_path: Path, data: bytes, cause: str
) -> None:
    for load in (tn.store_load, tn.npy_load):
        assert cause in refusal(tn, load, tmp_path / "weights", data)
    with pytest.raises(TenonError) as caught:
        tn.store_load_memory(data)
    assert cause in caught.value.message


def test_a_file_for_the_other_load_is_sent_there(tn: Session, tmp_path: Path) -> None:
    assert "with npy_load" in refusal(tn, tn.store_load, tmp_path / "w", npy(np.ones(2)))
    assert "with store_load" in refusal(tn, tn.npy_load, tmp_path / "w", WEIGHTS)
    np.savez(tmp_path / "w.npz", w=np.ones(2))
    assert "to store_load" in refusal(tn, tn.npy_load, tmp_path / "w.npz")
    assert "it is a folder" in refusal(tn, tn.npy_load, tmp_path)


@pytest.mark.parametrize(
    ("dtype", "cause"),
    [
        ("U8", "strings of text"),
        ("S8", "strings of bytes"),
        ("M8[s]", "dates"),
        ("m8[s]", "spans of time"),
        ("V2", "bf16"),
        ("longdouble", "long doubles"),
    ],
)
def test_an_npy_of_no_tensors_type_says_what_it_holds(
    tn: Session, tmp_path: Path, dtype: str, cause: str
) -> None:
    assert cause in refusal(tn, tn.npy_load, tmp_path / "x", npy(np.zeros(2, dtype)))


def test_the_first_of_several_saved_arrays_loads(tn: Session, tmp_path: Path) -> None:
    for first in (np.arange(6).reshape(2, 3).T, np.zeros(0)):
        (tmp_path / "x").write_bytes(npy(first) + npy(np.ones(5, "f4")) + npy(np.array(["a"])))
        loaded = tn.download(tn.npy_load(str(tmp_path / "x"))).values
        np.testing.assert_array_equal(loaded, first, strict=True)
    assert "damaged" in refusal(tn, tn.npy_load, tmp_path / "x", npy(np.ones(2)) + bytes(8))


def test_a_dangling_link_names_what_is_missing(tn: Session, tmp_path: Path) -> None:
    link = tmp_path / "model.safetensors"
    link.symlink_to("../blobs/0123")
    for load, path in ((tn.store_load, link), (tn.store_load, tmp_path), (tn.npy_load, link)):
        assert "link: its target, ../blobs/0123, does not exist" in refusal(tn, load, path)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["config.json", "pytorch_model.bin"], "pytorch_model.bin is a pickle"),
        (["pytorch_model.bin.index.json"], "shards that are pickles"),
        (["tf_model.h5"], "tf_model.h5 is an HDF5 file"),
        (["model-00001-of-00002.safetensors", "pytorch_model.bin"], "whose index is missing"),
        (["blobs", "refs", "snapshots"], "It has blobs, refs, snapshots"),
        ([], "It is empty"),
    ],
)
def test_a_folder_with_no_checkpoint_says_what_it_has(
    tn: Session, tmp_path: Path, names: list[str], cause: str
) -> None:
    for name in names:
        (tmp_path / name).touch()
    assert cause in refusal(tn, tn.store_load, tmp_path)
