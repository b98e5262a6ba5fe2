// Generated from bindings/api; do not edit.

//! First values for a `weight[outputs, inputs, window...]`. Its fan-in is the product of all its
//! sizes but the first, and its fan-out that of all but the second.

use crate::*;

extern "C" {
    /// Uniform values with a standard deviation of `gain` over the root of the fan-in, or of the
    /// fan-out. The default gain suits `relu`.
    pub fn tn_kaiming_uniform(
        scope: tn_scope,
        key: tn_tensor,
        shape: *const i64,
        rank: usize,
        gain: f64,
        fan_out: i32,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// The same as `kaiming_uniform`, but normally distributed.
    pub fn tn_kaiming_normal(
        scope: tn_scope,
        key: tn_tensor,
        shape: *const i64,
        rank: usize,
        gain: f64,
        fan_out: i32,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// Uniform values with a standard deviation of `gain` over the root of the mean of the two
    /// fans.
    pub fn tn_xavier_uniform(
        scope: tn_scope,
        key: tn_tensor,
        shape: *const i64,
        rank: usize,
        gain: f64,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// The same as `xavier_uniform`, but normally distributed.
    pub fn tn_xavier_normal(
        scope: tn_scope,
        key: tn_tensor,
        shape: *const i64,
        rank: usize,
        gain: f64,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// Standard normal values, given that they lie between `low` and `high`.
    pub fn tn_truncated_normal(
        scope: tn_scope,
        key: tn_tensor,
        shape: *const i64,
        rank: usize,
        low: f64,
        high: f64,
        dtype: tn_dtype,
    ) -> tn_tensor;
}
