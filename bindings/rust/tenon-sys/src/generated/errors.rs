// Generated from bindings/api; do not edit.

//! A call that gives handles gives error handles on failure, and they fail any call that they are
//! passed to, with the same cause. A query that returns a number gives -1. So does one that answers
//! 1 or 0: its failure reads as true, and the call that then uses the handle reports the cause.

use crate::*;

/// The outcome of a call: 0, or an error that belongs to no scope and lives until released.
pub type tn_error = tn_handle;

/// A string in UTF-8.
pub type tn_text = tn_handle;

/// The kind of an error.
pub type tn_code = i32;
/// Not an error.
pub const TN_OK: tn_code = 0;
/// An argument has a value that makes no sense.
pub const TN_INVALID_ARGUMENT: tn_code = 1;
/// Shapes do not fit together.
pub const TN_SHAPE_MISMATCH: tn_code = 2;
/// An element type is not accepted here.
pub const TN_TYPE_MISMATCH: tn_code = 3;
/// An index lies outside its tensor.
pub const TN_INDEX_OUT_OF_RANGE: tn_code = 4;
/// The handle has been released.
pub const TN_STALE_HANDLE: tn_code = 5;
/// The number never was a handle.
pub const TN_INVALID_HANDLE: tn_code = 6;
/// The handle refers to another kind of object.
pub const TN_WRONG_KIND: tn_code = 7;
/// The handles do not belong to one device.
pub const TN_WRONG_DEVICE: tn_code = 8;
/// Memory ran out. The device still works.
pub const TN_OUT_OF_MEMORY: tn_code = 9;
/// A hard limit was passed.
pub const TN_LIMIT_EXCEEDED: tn_code = 10;
/// The request is sound, but cannot be done here.
pub const TN_UNSUPPORTED: tn_code = 11;
/// The device cannot be opened.
pub const TN_DEVICE_UNAVAILABLE: tn_code = 12;
/// A callback reported a failure.
pub const TN_CALLBACK_FAILED: tn_code = 13;
/// A file cannot be read or written, or is damaged.
pub const TN_FILE_ERROR: tn_code = 14;
/// A fault in the library.
pub const TN_INTERNAL: tn_code = 15;
/// The scope that the work was for was cancelled.
pub const TN_CANCELLED: tn_code = 16;
/// A device, or MPI, had a fault and works no more.
pub const TN_DEVICE_LOST: tn_code = 17;
/// The device cannot run the pinned kernel.
pub const TN_PIN_DEVICE: tn_code = 18;
/// The pinned kernel does not take such weights.
pub const TN_PIN_WEIGHTS: tn_code = 19;
/// The pinned kernel does not take such a layer.
pub const TN_PIN_GEOMETRY: tn_code = 20;

extern "C" {
    /// An error of the caller's own, so that a library built on Tenon can fail as Tenon does.
    /// `code` is any but `TN_OK`.
    pub fn tn_error_new(code: tn_code, message: *const c_char) -> tn_error;

    /// An error's code. It is `TN_OK` for 0 and for any live handle that is not an error.
    pub fn tn_error_code(handle: tn_handle) -> tn_code;

    /// An error's message, valid until the handle is released. It is never null, and is empty where
    /// the code is `TN_OK`.
    pub fn tn_error_message(handle: tn_handle) -> *const c_char;

    /// Copies as much as fits of a text or an error's message, ending it with a zero byte. Returns
    /// the whole length, without that byte.
    pub fn tn_text_copy(handle: tn_handle, buffer: *mut c_char, capacity: usize) -> usize;
}
