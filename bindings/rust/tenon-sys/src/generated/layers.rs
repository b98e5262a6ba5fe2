// Generated from bindings/api; do not edit.

//! Parts of networks. The norms take `x[batch, channels, ...]`, and a `weight` and a `bias` with an
//! entry for each channel.

use crate::*;

extern "C" {
    /// Normalises each channel with the statistics given, as in inference. `weight` and `bias` may
    /// be 0, for none.
    pub fn tn_batch_norm(
        scope: tn_scope,
        x: tn_tensor,
        mean: tn_tensor,
        variance: tn_tensor,
        weight: tn_tensor,
        bias: tn_tensor,
        epsilon: f64,
    ) -> tn_tensor;

    /// Normalises each channel with the batch's own mean and variance. Each running statistic that
    /// is given moves towards the batch's by the fraction `momentum`, when `updates` is applied;
    /// the running variance is unbiased. An empty batch moves neither. `running_mean`,
    /// `running_variance`, `weight`, `bias` and `updates` may be 0, for none.
    pub fn tn_batch_norm_train(
        scope: tn_scope,
        x: tn_tensor,
        running_mean: tn_tensor,
        running_variance: tn_tensor,
        weight: tn_tensor,
        bias: tn_tensor,
        updates: tn_updates,
        momentum: f64,
        epsilon: f64,
    ) -> tn_tensor;

    /// Normalises each of `groups` groups of channels, in each item of the batch. `weight` and
    /// `bias` may be 0, for none.
    pub fn tn_group_norm(
        scope: tn_scope,
        x: tn_tensor,
        weight: tn_tensor,
        bias: tn_tensor,
        groups: i64,
        epsilon: f64,
    ) -> tn_tensor;

    /// Zeroes each element with `probability`, and scales the rest to keep the mean. Elements along
    /// `shared_axes` are dropped together. In a program, take the key from `random_next`.
    pub fn tn_dropout(
        scope: tn_scope,
        x: tn_tensor,
        key: tn_tensor,
        probability: f64,
        shared_axes: *const i64,
        count: usize,
    ) -> tn_tensor;

    /// The angles for `rotary_embedding`, along a new last axis of `size / 2`: entry `i` is the
    /// position times `base` to the power `-2 * i / size`.
    pub fn tn_rotary_angles(
        scope: tn_scope,
        positions: tn_tensor,
        size: i64,
        base: f64,
        dtype: tn_dtype,
    ) -> tn_tensor;

    /// Turns pairs of elements of the last axis of `x` by `angles`, which broadcast to `x` with
    /// that axis halved. A pair is adjacent if `interleaved`, and otherwise half the axis apart.
    pub fn tn_rotary_embedding(
        scope: tn_scope,
        x: tn_tensor,
        angles: tn_tensor,
        interleaved: i32,
    ) -> tn_tensor;
}
