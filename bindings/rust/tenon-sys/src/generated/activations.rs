// Generated from bindings/api; do not edit.

//! The nonlinear functions between a network's layers. All but `relu` turn bool and integers into
//! f32.

use crate::*;

extern "C" {
    /// `x` where it is positive, and 0 elsewhere. NaN stays.
    pub fn tn_relu(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `hardtanh` between 0 and 6.
    pub fn tn_relu6(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `x` where it is positive, and `x * negative_slope` elsewhere.
    pub fn tn_leaky_relu(scope: tn_scope, x: tn_tensor, negative_slope: f64) -> tn_tensor;

    /// `x` where it is positive, and `alpha * expm1(x)` elsewhere.
    pub fn tn_elu(scope: tn_scope, x: tn_tensor, alpha: f64) -> tn_tensor;

    /// `elu`, with the alpha and the scale that make a network normalize itself.
    pub fn tn_selu(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `x` where it is positive, and `alpha * expm1(x / alpha)` elsewhere.
    pub fn tn_celu(scope: tn_scope, x: tn_tensor, alpha: f64) -> tn_tensor;

    /// `x` times the standard normal distribution function of `x`.
    pub fn tn_gelu(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The approximation of `gelu` by tanh, which GPT-2 uses.
    pub fn tn_gelu_tanh(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `1 / (1 + exp(-x))`.
    pub fn tn_sigmoid(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The logarithm of `sigmoid`, computed without overflow.
    pub fn tn_log_sigmoid(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `x * sigmoid(x)`.
    pub fn tn_silu(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `x * tanh(softplus(x))`.
    pub fn tn_mish(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `log(1 + exp(beta * x)) / beta`, or `x` where `beta * x` is above `threshold`.
    pub fn tn_softplus(scope: tn_scope, x: tn_tensor, beta: f64, threshold: f64) -> tn_tensor;

    /// `x / (1 + abs(x))`.
    pub fn tn_softsign(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `x` clamped to the bounds, with a gradient of 0 at them.
    pub fn tn_hardtanh(scope: tn_scope, x: tn_tensor, min: f64, max: f64) -> tn_tensor;

    /// `relu6(x + 3) / 6`.
    pub fn tn_hardsigmoid(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `x * hardsigmoid(x)`.
    pub fn tn_hardswish(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `exp(x)`, scaled to sum to 1 along `axis`, computed without overflow.
    pub fn tn_softmax(scope: tn_scope, x: tn_tensor, axis: i64) -> tn_tensor;

    /// The logarithm of `softmax`, computed without overflow.
    pub fn tn_log_softmax(scope: tn_scope, x: tn_tensor, axis: i64) -> tn_tensor;
}
