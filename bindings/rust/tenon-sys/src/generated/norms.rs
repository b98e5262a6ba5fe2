// Generated from bindings/api; do not edit.

//! Each normalises `x` over `axes`, or over those from `first_axis` to the last. `weight` and
//! `bias` have the shape of those axes. The result has x's type, or f32 for bool and integers.

use crate::*;

extern "C" {
    /// `(x - mean) / sqrt(variance + epsilon) * weight + bias`, with the uncorrected variance.
    /// `weight` and `bias` may be 0, for none.
    pub fn tn_layer_norm(
        scope: tn_scope,
        x: tn_tensor,
        weight: tn_tensor,
        bias: tn_tensor,
        first_axis: i64,
        epsilon: f64,
    ) -> tn_tensor;

    /// `x / sqrt(mean(square(x)) + epsilon) * weight`. The default `epsilon` is that of f32, 2^-23.
    /// `weight` may be 0, for none.
    pub fn tn_rms_norm(
        scope: tn_scope,
        x: tn_tensor,
        weight: tn_tensor,
        first_axis: i64,
        epsilon: f64,
    ) -> tn_tensor;

    /// `x` divided by its `vector_norm` along `axes`, or by `epsilon` where that is larger.
    pub fn tn_normalize(
        scope: tn_scope,
        x: tn_tensor,
        axes: *const i64,
        count: usize,
        order: f64,
        epsilon: f64,
    ) -> tn_tensor;
}
