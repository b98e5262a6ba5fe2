// Generated from bindings/api; do not edit.

//! Elementwise ops that give or take truth values and bits. Anything but 0 is true, and NaN is
//! neither equal to, above nor below anything.

use crate::support::*;

impl Tensor {
    /// Whether `self` equals `b`.
    pub fn eq(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_eq(owner.raw(), self.raw(), b.raw()) })
    }

    /// Whether `self` differs from `b`.
    pub fn ne(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_ne(owner.raw(), self.raw(), b.raw()) })
    }

    /// Whether `self` is less than `b`.
    pub fn lt(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_lt(owner.raw(), self.raw(), b.raw()) })
    }

    /// Whether `self` is at most `b`.
    pub fn le(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_le(owner.raw(), self.raw(), b.raw()) })
    }

    /// Whether `self` is greater than `b`.
    pub fn gt(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_gt(owner.raw(), self.raw(), b.raw()) })
    }

    /// Whether `self` is at least `b`.
    pub fn ge(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_ge(owner.raw(), self.raw(), b.raw()) })
    }

    /// `a` where `self` is true, and `b` elsewhere.
    pub fn where_(&self, a: impl Operand, b: impl Operand) -> Tensor {
        let a = a.operand();
        let b = b.operand();
        let owner = Owner::among([self.owner(), a.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_where(owner.raw(), self.raw(), a.raw(), b.raw()) })
    }

    /// Whether `self`, or either of its parts, is NaN.
    pub fn isnan(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_isnan(owner.raw(), self.raw()) })
    }

    /// Whether `self`, or either of its parts, is infinite.
    pub fn isinf(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_isinf(owner.raw(), self.raw()) })
    }

    /// Whether `self` is neither infinite nor NaN.
    pub fn isfinite(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_isfinite(owner.raw(), self.raw()) })
    }

    /// Whether `self` has its sign bit set, as -0.0 does.
    pub fn signbit(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_signbit(owner.raw(), self.raw()) })
    }

    /// Whether `self` is false.
    pub fn logical_not(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_logical_not(owner.raw(), self.raw()) })
    }

    /// Whether both are true.
    pub fn logical_and(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_logical_and(owner.raw(), self.raw(), b.raw()) })
    }

    /// Whether either is true.
    pub fn logical_or(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_logical_or(owner.raw(), self.raw(), b.raw()) })
    }

    /// Whether exactly one is true.
    pub fn logical_xor(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_logical_xor(owner.raw(), self.raw(), b.raw()) })
    }

    /// `self` with every bit flipped.
    pub fn bitwise_not(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_bitwise_not(owner.raw(), self.raw()) })
    }

    /// The bits that both have.
    pub fn bitwise_and(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_bitwise_and(owner.raw(), self.raw(), b.raw()) })
    }

    /// The bits that either has.
    pub fn bitwise_or(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_bitwise_or(owner.raw(), self.raw(), b.raw()) })
    }

    /// The bits that exactly one has.
    pub fn bitwise_xor(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_bitwise_xor(owner.raw(), self.raw(), b.raw()) })
    }

    /// `self` shifted left by `b` bits. A count that is negative or past the width shifts every bit
    /// out.
    pub fn bitwise_left_shift(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_bitwise_left_shift(owner.raw(), self.raw(), b.raw()) })
    }

    /// `self` shifted right by `b` bits, keeping its sign. A count that is negative or past the
    /// width shifts every bit out.
    pub fn bitwise_right_shift(&self, b: impl Operand) -> Tensor {
        let b = b.operand();
        let owner = Owner::among([self.owner(), b.owner()]);
        owner.adopt(unsafe { sys::tn_bitwise_right_shift(owner.raw(), self.raw(), b.raw()) })
    }
}
