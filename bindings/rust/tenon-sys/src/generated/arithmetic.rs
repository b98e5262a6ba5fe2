// Generated from bindings/api; do not edit.

//! Elementwise ops. Operands broadcast as in NumPy, and their types promote as in PyTorch.

use crate::*;

extern "C" {
    /// `x` as another type. Integers wrap, a float saturates to an integer with NaN giving 0, and a
    /// complex number gives its real part.
    pub fn tn_cast(scope: tn_scope, x: tn_tensor, dtype: tn_dtype) -> tn_tensor;

    /// `a + b`.
    pub fn tn_add(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// `a - b`.
    pub fn tn_sub(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// `a * b`.
    pub fn tn_mul(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// `a / b`. Integers give f32.
    pub fn tn_div(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// `a / b`, rounded down. An integer divided by 0 gives 0.
    pub fn tn_floor_divide(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// What `floor_divide` leaves over, which has the sign of `b`.
    pub fn tn_remainder(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// What a division that rounds toward 0 leaves over, which has the sign of `a`.
    pub fn tn_fmod(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// `base` to the power `exponent`. With integers, a negative exponent gives 0 unless the base
    /// is 1 or -1.
    pub fn tn_pow(scope: tn_scope, base: tn_tensor, exponent: tn_tensor) -> tn_tensor;

    /// `-x`.
    pub fn tn_neg(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The magnitude of `x`, which is real.
    pub fn tn_abs(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// -1, 0 or 1, and NaN for NaN. A complex number is divided by its magnitude.
    pub fn tn_sign(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The magnitude of one operand with the sign bit of the other.
    pub fn tn_copysign(scope: tn_scope, magnitude: tn_tensor, sign: tn_tensor) -> tn_tensor;

    /// `x * x`.
    pub fn tn_square(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `1 / x`.
    pub fn tn_reciprocal(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The larger of `a` and `b`, or NaN if either is. A tie shares the gradient.
    pub fn tn_maximum(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// The smaller of `a` and `b`, or NaN if either is. A tie shares the gradient.
    pub fn tn_minimum(scope: tn_scope, a: tn_tensor, b: tn_tensor) -> tn_tensor;

    /// `x`, raised to `min` and then lowered to `max`. One of the bounds may be absent. `min` and
    /// `max` may be 0, for none.
    pub fn tn_clamp(scope: tn_scope, x: tn_tensor, min: tn_tensor, max: tn_tensor) -> tn_tensor;

    /// `start + weight * (end - start)`, exact at both ends.
    pub fn tn_lerp(
        scope: tn_scope,
        start: tn_tensor,
        end: tn_tensor,
        weight: tn_tensor,
    ) -> tn_tensor;

    /// The nearest whole number that is not above `x`.
    pub fn tn_floor(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The nearest whole number that is not below `x`.
    pub fn tn_ceil(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The nearest whole number, with ties going to the even one.
    pub fn tn_round(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// `x` without its fraction.
    pub fn tn_trunc(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The complex number with these parts.
    pub fn tn_complex(scope: tn_scope, real: tn_tensor, imag: tn_tensor) -> tn_tensor;

    /// The real part of `x`.
    pub fn tn_real(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The imaginary part of `x`, which is 0 if `x` is real.
    pub fn tn_imag(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The complex conjugate of `x`.
    pub fn tn_conj(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The argument of `x`, in radians from -pi to pi.
    pub fn tn_angle(scope: tn_scope, x: tn_tensor) -> tn_tensor;
}
