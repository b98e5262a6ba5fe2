//! Tensors over Rust's memory, slices over the library's, and DLPack.

use std::mem::{size_of, size_of_val};
use std::ops::Deref;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::ptr::{self, NonNull};
use std::{fmt, slice};

use crate::support::*;

/// The callback that drops a `Box<T>` which the library was given as `user`.
pub(crate) unsafe extern "C" fn drop_box<T>(user: u64) {
    // Nobody is there to take a panic, and the hook has already reported it.
    let outcome = catch_unwind(AssertUnwindSafe(|| drop(Box::from_raw(user as *mut T))));
    outcome.unwrap_or_else(std::mem::forget);
}

impl Scope {
    /// A tensor over `data`, such as a `Vec` or an `Arc<[T]>`, with no copy. The library never
    /// writes it, and drops it on some thread once no tensor needs it.
    pub fn wrap<T, D>(&self, data: D, shape: &[i64]) -> Tensor
    where
        T: Element,
        D: AsRef<[T]> + Send + 'static,
    {
        let user = Box::into_raw(Box::new(data));
        // SAFETY: the box stays where it is, untouched, until the library calls `drop_box`.
        self.owning().adopt(unsafe {
            let elements = (*user).as_ref();
            sys::tn_wrap(
                self.raw(),
                T::DTYPE as i32,
                shape.as_ptr(),
                shape.len(),
                elements.as_ptr().cast(),
                size_of_val(elements),
                user as u64,
                Some(drop_box::<D>),
            )
        })
    }
}

/// A tensor's elements, held in place. It outlives the tensor and its device.
pub struct Mapping<T> {
    elements: NonNull<T>,
    count: usize,
    _handle: Handle,
}

// SAFETY: nothing writes mapped elements, and any thread may release a handle.
unsafe impl<T: Element> Send for Mapping<T> {}
unsafe impl<T: Element> Sync for Mapping<T> {}

impl Tensor {
    /// Computes the tensor and lends its elements, with no copy. `T` must be their own type.
    pub fn map<T: Element>(&self) -> Result<Mapping<T>> {
        host::require_type::<T>("map", self.dtype()?)?;
        let handle: Handle = Owner::OPERANDS.try_adopt(unsafe { sys::tn_map(self.raw()) })?;
        let data = unsafe { sys::tn_mapping_data(handle.raw()) };
        let bytes = unsafe { sys::tn_mapping_bytes(handle.raw()) };
        Ok(Mapping {
            elements: NonNull::new(data as *mut T).unwrap_or_else(NonNull::dangling),
            count: bytes as usize / size_of::<T>(),
            _handle: handle,
        })
    }

    /// Computes the tensor and exports it, marked as read-only. The memory stays valid until the
    /// receiver calls the deleter, even if the device closes.
    pub fn to_dlpack(&self) -> Result<*mut sys::DLManagedTensorVersioned> {
        let mut managed = ptr::null_mut();
        status(unsafe { sys::tn_to_dlpack(self.raw(), &mut managed) })?;
        Ok(managed)
    }

    /// Imports a tensor with any strides, from host memory or from the scope's GPU. The library
    /// calls its deleter exactly once, on some thread, even if this fails. Only a struct whose
    /// major version is not 1 is refused untouched, and stays the caller's.
    ///
    /// # Safety
    ///
    /// `managed` is the caller's to give away, and is valid by DLPack 1.x. Nothing writes its
    /// elements until the deleter is called.
    pub unsafe fn from_dlpack(scope: &Scope, managed: *mut sys::DLManagedTensorVersioned) -> Self {
        scope.owning().adopt(sys::tn_from_dlpack(scope.raw(), managed))
    }

    /// [`Tensor::to_dlpack`] for a receiver that takes DLPack's older struct, as JAX does.
    pub fn to_dlpack_unversioned(&self) -> Result<*mut sys::DLManagedTensor> {
        let mut managed = ptr::null_mut();
        status(unsafe { sys::tn_to_dlpack_unversioned(self.raw(), &mut managed) })?;
        Ok(managed)
    }

    /// [`Tensor::from_dlpack`] for DLPack's older struct, which JAX gives.
    ///
    /// # Safety
    ///
    /// `managed` is the caller's to give away, and is a valid `DLManagedTensor`. Nothing writes its
    /// elements until the deleter is called.
    pub unsafe fn from_dlpack_unversioned(
        scope: &Scope,
        managed: *mut sys::DLManagedTensor,
    ) -> Self {
        scope.owning().adopt(sys::tn_from_dlpack_unversioned(scope.raw(), managed))
    }
}

impl<T> Deref for Mapping<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the elements last as long as the handle, which only dropping `self` releases.
        unsafe { slice::from_raw_parts(self.elements.as_ptr(), self.count) }
    }
}

impl<T> AsRef<[T]> for Mapping<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: fmt::Debug> fmt::Debug for Mapping<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(formatter)
    }
}
