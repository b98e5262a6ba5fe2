"""Stores, safetensors and npy, against files that Python makes and reads."""

import json
import struct

import numpy as np
import pytest

from examples.python.tenon import TenonError

from .arrays import ALL, array
from .files import PAIR, PAIR_BYTES, contents, listed, packed, refusal, store_of

NUMBERS = np.arange(6).reshape(2, 3)


@pytest.mark.peers
def test_safetensors_reads_what_tenon_writes_and_the_reverse(tn, tmp_path):
    import torch
    from safetensors import safe_open
    from safetensors.torch import load_file, save_file

    types = [dtype for dtype in ALL if dtype != "complex128"]
    ours = store_of(tn, **{dtype: tn.tensor(NUMBERS, dtype) for dtype in types})
    tn.store_set_metadata(ours, "format", "pt")
    tn.store_save(ours, str(tmp_path / "ours"))
    loaded = load_file(tmp_path / "ours")
    assert safe_open(tmp_path / "ours", "pt").metadata() == {"format": "pt"}
    assert len({x.dtype for x in loaded.values()}) == len(types)
    assert loaded["bf16"].dtype == torch.bfloat16
    save_file(loaded, tmp_path / "theirs")
    back = contents(tn, tn.store_load(str(tmp_path / "theirs")))
    for dtype in types:
        assert loaded[dtype].tolist() == array(NUMBERS, dtype).values.tolist()
        assert (back[dtype].dtype, back[dtype].values.tolist()) == (dtype, loaded[dtype].tolist())


def test_an_unusual_but_valid_file_loads_whole(tn, tmp_path):
    header = {
        "naïve 名": {"shape": [], "data_offsets": [3, 11], "dtype": "I64"},
        "empty": {"dtype": "F32", "shape": [0, 3], "data_offsets": [3, 3]},
        "__metadata__": {"note": "é"},
        "half": {"dtype": "F16", "shape": [1], "data_offsets": [11, 13]},
        "brain": {"dtype": "BF16", "shape": [1], "data_offsets": [13, 15]},
        "flags": {"dtype": "BOOL", "shape": [3], "data_offsets": [0, 3]},
    }
    data = packed(json.dumps(header) + "     ", struct.pack("<3Bq2H", 1, 0, 7, -5, 0x3E00, 0x4020))
    (tmp_path / "poids été.bin").write_bytes(data)
    (tmp_path / "link").symlink_to("poids été.bin")
    for store in (tn.store_load(str(tmp_path / "link")), tn.store_load_memory(data)):
        assert listed(tn, store) == {
            "flags": [True, False, True],
            "empty": [],
            "naïve 名": -5,
            "half": [1.5],
            "brain": [2.5],
        }
        assert tn.store_metadata_count(store) == 1
        assert (
            tn.string(tn.store_metadata(store, tn.string(tn.store_metadata_key(store, 0)))) == "é"
        )


