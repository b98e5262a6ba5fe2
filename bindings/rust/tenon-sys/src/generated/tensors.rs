// Generated from bindings/api; do not edit.

//! Making tensors, asking about them, and reading their values. Elements are in row-major order.

use crate::*;

/// An immutable array, or a variable.
pub type tn_tensor = tn_handle;

/// The type of a tensor's elements.
pub type tn_dtype = i32;
/// One byte, which is 0 or 1.
pub const TN_BOOL: tn_dtype = 0;
pub const TN_I8: tn_dtype = 1;
pub const TN_I16: tn_dtype = 2;
pub const TN_I32: tn_dtype = 3;
pub const TN_I64: tn_dtype = 4;
pub const TN_U8: tn_dtype = 5;
pub const TN_U16: tn_dtype = 6;
pub const TN_U32: tn_dtype = 7;
pub const TN_U64: tn_dtype = 8;
/// IEEE half precision.
pub const TN_F16: tn_dtype = 9;
/// The upper half of an f32.
pub const TN_BF16: tn_dtype = 10;
pub const TN_F32: tn_dtype = 11;
pub const TN_F64: tn_dtype = 12;
/// Two f32: the real part, then the imaginary.
pub const TN_COMPLEX64: tn_dtype = 13;
/// Two f64: the real part, then the imaginary.
pub const TN_COMPLEX128: tn_dtype = 14;

extern "C" {
    /// A tensor with a copy of `data`, whose size must be exact. A bool is true unless it is 0.
    /// Blocking.
    pub fn tn_from_host(
        scope: tn_scope,
        dtype: tn_dtype,
        shape: *const i64,
        rank: usize,
        data: *const c_void,
        bytes: usize,
    ) -> tn_tensor;

    /// Computes a tensor and copies it out, converting as `cast` does. The size must be exact. It
    /// fails, and writes nothing, if an element is outside the range of `dtype` or would lose an
    /// imaginary part. Blocking.
    pub fn tn_to_host(x: tn_tensor, dtype: tn_dtype, data: *mut c_void, bytes: usize) -> tn_error;

    /// A weak float, which takes the other operand's type if that is a float too. With no owner it
    /// belongs to no device, and works on any.
    pub fn tn_scalar(scope: tn_scope, value: f64) -> tn_tensor;

    /// A weak integer, which takes the other operand's type unless that is bool. With no owner it
    /// belongs to no device, and works on any.
    pub fn tn_scalar_int(scope: tn_scope, value: i64) -> tn_tensor;

    /// The number of axes.
    pub fn tn_rank(x: tn_tensor) -> i32;

    /// Writes the size of each axis. It fails if one is symbolic, or if they do not all fit.
    pub fn tn_shape(x: tn_tensor, shape: *mut i64, capacity: usize) -> tn_error;

    /// Writes the dimension of each axis, which may be symbolic. It fails if they do not all fit.
    pub fn tn_dims(x: tn_tensor, dims: *mut i64, capacity: usize) -> tn_error;

    /// The type of the elements.
    pub fn tn_dtype_of(x: tn_tensor) -> tn_dtype;

    /// The bytes that the elements occupy once computed: 16 for a 2x2 f32. A quantised tensor gives
    /// its blocks'.
    pub fn tn_device_bytes(x: tn_tensor) -> i64;

    /// Whether a tensor is a weak scalar, which takes its type from the other operand. It gives 1
    /// or 0, or -1 on failure.
    pub fn tn_is_weak(x: tn_tensor) -> i32;

    /// Whether a tensor is only a value: no gradient can pass through it, and it depends on no
    /// variable and no placeholder. A program's outputs are constant. Ending a watch can make a
    /// tensor so. It gives 1 or 0, or -1 on failure.
    pub fn tn_is_constant(x: tn_tensor) -> i32;

    /// Computes tensors, in one plan. Blocking.
    pub fn tn_eval(tensors: *const tn_tensor, count: usize) -> tn_error;

    /// Whether a tensor's pending chain has passed the limits at which an op computes its result,
    /// or its device's unread results may have. It gives 1 or 0, or -1 on failure.
    pub fn tn_is_overdue(x: tn_tensor) -> i32;

    /// Computes a tensor if `is_overdue`, as its op does unless the option `ops_compute` is 0. A
    /// binding whose quick calls must never compute sets that, and calls this. A failure to compute
    /// is left for whoever reads the value. Blocking.
    pub fn tn_eval_overdue(x: tn_tensor) -> tn_error;

    /// Computes a tensor and copies it to the owner's device, where it has no history. Blocking.
    pub fn tn_copy_to(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// Computes a tensor, and writes its type and elements for people to read. Floats get at most
    /// `precision` decimals, and a tensor of more than `max_elements` is shown by its edges. One
    /// that depends on a placeholder or a symbol gives its type alone. Blocking.
    pub fn tn_to_text(scope: tn_scope, x: tn_tensor, precision: i64, max_elements: i64) -> tn_text;
}
