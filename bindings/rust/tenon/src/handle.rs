//! Ownership: each value owns one handle, and releases it when it is dropped.

use crate::error::check;
use crate::support::*;

/// An object of any kind. It is harmless to drop one whose device has closed.
#[derive(Debug)]
pub struct Handle {
    raw: sys::tn_handle,
    owner: Owner,
}

impl Handle {
    pub(crate) fn as_mut_ptr(&mut self) -> *mut sys::tn_handle {
        &mut self.raw
    }

    pub(crate) fn into_object<T: Object>(self) -> T {
        T::from_handle(self)
    }
}

/// Another handle to the same object. Nothing is copied.
impl Clone for Handle {
    fn clone(&self) -> Self {
        self.owner.keep(self.raw)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        if self.raw != 0 {
            unsafe { sys::tn_release(self.raw) }
        }
    }
}

/// A typed handle. No other crate can name this trait, which seals [`Object`].
pub trait Holder: Sized {
    /// Gives a handle this type.
    fn from_handle(handle: Handle) -> Self;

    /// The handle, without its type.
    fn handle(&self) -> &Handle;
}

/// What the library holds, as the functions of [`sys`] see it: a tensor, a program and so on.
pub trait Object: Holder {
    /// The number that the C ABI takes. It is still owned here.
    fn raw(&self) -> sys::tn_handle {
        self.handle().raw
    }

    /// Takes over a handle that C code made. Using one of another kind is only an error.
    ///
    /// # Safety
    ///
    /// Nothing may rely on the handle staying live once the result is dropped.
    unsafe fn from_raw(raw: sys::tn_handle) -> Self {
        Owner::OPERANDS.adopt(raw)
    }
}

impl<T: Holder> Object for T {}

impl Holder for Handle {
    fn from_handle(handle: Handle) -> Self {
        handle
    }

    fn handle(&self) -> &Handle {
        self
    }
}

/// The scope in which a call is made, and to which its results belong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Owner {
    raw: sys::tn_scope,
    /// Results pass an inner scope on to theirs. A device needs no passing on.
    inherited: bool,
}

impl Owner {
    /// The device of the call's operands.
    pub const OPERANDS: Self = Self { raw: 0, inherited: false };

    pub fn new(raw: sys::tn_scope, inherited: bool) -> Self {
        Self { raw, inherited }
    }

    pub fn among(owners: impl IntoIterator<Item = Self>) -> Self {
        owners.into_iter().find(|owner| owner.inherited).unwrap_or(Self::OPERANDS)
    }

    pub fn raw(self) -> sys::tn_scope {
        self.raw
    }

    /// A result, which may carry an error.
    pub fn adopt<T: Object>(self, raw: sys::tn_handle) -> T {
        T::from_handle(Handle { raw, owner: Self::among([self]) })
    }

    pub fn try_adopt<T: Object>(self, raw: sys::tn_handle) -> Result<T> {
        let result = self.adopt(raw);
        check(raw).map(|()| result)
    }

    /// A handle of this owner's to what another handle refers to.
    pub fn keep<T: Object>(self, raw: sys::tn_handle) -> T {
        self.adopt(unsafe { sys::tn_keep(self.raw, raw) })
    }
}

/// An argument that has a say in who owns the results.
pub(crate) trait Owned {
    fn owner(&self) -> Owner;
}

impl<T: Object> Owned for T {
    fn owner(&self) -> Owner {
        self.handle().owner
    }
}
