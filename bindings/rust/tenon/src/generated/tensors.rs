// Generated from bindings/api; do not edit.

//! Making tensors, asking about them, and reading their values. Elements are in row-major order.

use crate::support::*;

/// The type of a tensor's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum DType {
    /// One byte, which is 0 or 1.
    Bool = sys::TN_BOOL,
    I8 = sys::TN_I8,
    I16 = sys::TN_I16,
    I32 = sys::TN_I32,
    I64 = sys::TN_I64,
    U8 = sys::TN_U8,
    U16 = sys::TN_U16,
    U32 = sys::TN_U32,
    U64 = sys::TN_U64,
    /// IEEE half precision.
    F16 = sys::TN_F16,
    /// The upper half of an f32.
    Bf16 = sys::TN_BF16,
    F32 = sys::TN_F32,
    F64 = sys::TN_F64,
    /// Two f32: the real part, then the imaginary.
    Complex64 = sys::TN_COMPLEX64,
    /// Two f64: the real part, then the imaginary.
    Complex128 = sys::TN_COMPLEX128,
}

impl Constant for DType {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_BOOL => Some(Self::Bool),
            sys::TN_I8 => Some(Self::I8),
            sys::TN_I16 => Some(Self::I16),
            sys::TN_I32 => Some(Self::I32),
            sys::TN_I64 => Some(Self::I64),
            sys::TN_U8 => Some(Self::U8),
            sys::TN_U16 => Some(Self::U16),
            sys::TN_U32 => Some(Self::U32),
            sys::TN_U64 => Some(Self::U64),
            sys::TN_F16 => Some(Self::F16),
            sys::TN_BF16 => Some(Self::Bf16),
            sys::TN_F32 => Some(Self::F32),
            sys::TN_F64 => Some(Self::F64),
            sys::TN_COMPLEX64 => Some(Self::Complex64),
            sys::TN_COMPLEX128 => Some(Self::Complex128),
            _ => None,
        }
    }
}

/// Computes tensors, in one plan.
pub fn eval(tensors: &[impl AsRef<Tensor>]) -> Result<()> {
    let tensors = List::tensors(tensors);
    status(unsafe { sys::tn_eval(tensors.as_ptr(), tensors.len()) })
}

impl Scope {
    /// A weak float, which takes the other operand's type if that is a float too. With no owner it
    /// belongs to no device, and works on any.
    pub fn scalar(&self, value: f64) -> Tensor {
        let owner = self.owning();
        owner.adopt(unsafe { sys::tn_scalar(owner.raw(), value) })
    }

    /// A weak integer, which takes the other operand's type unless that is bool. With no owner it
    /// belongs to no device, and works on any.
    pub fn scalar_int(&self, value: i64) -> Tensor {
        let owner = self.owning();
        owner.adopt(unsafe { sys::tn_scalar_int(owner.raw(), value) })
    }
}

impl Tensor {
    /// The bytes that the elements occupy once computed: 16 for a 2x2 f32. A quantised tensor gives
    /// its blocks'.
    pub fn device_bytes(&self) -> Result<i64> {
        let query = Query::new("device_bytes", self.raw());
        query.number(unsafe { sys::tn_device_bytes(self.raw()) })
    }

    /// Whether a tensor is a weak scalar, which takes its type from the other operand.
    pub fn is_weak(&self) -> Result<bool> {
        let query = Query::new("is_weak", self.raw());
        query.flag(unsafe { sys::tn_is_weak(self.raw()) })
    }

    /// Whether a tensor is only a value: no gradient can pass through it, and it depends on no
    /// variable and no placeholder. A program's outputs are constant. Ending a watch can make a
    /// tensor so.
    pub fn is_constant(&self) -> Result<bool> {
        let query = Query::new("is_constant", self.raw());
        query.flag(unsafe { sys::tn_is_constant(self.raw()) })
    }

    /// Computes a tensor, and writes its type and elements for people to read. Floats get at most
    /// `precision` decimals, and a tensor of more than `max_elements` is shown by its edges. One
    /// that depends on a placeholder or a symbol gives its type alone.
    ///
    /// [`Tensor::to_text_with`] overrides `precision = 4`, `max_elements = 1000`.
    pub fn to_text(&self) -> Result<String> {
        self.to_text_with(4, 1000)
    }

    /// [`Tensor::to_text`] without its defaults.
    pub fn to_text_with(&self, precision: i64, max_elements: i64) -> Result<String> {
        let owner = self.owner();
        text(unsafe { sys::tn_to_text(owner.raw(), self.raw(), precision, max_elements) })
    }
}