def test_shards_load_through_their_index_or_their_folder(tn, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.safetensors").write_bytes(packed({name: PAIR}, PAIR_BYTES))
    index = tmp_path / "model.safetensors.index.json"
    homes = {"a": "a.safetensors", "b": "b.safetensors"}
    index.write_text(json.dumps({"metadata": {"total_size": 16}, "weight_map": homes}, indent=2))
    for path in (index, tmp_path):
        assert listed(tn, tn.store_load(str(path))) == {"a": [1, 2], "b": [1, 2]}
    for homes, cause in (({"c": "a.safetensors"}, "tensor c is not"), ({"a": "../a"}, "beside")):
        assert cause in refusal(
            tn, tn.store_load, index, json.dumps({"weight_map": homes}).encode()
        )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (packed({"w": PAIR}, PAIR_BYTES[:5]), "cut short: tensor w"),
        (packed({"v": PAIR, "w": PAIR | {"data_offsets": [4, 12]}}, bytes(12)), "w overlaps"),
        (packed({"w": PAIR | {"data_offsets": [4, 12]}}, bytes(12)), "w leaves a gap"),
        (packed({"w": PAIR}, bytes(9)), "gap of 1 bytes"),
        (packed({"w": PAIR | {"shape": [3]}}, PAIR_BYTES), "w is f32[3], which disagrees"),
        (packed({"w": PAIR | {"shape": [2**62, 4]}}, PAIR_BYTES), "disagrees"),
        (packed({"w": PAIR | {"shape": [-1]}}, PAIR_BYTES), "shape of tensor w"),
        (packed({"w": PAIR | {"shape": [2.9]}}, PAIR_BYTES), "shape of tensor w"),
        (packed({"w": PAIR | {"dtype": "F6_E2M3"}}, PAIR_BYTES), 'type "F6_E2M3"'),
        (packed({"w": {"dtype": "F32"}}), "tensor w lacks"),
        (packed({"w": 3}), "w is not a JSON object"),
        (packed(f'{{"w":{json.dumps(PAIR)},"w":{json.dumps(PAIR)}}}', PAIR_BYTES), "w twice"),
        (packed('{"w":{"x":' + "[" * 100_000), "nests"),
        (struct.pack("<Q", 2**40) + b"{}", "limit of 100 MB"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"),
        (b"\n<!DOCTYPE html>\n<html><body>Not found</body></html>", "HTML page"),
        (b"PK\x03\x04" + bytes(60), "pickle"),
        (b"\x80\x02\x8a\x0a" + bytes(60), "pickle"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_damaged_file_gets_an_error_with_its_cause(tn, tmp_path, data, cause):
    assert cause in refusal(tn, tn.store_load, tmp_path / "weights", data)


def test_a_file_cut_at_any_byte_is_refused(tn, tmp_path):
    tn.store_save(store_of(tn, w=tn.tensor(NUMBERS)), str(tmp_path / "store"))
    tn.npy_save(tn.tensor(NUMBERS), str(tmp_path / "npy"))
    for name, load in (("store", tn.store_load), ("npy", tn.npy_load)):
        whole = (tmp_path / name).read_bytes()
        for length in range(len(whole)):
            refusal(tn, load, tmp_path / "cut", whole[:length])


def test_a_save_keeps_odd_names_and_takes_variables_as_they_are_then(tn, tmp_path):
    name = 'a "quoted"\\ name\nü'
    variable = tn.variable(tn.tensor([1.0]))
    store = store_of(tn, **{name: variable, "before": tn.read(variable)})
    tn.assign(variable, tn.tensor([2.0]))
    (tmp_path / "real").write_bytes(b"old")
    tn.store_save(store, str(tmp_path / "real"))
    assert listed(tn, tn.store_load(str(tmp_path / "real"))) == {name: [2], "before": [1]}
    assert [each.name for each in tmp_path.iterdir()] == ["real"]


def test_a_failed_save_leaves_the_old_file(tn, tmp_path):
    (tmp_path / "old").write_bytes(b"old")
    bad_index = tn.index_select(tn.tensor([1.0]), tn.tensor([4], "i64"))
    for tensor, cause in ((bad_index, "4"), (tn.tensor([1], "complex128"), "complex128")):
        with pytest.raises(TenonError, match=cause):
            tn.store_save(store_of(tn, w=tensor), str(tmp_path / "old"))
    with pytest.raises(TenonError, match="nowhere/new: cannot create it: No such file"):
        tn.store_save(tn.store_new(), str(tmp_path / "nowhere/new"))
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_restoring_lists_every_name_that_does_not_fit_and_changes_nothing(tn):
    model = store_of(tn, **{name: tn.variable(tn.tensor([0.0])) for name in "abcd"})
    checkpoint = store_of(tn, a=tn.tensor([1.0], "f16"), c=tn.tensor([1.0, 2.0]))
    with pytest.raises(
        TenonError, match=r"b is missing; c is f32\[2\], not f32\[1\]; d is missing"
    ):
        tn.store_restore(model, checkpoint)
    assert listed(tn, model) == dict.fromkeys("abcd", [0])
    for name in "bcd":
        tn.store_put(checkpoint, name, tn.tensor([1.0]))
    tn.store_restore(model, checkpoint)
    assert listed(tn, model) == dict.fromkeys("abcd", [1])


def test_training_resumes_with_the_same_bits(tn, tmp_path):
    def start():
        weight = tn.variable(tn.tensor([1.0, -2.0, 3.0]))
        optimizer = tn.adamw([weight], tn.scalar(0.1))
        state = store_of(tn, weight=weight)
        tn.store_merge(state, tn.optimizer_state(optimizer), "optimizer.")
        return state, lambda: tn.minimize(optimizer, tn.sum_all(tn.sin(weight)))

    (first, step_first), (second, step_second) = start(), start()
    step_first()
    tn.store_save(first, str(tmp_path / "run"))
    tn.store_restore(second, tn.store_load(str(tmp_path / "run")))
    step_first()
    step_second()
    assert listed(tn, second) == listed(tn, first)
    assert listed(tn, second)["optimizer.step"] == 2


@pytest.mark.parametrize("dtype", [each for each in ALL if each != "bf16"])
def test_numpy_reads_what_tenon_writes_and_the_reverse(tn, tmp_path, dtype):
    path = str(tmp_path / "x.npy")
    for values in (NUMBERS, 1, np.zeros((0, 2))):
        expected = array(values, dtype).values
        tn.npy_save(tn.tensor(values, dtype), path)
        np.testing.assert_array_equal(np.load(path), expected, strict=True)
        np.save(path, expected)
        np.testing.assert_array_equal(tn.download(tn.npy_load(path)).values, expected, strict=True)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("code", [">f8", "<f8", ">i2", ">c8"])
@pytest.mark.parametrize("order", "CF")
def test_every_npy_layout_loads(tn, tmp_path, version, code, order):
    expected = np.arange(24).reshape(2, 3, 4).astype(code, order=order)
    with open(tmp_path / "x.npy", "wb") as file:
        np.lib.format.write_array(file, expected, version)
    assert np.array_equal(tn.download(tn.npy_load(str(tmp_path / "x.npy"))).values, expected)


@pytest.mark.parametrize(
    ("dtype", "cause"), [(object, "objects"), ([("a", "f4")], "records"), ("U3", '"U3"')]
)
def test_an_npy_of_other_things_says_what_it_holds(tn, tmp_path, dtype, cause):
    np.save(tmp_path / "x.npy", np.zeros(2, dtype))
    assert cause in refusal(tn, tn.npy_load, tmp_path / "y", (tmp_path / "x.npy").read_bytes())
