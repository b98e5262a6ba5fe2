// Generated from bindings/api; do not edit.

//! Tensors made from numbers alone. They take no memory until they are evaluated, and their sizes
//! may be symbolic.

use crate::*;

extern "C" {
    /// A tensor of zeros.
    pub fn tn_zeros(scope: tn_scope, shape: *const i64, rank: usize, dtype: tn_dtype) -> tn_tensor;

    /// A tensor of ones.
    pub fn tn_ones(scope: tn_scope, shape: *const i64, rank: usize, dtype: tn_dtype) -> tn_tensor;

    /// `value`, cast to `dtype` and broadcast to `shape`. One of rank 0 must be in an integer
    /// type's range.
    pub fn tn_full(
        scope: tn_scope,
        value: tn_tensor,
        shape: *const i64,
        rank: usize,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// Zeros with the shape and type of `x`.
    pub fn tn_zeros_like(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// Ones with the shape and type of `x`.
    pub fn tn_ones_like(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `value`, with the shape and type of `x`.
    pub fn tn_full_like(scope: tn_scope, x: tn_tensor, value: tn_tensor) -> tn_tensor;

    /// The integers `start`, `start + step` and so on, short of `stop`. The bounds may be symbolic.
    pub fn tn_arange(
        scope: tn_scope,
        start: i64,
        stop: i64,
        step: i64,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// The numbers `start`, `start + step` and so on, short of `stop`, computed in f64.
    pub fn tn_arange_float(
        scope: tn_scope,
        start: f64,
        stop: f64,
        step: f64,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// `count` evenly spaced numbers from `start` to `stop`, both included.
    pub fn tn_linspace(
        scope: tn_scope,
        start: f64,
        stop: f64,
        count: i64,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// A matrix with ones on its diagonal and zeros elsewhere.
    pub fn tn_eye(scope: tn_scope, rows: i64, columns: i64, dtype: tn_dtype) -> tn_tensor;
}
