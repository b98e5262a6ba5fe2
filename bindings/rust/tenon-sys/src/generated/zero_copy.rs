// Generated from bindings/api; do not edit.

//! Tensors over the caller's memory, and pointers to the library's. Neither side may write memory
//! while it is shared.

use crate::*;

/// A tensor's elements, held in place. It belongs to no device, and lives until released.
pub type tn_mapping = tn_handle;

/// Tells the caller that the library has finished with something. Only blocking calls run it.
pub type tn_destroy = Option<unsafe extern "C" fn(user: u64)>;

extern "C" {
    /// A tensor over `data`, whose size must be exact. `destroy` is called with `user` exactly
    /// once, when the memory is no longer needed, even if this call fails. Misaligned data, bools
    /// other than 0 and 1, and all data for a GPU, are copied. `destroy` may be 0, for none.
    /// Blocking.
    pub fn tn_wrap(
        scope: tn_scope,
        dtype: tn_dtype,
        shape: *const i64,
        rank: usize,
        data: *const c_void,
        bytes: usize,
        user: u64,
        destroy: tn_destroy,
    ) -> tn_tensor;

    /// Computes a tensor, and holds its elements in place for reading. A GPU's are copied.
    /// Blocking.
    pub fn tn_map(x: tn_tensor) -> tn_mapping;

    /// The elements, valid until the mapping is released. Null on failure, and if there are none.
    pub fn tn_mapping_data(mapping: tn_mapping) -> *const c_void;

    /// The size of the elements.
    pub fn tn_mapping_bytes(mapping: tn_mapping) -> i64;

    /// Computes a tensor and exports it, marked as read-only. The memory stays valid until the
    /// receiver calls the deleter, even if the device closes. A GPU has finished writing it, so any
    /// stream may read it. Blocking.
    pub fn tn_to_dlpack(x: tn_tensor, managed: *mut *mut DLManagedTensorVersioned) -> tn_error;

    /// Imports a tensor with any strides, from host memory or from the owner's GPU. There, it must
    /// be ready for CUDA's default stream. The library calls its deleter exactly once, even if this
    /// call fails. Only a struct whose major version is not 1 is refused untouched, and stays the
    /// caller's. Blocking.
    pub fn tn_from_dlpack(scope: tn_scope, managed: *mut DLManagedTensorVersioned) -> tn_tensor;

    /// `to_dlpack` for a receiver that takes DLPack's older struct, as JAX does. That struct has no
    /// mark for read-only memory, but the receiver must still not write it. Blocking.
    pub fn tn_to_dlpack_unversioned(x: tn_tensor, managed: *mut *mut DLManagedTensor) -> tn_error;

    /// `from_dlpack` for DLPack's older struct, which JAX gives, and which Python keeps in a
    /// capsule named `dltensor`. A versioned struct is refused untouched, and stays the caller's.
    /// Blocking.
    pub fn tn_from_dlpack_unversioned(scope: tn_scope, managed: *mut DLManagedTensor) -> tn_tensor;
}
