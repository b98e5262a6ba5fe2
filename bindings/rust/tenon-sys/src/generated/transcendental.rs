// Generated from bindings/api; do not edit.

//! Elementwise functions of floats, and most of them of complex numbers. Bool and integers give
//! f32, and angles are in radians.

use crate::*;

extern "C" {
    /// The square root.
    pub fn tn_sqrt(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `1 / sqrt(x)`.
    pub fn tn_rsqrt(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `sqrt(a * a + b * b)`, computed without overflow.
    pub fn tn_hypot(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// e to the power `x`.
    pub fn tn_exp(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// 2 to the power `x`.
    pub fn tn_exp2(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `exp(x) - 1`, accurate near 0.
    pub fn tn_expm1(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The natural logarithm.
    pub fn tn_log(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The logarithm to base 2.
    pub fn tn_log2(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The logarithm to base 10.
    pub fn tn_log10(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `log(1 + x)`, accurate near 0.
    pub fn tn_log1p(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `log(exp(a) + exp(b))`, computed without overflow.
    pub fn tn_logaddexp(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// The sine.
    pub fn tn_sin(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The cosine.
    pub fn tn_cos(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The tangent.
    pub fn tn_tan(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The inverse sine.
    pub fn tn_asin(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The inverse cosine.
    pub fn tn_acos(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The inverse tangent.
    pub fn tn_atan(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The hyperbolic sine.
    pub fn tn_sinh(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The hyperbolic cosine.
    pub fn tn_cosh(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The hyperbolic tangent.
    pub fn tn_tanh(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The inverse hyperbolic sine.
    pub fn tn_asinh(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The inverse hyperbolic cosine.
    pub fn tn_acosh(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The inverse hyperbolic tangent.
    pub fn tn_atanh(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The angle of the point (`b`, `a`), from -pi to pi.
    pub fn tn_atan2(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// The error function.
    pub fn tn_erf(scope: tn_scope, x: tn_tensor) -> tn_tensor;
}
