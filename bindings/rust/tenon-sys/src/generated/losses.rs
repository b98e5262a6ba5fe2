// Generated from bindings/api; do not edit.

//! Measures of how far a prediction is from its target, as PyTorch defines them.

use crate::*;

/// How a loss combines its elements.
pub type tn_loss_reduction = i32;
/// Keeps them all.
pub const TN_REDUCTION_NONE: tn_loss_reduction = 0;
pub const TN_REDUCTION_MEAN: tn_loss_reduction = 1;
pub const TN_REDUCTION_SUM: tn_loss_reduction = 2;

extern "C" {
    /// The negative `log_softmax` of `input` at the target's class. Classes lie along axis 1, or
    /// along the only axis, and `weight` has an element for each. An integer target lacks that
    /// axis; positions where it is `ignore_index` count for nothing, and any other class out of
    /// range fails the evaluation. A float target holds probabilities. `label_smoothing` spreads
    /// that share of the target over all classes. `weight` may be 0, for none.
    pub fn tn_cross_entropy(
        scope: tn_scope,
        input: tn_tensor,
        target: tn_tensor,
        weight: tn_tensor,
        ignore_index: i64,
        reduction: tn_loss_reduction,
        label_smoothing: f64,
    ) -> tn_tensor;

    /// The `cross_entropy` of `linear(x, weight, bias)`, whose last axis has the classes. It and
    /// its gradient hold the logits of only one block of rows at a time. `target` holds a class for
    /// each row. `bias` and `class_weight` may be 0, for none.
    pub fn tn_linear_cross_entropy(
        scope: tn_scope,
        x: tn_tensor,
        weight: tn_tensor,
        bias: tn_tensor,
        target: tn_tensor,
        class_weight: tn_tensor,
        ignore_index: i64,
        reduction: tn_loss_reduction,
        label_smoothing: f64,
    ) -> tn_tensor;

    /// `cross_entropy` with integer classes, of an `input` that has been through `log_softmax`.
    /// `weight` may be 0, for none.
    pub fn tn_nll_loss(
        scope: tn_scope,
        input: tn_tensor,
        target: tn_tensor,
        weight: tn_tensor,
        ignore_index: i64,
        reduction: tn_loss_reduction,
    ) -> tn_tensor;

    /// The squared difference from `target`, which has the shape of `input`.
    pub fn tn_mse_loss(
        scope: tn_scope,
        input: tn_tensor,
        target: tn_tensor,
        reduction: tn_loss_reduction,
    ) -> tn_tensor;

    /// The absolute difference from `target`, which has the shape of `input`.
    pub fn tn_l1_loss(
        scope: tn_scope,
        input: tn_tensor,
        target: tn_tensor,
        reduction: tn_loss_reduction,
    ) -> tn_tensor;

    /// `huber_loss` with `beta` as its delta, divided by `beta`. At 0 it is `l1_loss`.
    pub fn tn_smooth_l1_loss(
        scope: tn_scope,
        input: tn_tensor,
        target: tn_tensor,
        reduction: tn_loss_reduction,
        beta: f64,
    ) -> tn_tensor;

    /// Half the squared difference while that is within `delta`, and a straight line beyond.
    pub fn tn_huber_loss(
        scope: tn_scope,
        input: tn_tensor,
        target: tn_tensor,
        reduction: tn_loss_reduction,
        delta: f64,
    ) -> tn_tensor;

    /// The cross-entropy of the probabilities in `input` against those in `target`, times any
    /// `weight`. Each logarithm is at least -100. `weight` may be 0, for none.
    pub fn tn_binary_cross_entropy(
        scope: tn_scope,
        input: tn_tensor,
        target: tn_tensor,
        weight: tn_tensor,
        reduction: tn_loss_reduction,
    ) -> tn_tensor;

    /// `binary_cross_entropy` of `sigmoid(input)`, computed without overflow. `positive_weight`
    /// scales the term of the positive class. `weight` and `positive_weight` may be 0, for none.
    pub fn tn_binary_cross_entropy_with_logits(
        scope: tn_scope,
        input: tn_tensor,
        target: tn_tensor,
        weight: tn_tensor,
        positive_weight: tn_tensor,
        reduction: tn_loss_reduction,
    ) -> tn_tensor;

    /// `target * (log(target) - input)`, where `input` holds log probabilities. With `log_target`,
    /// so does `target`.
    pub fn tn_kl_div(
        scope: tn_scope,
        input: tn_tensor,
        target: tn_tensor,
        reduction: tn_loss_reduction,
        log_target: i32,
    ) -> tn_tensor;
}
