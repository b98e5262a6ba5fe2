// Generated from bindings/api; do not edit.

//! Every object is reached through a handle, which a scope owns. Releasing a scope releases all
//! that it owns, and a device is the outermost scope. An owner of 0 means the operands' device.

use crate::support::*;

/// What a handle refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Kind {
    /// The handle is 0.
    None = sys::TN_KIND_NONE,
    Device = sys::TN_KIND_DEVICE,
    Scope = sys::TN_KIND_SCOPE,
    Error = sys::TN_KIND_ERROR,
    Text = sys::TN_KIND_TEXT,
    /// A tensor that is not a variable.
    Tensor = sys::TN_KIND_TENSOR,
    Variable = sys::TN_KIND_VARIABLE,
    Updates = sys::TN_KIND_UPDATES,
    Optimizer = sys::TN_KIND_OPTIMIZER,
    Program = sys::TN_KIND_PROGRAM,
    Mapping = sys::TN_KIND_MAPPING,
    Custom = sys::TN_KIND_CUSTOM,
    Call = sys::TN_KIND_CALL,
    Store = sys::TN_KIND_STORE,
}

impl Constant for Kind {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_KIND_NONE => Some(Self::None),
            sys::TN_KIND_DEVICE => Some(Self::Device),
            sys::TN_KIND_SCOPE => Some(Self::Scope),
            sys::TN_KIND_ERROR => Some(Self::Error),
            sys::TN_KIND_TEXT => Some(Self::Text),
            sys::TN_KIND_TENSOR => Some(Self::Tensor),
            sys::TN_KIND_VARIABLE => Some(Self::Variable),
            sys::TN_KIND_UPDATES => Some(Self::Updates),
            sys::TN_KIND_OPTIMIZER => Some(Self::Optimizer),
            sys::TN_KIND_PROGRAM => Some(Self::Program),
            sys::TN_KIND_MAPPING => Some(Self::Mapping),
            sys::TN_KIND_CUSTOM => Some(Self::Custom),
            sys::TN_KIND_CALL => Some(Self::Call),
            sys::TN_KIND_STORE => Some(Self::Store),
            _ => None,
        }
    }
}

impl Scope {
    /// Cancels a scope and those inside it, for good. A call that works for one of them stops
    /// before its next kernel, stores nothing, and fails as `cancelled`. A call works for the scope
    /// that it is given, or else for those that own its arguments. This does not wait for such
    /// calls to stop.
    pub fn cancel(&self) -> Result<()> {
        status(unsafe { sys::tn_scope_cancel(self.raw()) })
    }
}

impl Device {
    /// Finishes deferred releases, and runs the release callbacks that are due.
    pub fn collect(&self) -> Result<()> {
        status(unsafe { sys::tn_collect(self.raw()) })
    }
}
