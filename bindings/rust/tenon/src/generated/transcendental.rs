// Generated from bindings/api; do not edit.

//! Elementwise functions of floats, and most of them of complex numbers. Bool and integers give
//! f32, and angles are in radians.

use crate::support::*;

impl Tensor {
    /// The square root.
    pub fn sqrt(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_sqrt(owner.raw(), self.raw()) })
    }

    /// `1 / sqrt(self)`.
    pub fn rsqrt(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_rsqrt(owner.raw(), self.raw()) })
    }

    /// `sqrt(self * self + b * b)`, computed without overflow.
    pub fn hypot(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_hypot(owner.raw(), self.raw(), b.raw()) })
    }

    /// e to the power `self`.
    pub fn exp(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_exp(owner.raw(), self.raw()) })
    }

    /// 2 to the power `self`.
    pub fn exp2(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_exp2(owner.raw(), self.raw()) })
    }

    /// `exp(self) - 1`, accurate near 0.
    pub fn expm1(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_expm1(owner.raw(), self.raw()) })
    }

    /// The natural logarithm.
    pub fn log(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_log(owner.raw(), self.raw()) })
    }

    /// The logarithm to base 2.
    pub fn log2(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_log2(owner.raw(), self.raw()) })
    }

    /// The logarithm to base 10.
    pub fn log10(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_log10(owner.raw(), self.raw()) })
    }

    /// `log(1 + self)`, accurate near 0.
    pub fn log1p(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_log1p(owner.raw(), self.raw()) })
    }

    /// `log(exp(self) + exp(b))`, computed without overflow.
    pub fn logaddexp(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_logaddexp(owner.raw(), self.raw(), b.raw()) })
    }

    /// The sine.
    pub fn sin(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_sin(owner.raw(), self.raw()) })
    }

    /// The cosine.
    pub fn cos(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_cos(owner.raw(), self.raw()) })
    }

    /// The tangent.
    pub fn tan(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_tan(owner.raw(), self.raw()) })
    }

    /// The inverse sine.
    pub fn asin(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_asin(owner.raw(), self.raw()) })
    }

    /// The inverse cosine.
    pub fn acos(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_acos(owner.raw(), self.raw()) })
    }

    /// The inverse tangent.
    pub fn atan(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_atan(owner.raw(), self.raw()) })
    }

    /// The hyperbolic sine.
    pub fn sinh(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_sinh(owner.raw(), self.raw()) })
    }

    /// The hyperbolic cosine.
    pub fn cosh(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_cosh(owner.raw(), self.raw()) })
    }

    /// The hyperbolic tangent.
    pub fn tanh(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_tanh(owner.raw(), self.raw()) })
    }

    /// The inverse hyperbolic sine.
    pub fn asinh(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_asinh(owner.raw(), self.raw()) })
    }

    /// The inverse hyperbolic cosine.
    pub fn acosh(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_acosh(owner.raw(), self.raw()) })
    }

    /// The inverse hyperbolic tangent.
    pub fn atanh(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_atanh(owner.raw(), self.raw()) })
    }

    /// The angle of the point (`b`, `self`), from -pi to pi.
    pub fn atan2(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_atan2(owner.raw(), self.raw(), b.raw()) })
    }

    /// The error function.
    pub fn erf(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_erf(owner.raw(), self.raw()) })
    }
}
