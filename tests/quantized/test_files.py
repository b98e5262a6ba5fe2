"""GGUF files, beside the `gguf` package's reader and writer."""

import json
import struct

import gguf
import numpy as np
import pytest

from examples.python.tenon import TenonError
from tests.oracle.files import contents, store_of
from tests.oracle.session import Session

from .samples import HALVES_AT, Blocks, normal, random_blocks, write

PLAIN = {kind: normal(2, 3).astype(kind) for kind in ["f2", "f4", "f8", "i1", "i2", "i4", "i8"]}
TENSORS = PLAIN | {name: random_blocks(name, 33, 256) for name in HALVES_AT}
# Each key's type, its value, and the text of that.
METADATA = {
    "u8": (gguf.GGUFValueType.UINT8, 255, "255"),
    "i16": (gguf.GGUFValueType.INT16, -7, "-7"),
    "u32": (gguf.GGUFValueType.UINT32, 30, "30"),
    "u64": (gguf.GGUFValueType.UINT64, 2**64 - 1, str(2**64 - 1)),
    "f32": (gguf.GGUFValueType.FLOAT32, 1e-5, "1e-05"),
    "f64": (gguf.GGUFValueType.FLOAT64, 0.1, "0.1"),
    "bool": (gguf.GGUFValueType.BOOL, True, "true"),
    "string": (gguf.GGUFValueType.STRING, 'naïve "x"\n', 'naïve "x"\n'),
    "i32[]": (gguf.GGUFValueType.ARRAY, [1, -2], "[1,-2]"),
    "string[]": (gguf.GGUFValueType.ARRAY, ["Ġa", '"\n', ""], r'["Ġa","\"\n",""]'),
}


def describe(writer):
    for key, (kind, value, _) in METADATA.items():
        writer.add_key_value(key, value, kind)


def assert_holds(tn, store, tensors):
    found = contents(tn, store)
    assert found.keys() == tensors.keys()
    for name, x in tensors.items():
        assert np.array_equal(found[name].values, x.values if isinstance(x, Blocks) else x), name


def as_gguf_reads(path):
    reader = gguf.GGUFReader(path)
    tensors = {x.name: (x.tensor_type, list(x.shape), x.data.tobytes()) for x in reader.tensors}
    return tensors, {key: (field.types, field.contents()) for key, field in reader.fields.items()}


@pytest.mark.parametrize("version", [2, 3])
def test_a_file_loads_with_its_metadata(tn, tmp_path, version):
    data = bytearray(write(tmp_path / "model", TENSORS, describe).read_bytes())
    data[4] = version
    (tmp_path / "model").write_bytes(data)
    for store in (tn.store_load(str(tmp_path / "model")), tn.store_load_memory(bytes(data))):
        assert_holds(tn, store, TENSORS)
        for key, (_, _, text) in METADATA.items():
            assert tn.string(tn.store_metadata(store, key)) == text
            assert tn.string(tn.store_metadata_type(store, key)) == key


@pytest.mark.parametrize("alignment", [None, 8, 256])
def test_a_file_that_is_saved_again_is_the_same_to_gguf(tn, tmp_path, alignment):
    def aligned(writer):
        describe(writer)
        if alignment:
            writer.add_custom_alignment(alignment)

    first = write(tmp_path / "first.gguf", TENSORS, aligned)
    tn.store_save_gguf(tn.store_load(str(first)), str(tmp_path / "second.gguf"))
    assert as_gguf_reads(tmp_path / "second.gguf") == as_gguf_reads(first)


def test_gguf_reads_what_a_new_store_holds(tn, tmp_path):
    x = tn.quantize(tn.tensor(normal(3, 256)), tn.BLOCK_FORMAT_Q5_K)
    store = store_of(tn, x=x, turned=tn.transpose(x, 0, 1), narrow=tn.tensor([1, 2], "bf16"))
    tn.store_put_variable(store, "variable", tn.variable(tn.tensor([3, 4]), True))
    for key, (_, _, text) in METADATA.items():
        tn.store_set_typed_metadata(store, key, text, key)
    tn.store_save_gguf(store, str(tmp_path / "new.gguf"))
    reader = gguf.GGUFReader(tmp_path / "new.gguf")
    found = {each.name: gguf.dequantize(each.data, each.tensor_type) for each in reader.tensors}
    assert_holds(tn, store, found)
    for key, (kind, value, _) in METADATA.items():
        assert reader.fields[key].types[0] == kind
        assert reader.fields[key].contents() == (np.float32(value) if key == "f32" else value)


def test_safetensors_gets_the_values_and_the_text(tn, tmp_path):
    store = tn.store_load(str(write(tmp_path / "model.gguf", TENSORS, describe)))
    tn.store_save(store, str(tmp_path / "model.safetensors"))
    saved = tn.store_load(str(tmp_path / "model.safetensors"))
    assert_holds(tn, saved, TENSORS)
    assert json.loads(tn.string(tn.store_metadata(saved, "i32[]"))) == [1, -2]


