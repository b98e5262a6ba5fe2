// Generated from bindings/api; do not edit.

//! Every object is reached through a handle, which a scope owns. Releasing a scope releases all
//! that it owns, and a device is the outermost scope. An owner of 0 means the operands' device.

use crate::*;

/// Any object, or 0 for none. A released handle is stale for good.
pub type tn_handle = u64;

/// An owner of handles. A device is one too.
pub type tn_scope = tn_handle;

/// A processor with its own memory, caches and settings.
pub type tn_device = tn_handle;

/// What a handle refers to.
pub type tn_kind = i32;
/// The handle is 0.
pub const TN_KIND_NONE: tn_kind = 0;
pub const TN_KIND_DEVICE: tn_kind = 1;
pub const TN_KIND_SCOPE: tn_kind = 2;
pub const TN_KIND_ERROR: tn_kind = 3;
pub const TN_KIND_TEXT: tn_kind = 4;
/// A tensor that is not a variable.
pub const TN_KIND_TENSOR: tn_kind = 5;
pub const TN_KIND_VARIABLE: tn_kind = 6;
pub const TN_KIND_UPDATES: tn_kind = 7;
pub const TN_KIND_OPTIMIZER: tn_kind = 8;
pub const TN_KIND_PROGRAM: tn_kind = 9;
pub const TN_KIND_MAPPING: tn_kind = 10;
pub const TN_KIND_CUSTOM: tn_kind = 11;
pub const TN_KIND_CALL: tn_kind = 12;
pub const TN_KIND_STORE: tn_kind = 13;
pub const TN_KIND_FUNCTION: tn_kind = 14;

extern "C" {
    /// The library's version, as `major << 16 | minor << 8 | patch`.
    pub fn tn_version() -> u32;

    /// Opens an independent device: "cpu", "cuda", "cuda:1", or "auto" for the best that is
    /// available. Releasing it closes it. Blocking.
    pub fn tn_device_open(name: *const c_char) -> tn_device;

    /// Opens a scope inside another, with the options that the outer one has now.
    pub fn tn_scope_open(scope: tn_scope) -> tn_scope;

    /// Cancels a scope and those inside it, for good. A call that works for one of them stops
    /// before its next kernel, stores nothing, and fails as `cancelled`. A call works for the scope
    /// that it is given, or else for those that own its arguments. This does not wait for such
    /// calls to stop.
    pub fn tn_scope_cancel(scope: tn_scope) -> tn_error;

    /// Another handle to the same object, which may be anything but a scope or a device.
    pub fn tn_keep(scope: tn_scope, handle: tn_handle) -> tn_handle;

    /// Makes a handle stale, and all that it owns. It does nothing to 0 or to a stale handle.
    /// Blocking.
    pub fn tn_release(handle: tn_handle);

    /// Makes a handle stale, and leaves the rest of its release to the next blocking call. It never
    /// waits and never runs a callback, so finalizers may call it.
    pub fn tn_release_later(handle: tn_handle);

    /// Finishes deferred releases, and runs the release callbacks that are due. Blocking.
    pub fn tn_collect(device: tn_device) -> tn_error;

    /// What a handle refers to, or -1 if it is stale or never was a handle.
    pub fn tn_kind_of(handle: tn_handle) -> tn_kind;

    /// The device that a handle belongs to, or 0 if it belongs to none or is not live. This is the
    /// handle that opening the device gave, and not a new one.
    pub fn tn_device_of(handle: tn_handle) -> tn_device;
}
