//! What methods use to pass arguments to C, and to take results back.

// Which of these are called depends on what the description holds.
#![allow(dead_code, unused_imports)]

use std::ffi::{CStr, CString};
use std::os::unix::ffi::OsStrExt;
pub(crate) use std::path::Path;

use crate::error::{check, copy_text};
pub(crate) use crate::handle::{Handle, Holder, Owned, Owner};
pub(crate) use crate::*;

/// An optional handle.
pub(crate) trait Optional {
    fn raw(&self) -> sys::tn_handle;
    fn owner(&self) -> Owner;
}

impl<T: Object> Optional for Option<&T> {
    fn raw(&self) -> sys::tn_handle {
        self.map_or(0, T::raw)
    }

    fn owner(&self) -> Owner {
        self.map_or(Owner::OPERANDS, T::owner)
    }
}

/// An array of handles.
pub(crate) struct List {
    handles: Vec<sys::tn_handle>,
    owner: Owner,
}

impl List {
    pub fn tensors(items: &[impl AsRef<Tensor>]) -> Self {
        Self::new(items)
    }

    pub fn variables(items: &[impl AsRef<Variable>]) -> Self {
        Self::new(items)
    }

    fn new<T: Object>(items: &[impl AsRef<T>]) -> Self {
        Self {
            handles: items.iter().map(|item| item.as_ref().raw()).collect(),
            owner: Owner::among(items.iter().map(|item| item.as_ref().owner())),
        }
    }

    pub fn as_ptr(&self) -> *const sys::tn_handle {
        self.handles.as_ptr()
    }

    pub fn len(&self) -> usize {
        self.handles.len()
    }

    pub fn owner(&self) -> Owner {
        self.owner
    }
}

/// Room for results. A failed call fills it with errors, which dropping it releases.
pub(crate) struct Outputs(List);

impl Outputs {
    /// A negative count gets no room, and the call then says what is wrong with it.
    pub fn new(owner: Owner, count: impl TryInto<usize>) -> Result<Self> {
        let count = count.try_into().unwrap_or(0);
        let mut handles = reserve(count)?;
        handles.resize(count, 0);
        Ok(Self(List { handles, owner }))
    }

    pub fn as_mut_ptr(&mut self) -> *mut sys::tn_handle {
        self.0.handles.as_mut_ptr()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn into_tensors(mut self) -> Vec<Tensor> {
        self.0.handles.drain(..).map(|raw| self.0.owner.adopt(raw)).collect()
    }
}

impl Drop for Outputs {
    fn drop(&mut self) {
        self.0.handles.iter().for_each(|&raw| unsafe { sys::tn_release(raw) });
    }
}

/// An empty vector with room for `count` items. Too many is an error, and not an abort.
pub(crate) fn reserve<T>(count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    match items.try_reserve_exact(count) {
        Ok(()) => Ok(items),
        Err(_) => Err(Error::new(Code::OutOfMemory, format!("no host memory for {count} items"))),
    }
}

pub(crate) fn c_string(name: &str, text: impl Into<Vec<u8>>) -> Result<CString> {
    CString::new(text).map_err(|error| {
        let message = format!("{name} has a zero byte at position {}", error.nul_position());
        Error::new(Code::InvalidArgument, message)
    })
}

pub(crate) fn c_path(name: &str, path: impl AsRef<Path>) -> Result<CString> {
    c_string(name, path.as_ref().as_os_str().as_bytes())
}

/// Takes a `tn_error` over.
pub(crate) fn status(raw: sys::tn_error) -> Result<()> {
    if raw == 0 {
        return Ok(());
    }
    Owner::OPERANDS.try_adopt::<Handle>(raw).map(drop)
}

/// Takes a `tn_text` over.
pub(crate) fn text(raw: sys::tn_text) -> Result<String> {
    let text = copy_text(raw);
    status(raw).map(|()| text)
}

/// Copies a string that the library has just returned.
pub(crate) fn copy_string(string: *const sys::c_char) -> Result<String> {
    if string.is_null() {
        return Err(Error::new(Code::InvalidArgument, "the library has no string to give"));
    }
    Ok(unsafe { CStr::from_ptr(string) }.to_string_lossy().into_owned())
}

/// An enumeration of the C ABI.
pub(crate) trait Constant: Sized {
    fn from_raw(raw: i32) -> Option<Self>;
}

pub(crate) fn known<T: Constant>(raw: i32) -> Result<T> {
    T::from_raw(raw).ok_or_else(|| {
        let name = std::any::type_name::<T>();
        Error::new(Code::Unsupported, format!("{name} {raw} is newer than this crate"))
    })
}

/// A type that a query may give.
pub(crate) trait Answer: PartialEq {
    const FAILURE: Self;
}

macro_rules! answers {
    ($($number:ty),*) => {$(
        impl Answer for $number {
            const FAILURE: Self = -1i64 as Self;
        }
    )*};
}

answers!(i32, i64, u32, u64, usize, f64);

/// A call that gives a number, or -1 and no cause. The cause is sought in its first handle.
pub(crate) struct Query {
    function: &'static str,
    subject: sys::tn_handle,
}

impl Query {
    pub fn new(function: &'static str, subject: sys::tn_handle) -> Self {
        Self { function, subject }
    }

    pub fn number<T: Answer>(&self, answer: T) -> Result<T> {
        if answer != T::FAILURE {
            return Ok(answer);
        }
        check(self.subject)?;
        if unsafe { sys::tn_rank(self.subject) } >= 0 {
            tensor::sizes(self.subject, sys::tn_shape)?;
        }
        let message = format!("{}: there is no answer for these arguments", self.function);
        Err(Error::new(Code::InvalidArgument, message))
    }

    pub fn flag(&self, answer: i32) -> Result<bool> {
        Ok(self.number(answer)? != 0)
    }

    pub fn constant<T: Constant>(&self, answer: i32) -> Result<T> {
        known(self.number(answer)?)
    }
}
