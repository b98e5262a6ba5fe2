// Generated from bindings/api; do not edit.

//! A dimension is an integer: a size, or the number of an expression over named symbols. Shapes,
//! slice bounds and pad widths accept both, and a program binds the symbols each time it runs. Such
//! a number is only a name: integer arithmetic on it gives a value that every function refuses.

use crate::*;

extern "C" {
    /// The dimension that stands for `name`. One name is one symbol, on every device.
    pub fn tn_symbol(name: *const c_char, dim: *mut i64) -> tn_error;

    /// The dimension `a + b`.
    pub fn tn_dim_add(a: i64, b: i64, dim: *mut i64) -> tn_error;

    /// The dimension `a - b`.
    pub fn tn_dim_sub(a: i64, b: i64, dim: *mut i64) -> tn_error;

    /// The dimension `a * b`.
    pub fn tn_dim_mul(a: i64, b: i64, dim: *mut i64) -> tn_error;

    /// The dimension `a / b`, rounded down.
    pub fn tn_dim_floor_divide(a: i64, b: i64, dim: *mut i64) -> tn_error;

    /// The smaller of two dimensions.
    pub fn tn_dim_min(a: i64, b: i64, dim: *mut i64) -> tn_error;

    /// The larger of two dimensions.
    pub fn tn_dim_max(a: i64, b: i64, dim: *mut i64) -> tn_error;

    /// A dimension as a weak integer scalar. With no owner it belongs to no device, and works on
    /// any.
    pub fn tn_dim_value(scope: tn_scope, dim: i64) -> tn_tensor;

    /// A dimension for people to read, such as `(length + 1)`.
    pub fn tn_dim_to_text(scope: tn_scope, dim: i64) -> tn_text;

    /// The prefix of `x` along `axis` whose length is the scalar `size`, rounded and clamped. NaN
    /// is an error. The size is computed now or, if only a program can know it, first at each run,
    /// and is then symbolic. `pad_to_match` is its adjoint. Blocking.
    pub fn tn_dynamic_truncate(
        scope: tn_scope,
        x: tn_tensor,
        size: tn_tensor,
        axis: i64,
    ) -> tn_tensor;
}
