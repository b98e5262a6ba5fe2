// Generated from bindings/api; do not edit.

//! Ops that combine the elements along some axes. An empty list of axes reduces nothing. With
//! `keepdims` the reduced axes stay, with size 1. Halves accumulate in f32.

use crate::*;

extern "C" {
    /// The sum along `axes`. Bool and integers give i64, but u64 stays.
    pub fn tn_sum(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        count: usize,
        keepdims: i32,
    ) -> tn_tensor;

    /// The `sum` of all the elements.
    pub fn tn_sum_all(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The product along `axes`. Bool and integers give i64, but u64 stays.
    pub fn tn_prod(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        count: usize,
        keepdims: i32,
    ) -> tn_tensor;

    /// The `prod` of all the elements.
    pub fn tn_prod_all(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The mean along `axes`. Bool and integers give f32.
    pub fn tn_mean(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        count: usize,
        keepdims: i32,
    ) -> tn_tensor;

    /// The `mean` of all the elements.
    pub fn tn_mean_all(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The largest element along `axes`, or NaN if there is one. Ties share the gradient.
    pub fn tn_amax(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        count: usize,
        keepdims: i32,
    ) -> tn_tensor;

    /// The `amax` of all the elements.
    pub fn tn_amax_all(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The smallest element along `axes`, or NaN if there is one. Ties share the gradient.
    pub fn tn_amin(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        count: usize,
        keepdims: i32,
    ) -> tn_tensor;

    /// The `amin` of all the elements.
    pub fn tn_amin_all(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// Whether any element along `axes` is true.
    pub fn tn_any(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        count: usize,
        keepdims: i32,
    ) -> tn_tensor;

    /// Whether any element at all is true.
    pub fn tn_any_all(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// Whether every element along `axes` is true.
    pub fn tn_all(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        count: usize,
        keepdims: i32,
    ) -> tn_tensor;

    /// Whether every element of the tensor is true.
    pub fn tn_all_all(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `log(sum(exp(x)))` along `axes`, computed without overflow.
    pub fn tn_logsumexp(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        count: usize,
        keepdims: i32,
    ) -> tn_tensor;

    /// The sum of squared distances from the mean along `axes`, divided by their count less
    /// `correction`.
    pub fn tn_var(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        count: usize,
        correction: f64,
        keepdims: i32,
    ) -> tn_tensor;

    /// The square root of `var`.
    pub fn tn_std(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        count: usize,
        correction: f64,
        keepdims: i32,
    ) -> tn_tensor;

    /// `sum(abs(x) ^ order) ^ (1 / order)` along `axes`. An infinite order gives an extreme
    /// magnitude, and 0 counts the elements that are not 0.
    pub fn tn_vector_norm(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        count: usize,
        order: f64,
        keepdims: i32,
    ) -> tn_tensor;

    /// The i64 index of the first largest element along `axis`, or of the first NaN.
    pub fn tn_argmax(scope: tn_scope, x: tn_tensor, axis: i64, keepdims: i32) -> tn_tensor;

    /// The i64 index of the first smallest element along `axis`, or of the first NaN.
    pub fn tn_argmin(scope: tn_scope, x: tn_tensor, axis: i64, keepdims: i32) -> tn_tensor;
}
