"""NumPy, PyTorch and JAX take Tenon's tensors through DLPack, and the reverse, with no copy."""

import ctypes
import gc
import weakref
from typing import Any

import numpy as np
import pytest

from examples.python.tenon import TenonError

from .arrays import ALL, array
from .peers import from_torch, jax, to_torch, torch
from .session import Session, open_device

# The versioned struct came with NumPy 2.1, which the peers' environment has.
pytestmark = pytest.mark.peers

CAPSULE = b"dltensor_versioned"
USED_CAPSULE = b"used_dltensor_versioned"
UNVERSIONED_CAPSULE = b"dltensor"
USED_UNVERSIONED_CAPSULE = b"used_dltensor"
HOST = (1, 0)


def python_function(name, returns, *takes):
    return ctypes.PYFUNCTYPE(returns, *takes)((name, ctypes.pythonapi))


new_capsule = python_function(
    "PyCapsule_New", ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
)
open_capsule = python_function(
    "PyCapsule_GetPointer", ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p
)
rename_capsule = python_function(
    "PyCapsule_SetName", ctypes.c_int, ctypes.py_object, ctypes.c_char_p
)


class Exported:
    def __init__(self, tn, tensor):
        self.export = lambda: tn.to_dlpack(tensor)

    def __dlpack__(self, **_):
        return new_capsule(self.export(), CAPSULE, None)

    def __dlpack_device__(self):
        return HOST


def imported(tn, foreign):
    capsule = foreign.__dlpack__(max_version=(1, 0))
    managed = open_capsule(capsule, CAPSULE)
    rename_capsule(capsule, USED_CAPSULE)
    return tn.from_dlpack(managed)


class ExportedUnversioned(Exported):
    def __init__(self, tn: Session, tensor: int) -> None:
        self.export = lambda: tn.to_dlpack_unversioned(tensor)

    def __dlpack__(self, **_: object) -> object:
        return new_capsule(self.export(), UNVERSIONED_CAPSULE, None)


def imported_unversioned(tn: Session, foreign: Any) -> int:
    capsule = foreign.__dlpack__()
    managed = open_capsule(capsule, UNVERSIONED_CAPSULE)
    rename_capsule(capsule, USED_UNVERSIONED_CAPSULE)
    return tn.from_dlpack_unversioned(managed)


def address(tn, tensor):
    mapping = tn.map(tensor)
    data = tn.mapping_data(mapping)
    tn.release(mapping)
    return data


def sample(dtype):
    return array([[0, 1, 2], [3, 0, 5]], dtype)


def assert_same(got, want):
    assert (got.dtype, got.shape) == (want.dtype, want.shape)
    np.testing.assert_array_equal(got.values, want.values)


@pytest.mark.parametrize("dtype", [dtype for dtype in ALL if dtype != "bf16"])
def test_numpy_and_tenon_share_memory(tn, dtype):
    x = sample(dtype)
    ours = tn.upload(x)
    theirs = np.from_dlpack(Exported(tn, ours))
    assert theirs.ctypes.data == address(tn, ours)
    assert not theirs.flags.writeable
    np.testing.assert_array_equal(theirs, x.values, strict=True)

    ours = imported(tn, x.values)
    assert address(tn, ours) == x.values.ctypes.data
    assert_same(tn.download(ours), x)


@pytest.mark.parametrize("dtype", ALL)
def test_pytorch_and_tenon_share_memory(tn, dtype):
    x = sample(dtype)
    ours = tn.upload(x)
    theirs = torch.from_dlpack(Exported(tn, ours))
    assert theirs.data_ptr() == address(tn, ours)
    assert_same(from_torch(theirs), x)

    theirs = to_torch(x)
    ours = imported(tn, theirs)
    assert address(tn, ours) == theirs.data_ptr()
    assert_same(tn.download(ours), x)


@pytest.mark.parametrize(
    "view",
    [
        lambda x: x.transpose(2, 0, 1),
        lambda x: x[::-1, 1:, ::-2],
        lambda x: np.broadcast_to(x[1, :, :1], (5, 3, 2)),
        lambda x: x[1, 2, 3, ...],
        lambda x: x[:, :0],
    ],
    ids=["transposed", "reversed", "broadcast", "rank 0", "empty"],
)
def test_a_view_is_imported_with_no_copy(tn, view):
    theirs = view(np.arange(24, dtype=np.float32).reshape(2, 3, 4))
    before = tn.get_stat(tn.device, "live_bytes")
    ours = imported(tn, theirs)
    assert tn.get_stat(tn.device, "live_bytes") == before
    assert_same(tn.download(tn.neg(ours)), array(-theirs, "f32"))
    assert_same(tn.download(ours), array(theirs, "f32"))


@pytest.mark.parametrize("take", [lambda x: np.from_dlpack(x), lambda x: torch.from_dlpack(x)])
def test_an_export_outlives_its_device(take):
    with open_device() as device, Session(device) as tn:
        theirs = take(Exported(tn, tn.neg(tn.tensor(np.arange(1000)))))
    with open_device() as device, Session(device) as tn:
        tn.eval([tn.neg(tn.tensor(np.ones(1000)))])  # Would reuse the memory, had it been freed.
    assert theirs.tolist() == [-i for i in range(1000)]


def test_an_import_keeps_its_array_until_it_is_released(tn):
    theirs = np.arange(3, dtype=np.float32)
    witness = weakref.ref(theirs)
    ours = imported(tn, theirs)
    del theirs
    gc.collect()
    assert witness() is not None
    tn.release(ours)
    assert witness() is None


@pytest.mark.parametrize("dtype", ALL)
def test_jax_and_tenon_share_memory(tn: Session, dtype: str) -> None:
    jax.config.update("jax_enable_x64", True)
    x = sample(dtype)
    ours = tn.upload(x)
    theirs = jax.dlpack.from_dlpack(ExportedUnversioned(tn, ours))
    assert theirs.unsafe_buffer_pointer() == address(tn, ours)
    assert theirs.tolist() == x.values.tolist()

    theirs = jax.numpy.array(theirs, copy=True)
    ours = imported_unversioned(tn, theirs)
    assert address(tn, ours) == theirs.unsafe_buffer_pointer()
    del theirs
    assert_same(tn.download(ours), x)


@pytest.mark.parametrize("library", [np, torch], ids=["numpy", "pytorch"])
def test_the_unversioned_struct_goes_both_ways(tn: Session, library: Any) -> None:
    x = sample("f32")
    theirs = library.from_dlpack(ExportedUnversioned(tn, tn.upload(x)))
    assert theirs.tolist() == x.values.tolist()
    ours = imported_unversioned(tn, (-theirs).T)
    assert_same(tn.download(ours), array(-x.values.T, "f32"))


def test_jaxs_struct_is_refused_untouched_as_a_versioned_one(tn: Session) -> None:
    capsule = jax.numpy.arange(3).__dlpack__()
    managed = open_capsule(capsule, UNVERSIONED_CAPSULE)
    with pytest.raises(TenonError, match="give it to from_dlpack_unversioned"):
        tn.from_dlpack(managed)
    rename_capsule(capsule, USED_UNVERSIONED_CAPSULE)
    assert tn.download(tn.from_dlpack_unversioned(managed)).values.tolist() == [0, 1, 2]
