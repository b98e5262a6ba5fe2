"""What a release stored opens whole. Each tensor here is 2 by 3, with the bytes of `contents`."""

import os
from pathlib import Path

import pytest

from examples.python.tenon import Library

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
SIZES = {"bool": 1, "u8": 1, "i8": 1, "u16": 2, "i16": 2, "u32": 4, "i32": 4, "u64": 8, "i64": 8}
SIZES |= {"f16": 2, "bf16": 2, "f32": 4, "f64": 8, "complex64": 8}


def contents(dtype, size):
    return bytes(index % 2 if dtype == "bool" else index for index in range(6 * size))


@pytest.fixture(scope="module")
def tn():
    library = os.environ.get("TENON_LIBRARY", ROOT / "build/libtenon.so")
    return Library(library, ROOT / "bindings/tenon.json")


@pytest.fixture
def cpu(tn):
    device = tn.device_open("cpu")
    yield device
    tn.release(device)


def assert_whole(tn, tensor, dtype, size):
    assert (tn.dtype_of(tensor), tn.sizes(tensor)) == (getattr(tn, dtype.upper()), (2, 3))
    found = bytearray(6 * size)
    tn.to_host(tensor, dtype, found)
    assert found == contents(dtype, size)


def test_a_store_of_0_1_has_every_type_and_its_metadata(tn, cpu):
    store = tn.store_load(cpu, str(HERE / "types-0.1.safetensors"))
    assert tn.store_count(store) == len(SIZES)
    for dtype, size in SIZES.items():
        assert_whole(tn, tn.store_get(cpu, store, dtype), dtype, size)
    assert tn.string(tn.store_metadata(cpu, store, "classes")) == "thé, café"


def test_an_npy_file_of_0_1_opens(tn, cpu):
    assert_whole(tn, tn.npy_load(cpu, str(HERE / "array-0.1.npy")), "complex128", 16)
