"""NumPy's .npz files as stores, against archives that Python makes."""

import io
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest

from examples.python.tenon import TenonError

from .arrays import ALL, array
from .files import contents, listed, npy, refusal
from .session import Session

ENTRY = b"PK\1\2"
either_method = pytest.mark.parametrize(
    "method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED], ids=["stored", "deflated"]
)


class Pipe(io.BytesIO):
    """What is written here has its sizes after its data, in data descriptors."""

    def seek(self, *_: int) -> int:
        raise OSError


PAIR = npy(np.array([1, 2]))


def zipped(
    files: dict[str, bytes],
    method: int = zipfile.ZIP_DEFLATED,
    medium: type[io.BytesIO] = io.BytesIO,
    comment: bytes = b"",
) -> bytes:
    output = medium()
    with zipfile.ZipFile(output, "w", method) as archive:
        archive.comment = comment
        for name, data in files.items():
            with archive.open(name, "w", force_zip64=True) as file:
                file.write(data)
    return output.getvalue()


def with_field(archive: bytes, offset: int, value: int) -> bytes:
    """Changes four bytes of the last entry in the directory."""
    at = archive.rindex(ENTRY) + offset
    return archive[:at] + struct.pack("<I", value) + archive[at + 4 :]


@pytest.mark.parametrize("save", ["savez", "savez_compressed"])
def test_what_numpy_saves_loads_as_a_store(tn: Session, tmp_path: Path, save: str) -> None:
    arrays = {dtype: array([[0, 1, 2]], dtype).values for dtype in ALL if dtype != "bf16"} | {
        "layer.0/naïve.npy": np.arange(24, dtype=">f4").reshape(2, 3, 4).T,
        "scalar": np.array(7),
        "empty": np.zeros((0, 3)),
        "many pieces": np.random.default_rng(0).integers(0, 1000, 100_000),
    }
    path = tmp_path / "arrays.npz"
    getattr(np, save)(path, **arrays)
    for store in (tn.store_load(str(path)), tn.store_load_memory(path.read_bytes())):
        loaded = contents(tn, store)
        assert list(loaded) == list(arrays)
        for name, x in arrays.items():
            native = x.astype(x.dtype.newbyteorder("="))
            np.testing.assert_array_equal(loaded[name].values, native, strict=True)
    getattr(np, save)(path)
    assert tn.store_count(tn.store_load(str(path))) == 0


@either_method
@pytest.mark.parametrize("medium", [io.BytesIO, Pipe])
@pytest.mark.parametrize("zip64", [False, True])
def test_every_layout_of_an_archive_loads(
    tn: Session, monkeypatch: pytest.MonkeyPatch, method: int, medium: type[io.BytesIO], zip64: bool
) -> None:
    if zip64:
        monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 0)
    others = {"notes.txt": b"text", "folder/": b"", "__MACOSX/._a.npy": b"attributes"}
    data = zipped({"a.npy": PAIR, **others, "b.npy": PAIR}, method, medium, b"a comment")
    assert (b"PK\6\6" in data, b"PK\7\x08" in data) == (zip64, medium is Pipe)
    assert listed(tn, tn.store_load_memory(data)) == {"a": [1, 2], "b": [1, 2]}


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_array_that_is_added_again_replaces_the_first(tn: Session, tmp_path: Path) -> None:
    np.savez(tmp_path / "x.npz", a=[1])
    with zipfile.ZipFile(tmp_path / "x.npz", "a") as archive:
        archive.writestr("a.npy", PAIR)
    assert listed(tn, tn.store_load(str(tmp_path / "x.npz"))) == {"a": [1, 2]}


@either_method
def test_no_cut_or_changed_byte_gives_other_values(tn: Session, method: int) -> None:
    whole = zipped({"a.npy": PAIR, "b.npy": PAIR}, method)
    assert listed(tn, tn.store_load_memory(whole)) == {"a": [1, 2], "b": [1, 2]}
    for at in range(len(whole)):
        with pytest.raises(TenonError):
            tn.store_load_memory(whole[:at])
        try:
            store = tn.store_load_memory(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        except TenonError as error:
            assert error.code == tn.FILE_ERROR
        else:
            assert listed(tn, store) == {"a": [1, 2], "b": [1, 2]}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"a.npy": PAIR, "names.npy": npy(np.array(["cat"]))}), "names.npy: it holds str"),
        (zipped({"a.npy": b"no array"}), "a.npy: it is not an npy file"),
        (zipped({"a.npy": PAIR}, zipfile.ZIP_BZIP2), "a.npy: it is compressed with bzip2"),
        (with_field(zipped({"a.npy": PAIR}), 8, 1), "a.npy: it is encrypted"),
        (with_field(zipped({"a.npy": PAIR}), 16, 0), "checksum is wrong"),
        (zipped({"é.npy": PAIR}).replace("é".encode(), b"\x82t"), "the name ?t is not UTF-8"),
        (zipped({"__metadata__.npy": PAIR}), "reserved"),
        (zipped({"archive/data.pkl": b"\x80\x02"}), "it is a pickle, such as PyTorch's"),
        (zipped({"model.safetensors": b""}), "files such as model.safetensors"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_an_archive_that_cannot_load_says_why(
    tn: Session, tmp_path: Path, data: bytes, cause: str
) -> None:
    assert cause in refusal(tn, tn.store_load, tmp_path / "x", data)


def test_a_bomb_is_refused_before_it_is_inflated(tn: Session, tmp_path: Path) -> None:
    padded = zipped({"a.npy": PAIR + bytes(1 << 20)})
    twice = zipped({"a.npy": PAIR, "b.npy": PAIR}).replace(b"b.npy", b"a.npy")
    for data, cause in (
        (padded, "it holds i64[2] in 1048592 bytes"),
        (with_field(padded, 24, len(PAIR)), "does not end at the size that the archive gives"),
        (with_field(padded, 24, 1 << 31), "cannot give the 2147483648"),
        (with_field(twice, 42, 0), "its files overlap"),
    ):
        assert cause in refusal(tn, tn.store_load, tmp_path / "x", data)


def test_arrays_too_large_together_are_refused_at_once(tn: Session) -> None:
    zeros = zipped(dict.fromkeys(["a.npy", "b.npy", "c.npy"], npy(np.zeros(1 << 20, "u1"))))
    assert tn.store_count(tn.store_load_memory(zeros)) == 3
    tn.set("memory_limit", 2 << 20)
    with pytest.raises(TenonError, match="its arrays take at least 3145") as caught:
        tn.store_load_memory(zeros)
    assert caught.value.code == tn.OUT_OF_MEMORY
