// Generated from bindings/api; do not edit.

//! Ops whose shapes, kernel and gradient come from callbacks. A callback runs on the thread that
//! called into the library, with no lock held, and succeeds only by calling `call_finish`.

use crate::support::*;

/// What a callback does for a family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Role {
    /// Gives each output's type and shape. Required.
    Infer = sys::TN_ROLE_INFER,
    /// Fills the outputs' memory. Required.
    Kernel = sys::TN_ROLE_KERNEL,
    /// Records the inputs' gradients.
    Reverse = sys::TN_ROLE_REVERSE,
    /// Makes the kernel's state for a payload and a set of types.
    Prepare = sys::TN_ROLE_PREPARE,
}

impl Constant for Role {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_ROLE_INFER => Some(Self::Infer),
            sys::TN_ROLE_KERNEL => Some(Self::Kernel),
            sys::TN_ROLE_REVERSE => Some(Self::Reverse),
            sys::TN_ROLE_PREPARE => Some(Self::Prepare),
            _ => None,
        }
    }
}