def test_any_part_of_a_split_file_loads_the_whole(tn, tmp_path):
    write(tmp_path / "m.gguf", TENSORS, describe, split_max_tensors=8)
    parts = sorted(tmp_path.iterdir())
    assert [part.name for part in parts] == [f"m-0000{i}-of-00003.gguf" for i in (1, 2, 3)]
    for part in parts:
        store = tn.store_load(str(part))
        assert_holds(tn, store, TENSORS)
        assert tn.string(tn.store_metadata(store, "u32")) == "30"
    with pytest.raises(TenonError, match="one of 3 parts"):
        tn.store_load_memory(parts[0].read_bytes())
    parts[1].write_bytes(parts[2].read_bytes())
    with pytest.raises(TenonError, match=r"00002-of.*not part 2 of 3"):
        tn.store_load(str(parts[0]))
    parts[1].unlink()
    with pytest.raises(TenonError, match="m-00002-of-00003"):
        tn.store_load(str(parts[0]))


def string(text):
    return struct.pack("<Q", len(text)) + text


def tensor(name=b"w", sizes=(32,), kind=8, offset=0):
    return string(name) + struct.pack(f"<I{len(sizes)}QIQ", len(sizes), *sizes, kind, offset)


def file(tensors=(), keys=(), version=3, counts=None):
    counts = counts or (len(tensors), len(keys))
    return b"".join([b"GGUF", struct.pack("<IQQ", version, *counts), *keys, *tensors, bytes(200)])


DAMAGED = {
    "version 1": file(version=1),
    "big-endian": file(version=3 << 24),
    "count of tensors": file(counts=(2**62, 0)),
    "count of keys": file(counts=(0, 2**63)),
    "key k: .*cut short": file(keys=[string(b"k") + struct.pack("<IIQ", 9, 4, 2**61)]),
    "key k: .*number 99": file(keys=[string(b"k") + struct.pack("<I", 99)]),
    "key k: .*array of arrays": file(keys=[string(b"k") + struct.pack("<IIQ", 9, 9, 1)]),
    "key k: .*twice": file(keys=2 * [string(b"k") + struct.pack("<II", 4, 1)]),
    "power of 2": file(keys=[string(b"general.alignment") + struct.pack("<II", 4, 0)]),
    "not UTF-8": file([tensor(name=b"\xff")]),
    "has a zero byte": file([tensor(name=b"w\0w")]),
    "tensor w: .*IQ2_XXS": file([tensor(kind=16)]),
    "tensor w: .*type is 77": file([tensor(kind=77)]),
    "tensor w: .*multiple of 32": file([tensor(sizes=(33,))]),
    "tensor w: .*size 18446744073709551615": file([tensor(sizes=(32, 2**64 - 1))]),
    "cut short: the tensor w takes 34000000": file([tensor(sizes=(32, 10**6))]),
    "cut short: the tensor w .*from 18446744073709551584": file([tensor(offset=2**64 - 32)]),
    "tensor v overlaps": file([tensor(), tensor(name=b"v", offset=32)]),
    "tensor w is there twice": file([tensor(), tensor(offset=64)]),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_a_damaged_file_is_refused_with_the_cause(tn, tmp_path, cause):
    (tmp_path / "bad.gguf").write_bytes(DAMAGED[cause])
    with pytest.raises(TenonError, match=rf"bad\.gguf.*{cause}"):
        tn.store_load(str(tmp_path / "bad.gguf"))


def test_a_file_that_is_cut_anywhere_is_refused(tn, tmp_path):
    data = write(tmp_path / "m.gguf", {"w": random_blocks("Q8_0", 16, 32)}, describe).read_bytes()
    for size in range(4, len(data)):
        with pytest.raises(TenonError, match="cut short"):
            tn.store_load_memory(data[:size])


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("256", "u8"),
        ("-1", "u32"),
        ("1.5", "i32"),
        ("yes", "bool"),
        ("[1]", "string[]"),
        ("1", "int"),
    ],
)
def test_metadata_that_is_not_of_its_type_is_refused(tn, value, kind):
    with pytest.raises(TenonError) as caught:
        tn.store_set_typed_metadata(tn.store_new(), "key", value, kind)
    assert kind in caught.value.message


def test_what_gguf_cannot_hold_leaves_the_old_file(tn, tmp_path):
    path = tmp_path / "old.gguf"
    path.write_bytes(b"old")
    for name, x in [("flags", tn.tensor([1], "bool")), ("n" * 64, tn.tensor([1]))]:
        with pytest.raises(TenonError, match=f"cannot hold {name}"):
            tn.store_save_gguf(store_of(tn, **{name: x}), str(path))
    assert path.read_bytes() == b"old"


@pytest.mark.large
@pytest.mark.only_on("cpu")
def test_threads_share_a_large_load_and_its_failure(tn, tmp_path):
    tensors = {f"w{i}": random_blocks("Q8_0", 256 + i, 1024) for i in range(8)}
    path = str(write(tmp_path / "m.gguf", tensors))
    tn.set("threads", 3)
    before = tn.get_stat(tn.device, "live_bytes")
    with Session(tn.device) as limited, pytest.raises(TenonError, match="memory"):
        limited.set("memory_limit", before + (1 << 20))
        limited.store_load(path)
    assert tn.get_stat(tn.device, "live_bytes") == before
    assert_holds(tn, tn.store_load(path), tensors)
