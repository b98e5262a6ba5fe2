//! Devices, and the scopes inside them.

use std::ops::Deref;

use crate::support::*;

/// The version of the linked library: major, minor and patch.
pub fn version() -> (u32, u32, u32) {
    let version = unsafe { sys::tn_version() };
    (version >> 16, (version >> 8) & 0xff, version & 0xff)
}

/// A processor with its own memory, caches and settings. It is also the outermost [`Scope`].
///
/// Dropping it closes it. From then on, using one of its tensors gives [`Code::StaleHandle`].
#[derive(Debug)]
pub struct Device(Scope);

impl Device {
    /// Opens an independent device: "cpu", "cuda", "cuda:1", or "auto" for the best there is.
    pub fn open(name: &str) -> Result<Self> {
        let name = c_string("name", name)?;
        Owner::OPERANDS.try_adopt(unsafe { sys::tn_device_open(name.as_ptr()) })
    }

    /// Opens the CPU.
    pub fn cpu() -> Result<Self> {
        Self::open("cpu")
    }
}

impl Deref for Device {
    type Target = Scope;

    fn deref(&self) -> &Scope {
        &self.0
    }
}

impl Holder for Device {
    fn from_handle(handle: Handle) -> Self {
        Self(Scope { handle, inner: false })
    }

    fn handle(&self) -> &Handle {
        &self.0.handle
    }
}

/// Where tensors are made, and under which settings they are recorded.
///
/// A result is recorded in the first inner scope that one of its operands is in. Dropping the scope
/// releases all of them; [`Tensor::within`] takes one out.
#[derive(Debug)]
pub struct Scope {
    handle: Handle,
    inner: bool,
}

impl Scope {
    /// Opens a scope inside this one, with the settings that this one has now.
    pub fn scope(&self) -> Result<Scope> {
        Owner::OPERANDS.try_adopt(unsafe { sys::tn_scope_open(self.raw()) })
    }

    /// Opens a scope in which results keep no history, as suits inference.
    pub fn no_grad(&self) -> Result<Scope> {
        let scope = self.scope()?;
        scope.set_option(Setting::Grad, 0)?;
        Ok(scope)
    }

    /// Sets how the products and convolutions that are recorded here from now on may round.
    pub fn set_math(&self, math: Math) -> Result<()> {
        self.set_option(Setting::Math, math as i64)
    }

    /// Pins the convolutions that are recorded here from now on to a kernel.
    pub fn set_conv_kernel(&self, kernel: ConvKernel) -> Result<()> {
        self.set_option(Setting::ConvKernel, kernel as i64)
    }

    pub(crate) fn owning(&self) -> Owner {
        Owner::new(self.raw(), self.inner)
    }
}

impl Holder for Scope {
    fn from_handle(handle: Handle) -> Self {
        Self { handle, inner: true }
    }

    fn handle(&self) -> &Handle {
        &self.handle
    }
}
