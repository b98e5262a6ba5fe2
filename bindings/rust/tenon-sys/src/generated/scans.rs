// Generated from bindings/api; do not edit.

//! Running totals and orderings along one axis. Sums and products of bool and integers give i64,
//! but u64 stays. Sorts are stable, and NaN is the largest value.

use crate::*;

/// What a quantile is when it falls between two elements.
pub type tn_quantile_method = i32;
pub const TN_QUANTILE_METHOD_LINEAR: tn_quantile_method = 0;
pub const TN_QUANTILE_METHOD_LOWER: tn_quantile_method = 1;
pub const TN_QUANTILE_METHOD_HIGHER: tn_quantile_method = 2;
/// A tie goes to the even place.
pub const TN_QUANTILE_METHOD_NEAREST: tn_quantile_method = 3;
pub const TN_QUANTILE_METHOD_MIDPOINT: tn_quantile_method = 4;

extern "C" {
    /// The running sum along `axis`.
    pub fn tn_cumsum(scope: tn_scope, x: tn_tensor, axis: i64) -> tn_tensor;

    /// The running product along `axis`.
    pub fn tn_cumprod(scope: tn_scope, x: tn_tensor, axis: i64) -> tn_tensor;

    /// The running maximum along `axis`, and the i64 index at which it last stood. NaN wins.
    pub fn tn_cummax(
        scope: tn_scope,
        x: tn_tensor,
        axis: i64,
        values: *mut tn_tensor,
        indices: *mut tn_tensor,
    ) -> tn_error;

    /// The same for the running minimum. NaN wins here too.
    pub fn tn_cummin(
        scope: tn_scope,
        x: tn_tensor,
        axis: i64,
        values: *mut tn_tensor,
        indices: *mut tn_tensor,
    ) -> tn_error;

    /// `log(cumsum(exp(x)))` along `axis`, computed without overflow. Bool and integers give f32.
    pub fn tn_logcumsumexp(scope: tn_scope, x: tn_tensor, axis: i64) -> tn_tensor;

    /// `y[i] = factors[i] * y[i - 1] + x[i]` along `axis`, from `y[0] = x[0]`. The operands
    /// broadcast.
    pub fn tn_linear_recurrence(
        scope: tn_scope,
        x: tn_tensor,
        factors: tn_tensor,
        axis: i64,
    ) -> tn_tensor;

    /// The elements along `axis`, in order.
    pub fn tn_sort(scope: tn_scope, x: tn_tensor, axis: i64, descending: i32) -> tn_tensor;

    /// The i64 indices that would sort `x` along `axis`.
    pub fn tn_argsort(scope: tn_scope, x: tn_tensor, axis: i64, descending: i32) -> tn_tensor;

    /// The `k` largest or smallest elements along `axis`, in order, and their i64 indices.
    pub fn tn_top_k(
        scope: tn_scope,
        x: tn_tensor,
        k: i64,
        axis: i64,
        largest: i32,
        values: *mut tn_tensor,
        indices: *mut tn_tensor,
    ) -> tn_error;

    /// The middle element along `axis`, or the lower of two, and its i64 index. A line that holds
    /// NaN gives its first.
    pub fn tn_median(
        scope: tn_scope,
        x: tn_tensor,
        axis: i64,
        keepdims: i32,
        values: *mut tn_tensor,
        indices: *mut tn_tensor,
    ) -> tn_error;

    /// The value that lies each `fraction` of the way through the sorted elements along `axis`. The
    /// result has the axes of `fraction`, and then those of `x` that remain. A line that holds NaN
    /// gives NaN, and bool and integers give f32.
    pub fn tn_quantile(
        scope: tn_scope,
        x: tn_tensor,
        fraction: tn_tensor,
        axis: i64,
        keepdims: i32,
        method: tn_quantile_method,
    ) -> tn_tensor;

    /// For each of `values`, the i64 index at which it would be inserted into the ascending last
    /// axis of `sequence`: before its equals, or with `right` after them. A vector serves values of
    /// any shape. Otherwise the two differ only in their last axis.
    pub fn tn_searchsorted(
        scope: tn_scope,
        sequence: tn_tensor,
        values: tn_tensor,
        right: i32,
    ) -> tn_tensor;
}
