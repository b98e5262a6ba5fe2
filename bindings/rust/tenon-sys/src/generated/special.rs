// Generated from bindings/api; do not edit.

//! Elementwise functions of real numbers. Bool and integers give f32.

use crate::*;

extern "C" {
    /// The logarithm of the gamma function's magnitude.
    pub fn tn_lgamma(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The derivative of `lgamma`.
    pub fn tn_digamma(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `1 - erf(x)`, accurate where that is tiny.
    pub fn tn_erfc(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The inverse of `erf`.
    pub fn tn_erfinv(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The modified Bessel function of the first kind, of order 0.
    pub fn tn_i0(scope: tn_scope, x: tn_tensor) -> tn_tensor;
}
