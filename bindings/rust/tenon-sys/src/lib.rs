//! The C ABI of the Tenon tensor library, as `tenon.h` declares it. The crate `tenon` is the safe
//! interface.

#![allow(non_camel_case_types)]

mod generated;

pub use generated::*;
pub use std::os::raw::{c_char, c_void};

/// DLPack's tensor, which the caller's own DLPack bindings describe.
#[repr(C)]
pub struct DLManagedTensorVersioned {
    _opaque: [u8; 0],
}

/// DLPack's older tensor, which has no version.
#[repr(C)]
pub struct DLManagedTensor {
    _opaque: [u8; 0],
}
