//! The library's errors as Rust's.

use std::fmt;

use crate::support::*;

/// The outcome of a call through which values leave the library.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The first mistake in a chain of calls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    code: Code,
    message: String,
}

impl Error {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// A tensor that carries an error of the crate's own, as one from the library would.
    pub(crate) fn into_tensor(self) -> Tensor {
        self.into_object()
    }

    /// The same for an object of any kind. A call that is given it fails with this error.
    pub(crate) fn into_object<T: Object>(self) -> T {
        let message = c_string("message", self.message).unwrap_or_default();
        Owner::OPERANDS.adopt(unsafe { sys::tn_error_new(self.code as i32, message.as_ptr()) })
    }

    /// The kind of the error.
    pub fn code(&self) -> Code {
        self.code
    }

    /// Names the function, the argument and the values.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Fails if the handle is an error, or is stale.
pub(crate) fn check(raw: sys::tn_handle) -> Result<()> {
    match unsafe { sys::tn_error_code(raw) } {
        sys::TN_OK => Ok(()),
        code => Err(Error::new(Code::from_raw(code).unwrap_or(Code::Internal), copy_text(raw))),
    }
}

/// A text or an error's message. `tn_error_message` would dangle if another thread closed the device.
pub(crate) fn copy_text(raw: sys::tn_handle) -> String {
    let mut bytes = Vec::<u8>::new();
    loop {
        let length = unsafe { sys::tn_text_copy(raw, bytes.as_mut_ptr().cast(), bytes.len()) };
        if length < bytes.len() {
            return String::from_utf8_lossy(&bytes[..length]).into_owned();
        }
        bytes.resize(length + 1, 0);
    }
}
