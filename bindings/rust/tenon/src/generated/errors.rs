// Generated from bindings/api; do not edit.

//! A call that gives handles gives error handles on failure, and they fail any call that they are
//! passed to, with the same cause. A query that returns a number gives -1. So does one that answers
//! 1 or 0: its failure reads as true, and the call that then uses the handle reports the cause.

use crate::support::*;

/// The kind of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Code {
    /// Not an error.
    Ok = sys::TN_OK,
    /// An argument has a value that makes no sense.
    InvalidArgument = sys::TN_INVALID_ARGUMENT,
    /// Shapes do not fit together.
    ShapeMismatch = sys::TN_SHAPE_MISMATCH,
    /// An element type is not accepted here.
    TypeMismatch = sys::TN_TYPE_MISMATCH,
    /// An index lies outside its tensor.
    IndexOutOfRange = sys::TN_INDEX_OUT_OF_RANGE,
    /// The handle has been released.
    StaleHandle = sys::TN_STALE_HANDLE,
    /// The number never was a handle.
    InvalidHandle = sys::TN_INVALID_HANDLE,
    /// The handle refers to another kind of object.
    WrongKind = sys::TN_WRONG_KIND,
    /// The handles do not belong to one device.
    WrongDevice = sys::TN_WRONG_DEVICE,
    /// Memory ran out. The device still works.
    OutOfMemory = sys::TN_OUT_OF_MEMORY,
    /// A hard limit was passed.
    LimitExceeded = sys::TN_LIMIT_EXCEEDED,
    /// The request is sound, but cannot be done here.
    Unsupported = sys::TN_UNSUPPORTED,
    /// The device cannot be opened.
    DeviceUnavailable = sys::TN_DEVICE_UNAVAILABLE,
    /// A callback reported a failure.
    CallbackFailed = sys::TN_CALLBACK_FAILED,
    /// A file cannot be read or written, or is damaged.
    FileError = sys::TN_FILE_ERROR,
    /// A fault in the library.
    Internal = sys::TN_INTERNAL,
    /// The scope that the work was for was cancelled.
    Cancelled = sys::TN_CANCELLED,
    /// A device, or MPI, had a fault and works no more.
    DeviceLost = sys::TN_DEVICE_LOST,
    /// The device cannot run the pinned kernel.
    PinDevice = sys::TN_PIN_DEVICE,
    /// The pinned kernel does not take such weights.
    PinWeights = sys::TN_PIN_WEIGHTS,
    /// The pinned kernel does not take such a layer.
    PinGeometry = sys::TN_PIN_GEOMETRY,
}

impl Constant for Code {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_OK => Some(Self::Ok),
            sys::TN_INVALID_ARGUMENT => Some(Self::InvalidArgument),
            sys::TN_SHAPE_MISMATCH => Some(Self::ShapeMismatch),
            sys::TN_TYPE_MISMATCH => Some(Self::TypeMismatch),
            sys::TN_INDEX_OUT_OF_RANGE => Some(Self::IndexOutOfRange),
            sys::TN_STALE_HANDLE => Some(Self::StaleHandle),
            sys::TN_INVALID_HANDLE => Some(Self::InvalidHandle),
            sys::TN_WRONG_KIND => Some(Self::WrongKind),
            sys::TN_WRONG_DEVICE => Some(Self::WrongDevice),
            sys::TN_OUT_OF_MEMORY => Some(Self::OutOfMemory),
            sys::TN_LIMIT_EXCEEDED => Some(Self::LimitExceeded),
            sys::TN_UNSUPPORTED => Some(Self::Unsupported),
            sys::TN_DEVICE_UNAVAILABLE => Some(Self::DeviceUnavailable),
            sys::TN_CALLBACK_FAILED => Some(Self::CallbackFailed),
            sys::TN_FILE_ERROR => Some(Self::FileError),
            sys::TN_INTERNAL => Some(Self::Internal),
            sys::TN_CANCELLED => Some(Self::Cancelled),
            sys::TN_DEVICE_LOST => Some(Self::DeviceLost),
            sys::TN_PIN_DEVICE => Some(Self::PinDevice),
            sys::TN_PIN_WEIGHTS => Some(Self::PinWeights),
            sys::TN_PIN_GEOMETRY => Some(Self::PinGeometry),
            _ => None,
        }
    }
}
