//! Rust's operators, and numbers in the place of tensors.

use std::borrow::Cow;
use std::ops;

use crate::support::*;

/// What an op takes for a tensor: a tensor, a variable, a number, a [`Dim`], or a reference to one.
///
/// A number is weak: it takes the other operand's type.
pub trait Operand {
    /// The tensor that it stands for.
    fn operand(&self) -> Cow<'_, Tensor>;
}

/// An [`Operand`], or `None`.
pub trait OptionalOperand {
    #[doc(hidden)]
    fn optional_operand(&self) -> Cow<'_, Tensor>;
}

impl Operand for Tensor {
    fn operand(&self) -> Cow<'_, Tensor> {
        Cow::Borrowed(self)
    }
}

impl Operand for Variable {
    fn operand(&self) -> Cow<'_, Tensor> {
        Cow::Borrowed(self)
    }
}

impl Operand for Dim {
    fn operand(&self) -> Cow<'_, Tensor> {
        Cow::Owned(Owner::OPERANDS.adopt(unsafe { sys::tn_dim_value(0, self.raw()) }))
    }
}

impl<T: Operand> Operand for &T {
    fn operand(&self) -> Cow<'_, Tensor> {
        T::operand(self)
    }
}

impl<T: Operand> OptionalOperand for T {
    fn optional_operand(&self) -> Cow<'_, Tensor> {
        self.operand()
    }
}

impl OptionalOperand for Option<&Tensor> {
    fn optional_operand(&self) -> Cow<'_, Tensor> {
        self.map_or_else(|| Cow::Owned(Owner::OPERANDS.adopt(0)), Cow::Borrowed)
    }
}

macro_rules! numbers {
    ($scalar:ident: $($number:ty),*) => {$(
        impl Operand for $number {
            fn operand(&self) -> Cow<'_, Tensor> {
                Cow::Owned(Owner::OPERANDS.adopt(unsafe { sys::$scalar(0, (*self).into()) }))
            }
        }
    )*};
}

numbers!(tn_scalar: f32, f64);
numbers!(tn_scalar_int: i8, i16, i32, i64, u8, u16, u32);

macro_rules! binary {
    ($name:ident::$method:ident, $assign:ident::$assign_method:ident, $op:ident) => {
        binary!(@any $name::$method, $op: Tensor, &Tensor, &Variable);
        // With one type of each category on the left, `(2.0 * x).relu()` needs no annotation.
        binary!(@number $name::$method, $op: f64, i64, Dim);

        /// Makes the name stand for the result. Clones keep the old value.
        impl<T: Operand> ops::$assign<T> for Tensor {
            fn $assign_method(&mut self, right: T) {
                *self = Tensor::$op(self, right);
            }
        }
    };
    (@any $name:ident::$method:ident, $op:ident: $($left:ty),*) => {$(
        impl<T: Operand> ops::$name<T> for $left {
            type Output = Tensor;

            fn $method(self, right: T) -> Tensor {
                Tensor::$op(&self, right)
            }
        }
    )*};
    (@number $name:ident::$method:ident, $op:ident: $($left:ty),*) => {$(
        binary!(@pair $name::$method, $op, $left: Tensor, &Tensor, &Variable);
    )*};
    (@pair $name:ident::$method:ident, $op:ident, $left:ty: $($right:ty),*) => {$(
        impl ops::$name<$right> for $left {
            type Output = Tensor;

            fn $method(self, right: $right) -> Tensor {
                Tensor::$op(&self.operand(), right)
            }
        }
    )*};
}

binary!(Add::add, AddAssign::add_assign, add);
binary!(Sub::sub, SubAssign::sub_assign, sub);
binary!(Mul::mul, MulAssign::mul_assign, mul);
binary!(Div::div, DivAssign::div_assign, div);
// Rust's `%` takes the sign of the dividend, as `fmod` does.
binary!(Rem::rem, RemAssign::rem_assign, fmod);
binary!(BitAnd::bitand, BitAndAssign::bitand_assign, bitwise_and);
binary!(BitOr::bitor, BitOrAssign::bitor_assign, bitwise_or);
binary!(BitXor::bitxor, BitXorAssign::bitxor_assign, bitwise_xor);
binary!(Shl::shl, ShlAssign::shl_assign, bitwise_left_shift);
binary!(Shr::shr, ShrAssign::shr_assign, bitwise_right_shift);

macro_rules! unary {
    ($name:ident::$method:ident, $op:ident: $($operand:ty),*) => {$(
        impl ops::$name for $operand {
            type Output = Tensor;

            fn $method(self) -> Tensor {
                Tensor::$op(&self)
            }
        }
    )*};
}

unary!(Neg::neg, neg: Tensor, &Tensor, &Variable);
unary!(Not::not, bitwise_not: Tensor, &Tensor, &Variable);
