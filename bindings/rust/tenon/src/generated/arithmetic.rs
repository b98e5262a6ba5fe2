// Generated from bindings/api; do not edit.

//! Elementwise ops. Operands broadcast as in NumPy, and their types promote as in PyTorch.

use crate::support::*;

impl Tensor {
    /// `self` as another type. Integers wrap, a float saturates to an integer with NaN giving 0,
    /// and a complex number gives its real part.
    pub fn cast(&self, dtype: DType) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_cast(owner.raw(), self.raw(), dtype as i32) })
    }

    /// `self + b`.
    pub fn add(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_add(owner.raw(), self.raw(), b.raw()) })
    }

    /// `self - b`.
    pub fn sub(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_sub(owner.raw(), self.raw(), b.raw()) })
    }

    /// `self * b`.
    pub fn mul(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_mul(owner.raw(), self.raw(), b.raw()) })
    }

    /// `self / b`. Integers give f32.
    pub fn div(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_div(owner.raw(), self.raw(), b.raw()) })
    }

    /// `self / b`, rounded down. An integer divided by 0 gives 0.
    pub fn floor_divide(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_floor_divide(owner.raw(), self.raw(), b.raw()) })
    }

    /// What `floor_divide` leaves over, which has the sign of `b`.
    pub fn remainder(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_remainder(owner.raw(), self.raw(), b.raw()) })
    }

    /// What a division that rounds toward 0 leaves over, which has the sign of `self`.
    pub fn fmod(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_fmod(owner.raw(), self.raw(), b.raw()) })
    }

    /// `self` to the power `exponent`. With integers, a negative exponent gives 0 unless the base
    /// is 1 or -1.
    pub fn pow(&self, exponent: impl Operand) -> Tensor {
        let exponent = exponent.operand();
        let owner = Owner::among([self.owner(), exponent.owner()]);
        owner.adopt(unsafe { sys::tn_pow(owner.raw(), self.raw(), exponent.raw()) })
    }

    /// `-self`.
    pub fn neg(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_neg(owner.raw(), self.raw()) })
    }

    /// The magnitude of `self`, which is real.
    pub fn abs(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_abs(owner.raw(), self.raw()) })
    }

    /// -1, 0 or 1, and NaN for NaN. A complex number is divided by its magnitude.
    pub fn sign(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_sign(owner.raw(), self.raw()) })
    }

    /// The magnitude of one operand with the sign bit of the other.
    pub fn copysign(&self, sign: impl Operand) -> Tensor {
        let sign = sign.operand();
        let owner = Owner::among([self.owner(), sign.owner()]);
        owner.adopt(unsafe { sys::tn_copysign(owner.raw(), self.raw(), sign.raw()) })
    }

    /// `self * self`.
    pub fn square(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_square(owner.raw(), self.raw()) })
    }

    /// `1 / self`.
    pub fn reciprocal(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_reciprocal(owner.raw(), self.raw()) })
    }

    /// The larger of `self` and `b`, or NaN if either is. A tie shares the gradient.
    pub fn maximum(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_maximum(owner.raw(), self.raw(), b.raw()) })
    }

    /// The smaller of `self` and `b`, or NaN if either is. A tie shares the gradient.
    pub fn minimum(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_minimum(owner.raw(), self.raw(), b.raw()) })
    }

    /// `self`, raised to `min` and then lowered to `max`. One of the bounds may be absent.
    pub fn clamp(&self, min: impl OptionalOperand, max: impl OptionalOperand) -> Tensor {
        let min = min.optional_operand();
        let max = max.optional_operand();
        let owner = Owner::among([self.owner(), min.owner(), max.owner()]);
        owner.adopt(unsafe { sys::tn_clamp(owner.raw(), self.raw(), min.raw(), max.raw()) })
    }

    /// `self + weight * (end - self)`, exact at both ends.
    pub fn lerp(&self, end: impl Operand, weight: impl Operand) -> Tensor {
        let end = end.operand();
        let weight = weight.operand();
        let owner = Owner::among([self.owner(), end.owner(), weight.owner()]);
        owner.adopt(unsafe { sys::tn_lerp(owner.raw(), self.raw(), end.raw(), weight.raw()) })
    }

    /// The nearest whole number that is not above `self`.
    pub fn floor(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_floor(owner.raw(), self.raw()) })
    }

    /// The nearest whole number that is not below `self`.
    pub fn ceil(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_ceil(owner.raw(), self.raw()) })
    }

    /// The nearest whole number, with ties going to the even one.
    pub fn round(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_round(owner.raw(), self.raw()) })
    }

    /// `self` without its fraction.
    pub fn trunc(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_trunc(owner.raw(), self.raw()) })
    }

    /// The complex number with these parts.
    pub fn complex(&self, imag: impl Operand) -> Tensor {
        let imag = imag.operand();
        let owner = Owner::among([self.owner(), imag.owner()]);
        owner.adopt(unsafe { sys::tn_complex(owner.raw(), self.raw(), imag.raw()) })
    }

    /// The real part of `self`.
    pub fn real(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_real(owner.raw(), self.raw()) })
    }

    /// The imaginary part of `self`, which is 0 if `self` is real.
    pub fn imag(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_imag(owner.raw(), self.raw()) })
    }

    /// The complex conjugate of `self`.
    pub fn conj(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_conj(owner.raw(), self.raw()) })
    }

    /// The argument of `self`, in radians from -pi to pi.
    pub fn angle(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_angle(owner.raw(), self.raw()) })
    }
}
