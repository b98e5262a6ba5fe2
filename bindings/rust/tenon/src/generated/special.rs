// Generated from bindings/api; do not edit.

//! Elementwise functions of real numbers. Bool and integers give f32.

use crate::support::*;

impl Tensor {
    /// The logarithm of the gamma function's magnitude.
    pub fn lgamma(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_lgamma(owner.raw(), self.raw()) })
    }

    /// The derivative of `lgamma`.
    pub fn digamma(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_digamma(owner.raw(), self.raw()) })
    }

    /// `1 - erf(self)`, accurate where that is tiny.
    pub fn erfc(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_erfc(owner.raw(), self.raw()) })
    }

    /// The inverse of `erf`.
    pub fn erfinv(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_erfinv(owner.raw(), self.raw()) })
    }

    /// The modified Bessel function of the first kind, of order 0.
    pub fn i0(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_i0(owner.raw(), self.raw()) })
    }
}
