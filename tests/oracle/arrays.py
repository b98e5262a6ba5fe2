"""Host arrays in each of Tenon's element types, and how closely two must agree."""

from dataclasses import dataclass

import numpy as np

BOOL = ("bool",)
SIGNED = ("i8", "i16", "i32", "i64")
UNSIGNED = ("u8", "u16", "u32", "u64")
INTEGERS = SIGNED + UNSIGNED
HALVES = ("f16", "bf16")
FLOATS = (*HALVES, "f32", "f64")
COMPLEX = ("complex64", "complex128")
REAL = BOOL + INTEGERS + FLOATS
NUMBERS = INTEGERS + FLOATS + COMPLEX
ALL = BOOL + NUMBERS

# NumPy has no bf16, so an f32 array holds its values.
NUMPY = {name: np.dtype(name) for name in BOOL + COMPLEX} | {"bf16": np.dtype("f4")}
NUMPY |= {name: np.dtype(f"{name[0]}{int(name[1:]) // 8}") for name in ALL if name not in NUMPY}
NAMES = {dtype: name for name, dtype in NUMPY.items() if name != "bf16"}

EPSILON = {"f16": 2.0**-10, "bf16": 2.0**-7, "f32": 2.0**-23, "f64": 2.0**-52}
# Room for a few roundings on our side, and for those of a reference in the same precision.
ROUNDINGS = 16


def is_differentiable(dtype):
    return dtype in FLOATS + COMPLEX


def real_type(dtype):
    return {"complex64": "f32", "complex128": "f64"}.get(dtype, dtype)


@dataclass(frozen=True)
class Array:
    values: np.ndarray
    dtype: str

    @property
    def shape(self):
        return self.values.shape

    def widened(self):
        """The values, with floats as f64 and complex numbers as complex128."""
        if not is_differentiable(self.dtype):
            return self.values
        return self.values.astype(np.complex128 if self.dtype in COMPLEX else np.float64)


def array(values, dtype=None):
    """`values`, rounded to `dtype`."""
    with np.errstate(over="ignore"):
        values = np.array(values, dtype=NUMPY[dtype] if dtype else None, order="C")
    if dtype == "bf16":
        bits = values.view(np.uint32).astype(np.uint64)
        rounded = (bits + 0x7FFF + (bits >> np.uint64(16)) % 2).astype(np.uint32)
        truncated = np.array(rounded & np.uint32(0xFFFF0000)).view(np.float32)
        values = np.where(np.isnan(values), values, truncated)
    return Array(values, dtype or NAMES[values.dtype])


def assert_close(got, want, what="", slack=1.0, elementwise=False):
    """Types and shapes must be equal, and so must integers. A half may be off by its one rounding.
    Unless the op is elementwise, errors count against the largest result, since sums cancel."""
    assert (got.dtype, got.shape) == (want.dtype, want.shape), what
    if not is_differentiable(got.dtype):
        np.testing.assert_array_equal(got.values, want.values, err_msg=what)
        return
    part = real_type(got.dtype)
    noise = slack * ROUNDINGS * EPSILON["f64" if part == "f64" else "f32"]
    sizes = np.abs(want.widened())
    scale = 1 if elementwise else np.max(sizes, initial=1, where=np.isfinite(sizes))
    relative = slack * EPSILON[part] if part in HALVES else noise
    # NumPy takes all complex numbers with a NaN as equal, so those are compared by parts.
    for view in (np.real, np.imag) if not np.isfinite(sizes).all() else (np.asarray,):
        pair = view(got.widened()), view(want.widened())
        np.testing.assert_allclose(*pair, relative, noise * scale, err_msg=what)


def assert_same_bits(got, want, what=""):
    """Every NaN counts as the same."""
    assert (got.dtype, got.shape) == (want.dtype, want.shape), what
    np.testing.assert_array_equal(got.values, want.values, err_msg=what)
    for part in (np.real, np.imag) if is_differentiable(got.dtype) else ():
        zeros = part(want.values) == 0
        signs = [np.signbit(part(each.values))[zeros] for each in (got, want)]
        np.testing.assert_array_equal(*signs, err_msg=f"signs of zeros, {what}")
