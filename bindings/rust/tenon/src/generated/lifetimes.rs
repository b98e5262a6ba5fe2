// Generated from bindings/api; do not edit.

//! Every object is reached through a handle, which a scope owns. Releasing a scope releases all
//! that it owns, and a device is the outermost scope. An owner of 0 means the operands' device.

use crate::support::*;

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
