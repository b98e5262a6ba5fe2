// Generated from bindings/api; do not edit.

//! Elementwise ops that give or take truth values and bits. Anything but 0 is true, and NaN is
//! neither equal to, above nor below anything.

use crate::*;

extern "C" {
    /// Whether `a` equals `b`.
    pub fn tn_eq(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// Whether `a` differs from `b`.
    pub fn tn_ne(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// Whether `a` is less than `b`.
    pub fn tn_lt(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// Whether `a` is at most `b`.
    pub fn tn_le(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// Whether `a` is greater than `b`.
    pub fn tn_gt(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// Whether `a` is at least `b`.
    pub fn tn_ge(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// `a` where `condition` is true, and `b` elsewhere.
    pub fn tn_where(scope: tn_scope, condition: tn_tensor, a: tn_tensor, b: tn_tensor)
        -> tn_tensor;

    /// Whether `x`, or either of its parts, is NaN.
    pub fn tn_isnan(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// Whether `x`, or either of its parts, is infinite.
    pub fn tn_isinf(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// Whether `x` is neither infinite nor NaN.
    pub fn tn_isfinite(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// Whether `x` has its sign bit set, as -0.0 does.
    pub fn tn_signbit(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// Whether `x` is false.
    pub fn tn_logical_not(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// Whether both are true.
    pub fn tn_logical_and(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// Whether either is true.
    pub fn tn_logical_or(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// Whether exactly one is true.
    pub fn tn_logical_xor(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// `x` with every bit flipped.
    pub fn tn_bitwise_not(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The bits that both have.
    pub fn tn_bitwise_and(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// The bits that either has.
    pub fn tn_bitwise_or(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// The bits that exactly one has.
    pub fn tn_bitwise_xor(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// `a` shifted left by `b` bits. A count that is negative or past the width shifts every bit
    /// out.
    pub fn tn_bitwise_left_shift(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// `a` shifted right by `b` bits, keeping its sign. A count that is negative or past the width
    /// shifts every bit out.
    pub fn tn_bitwise_right_shift(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;
}
