// Generated from bindings/api; do not edit.

//! Running totals and orderings along one axis. Scans of bool and integers give i64, but u64 stays.
//! Sorts are stable, and NaN is the largest value.

use crate::*;

extern "C" {
    /// The running sum along `axis`.
    pub fn tn_cumsum(scope: tn_scope, x: tn_tensor, axis: i64) -> tn_tensor;

    /// The running product along `axis`.
    pub fn tn_cumprod(scope: tn_scope, x: tn_tensor, axis: i64) -> tn_tensor;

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
