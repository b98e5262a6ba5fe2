//! Typed host data, copied in and out.

use std::mem::size_of_val;

use crate::support::*;

/// A Rust type that is the element of a tensor.
///
/// # Safety
///
/// It has the size of `DTYPE`, no padding, and a valid value for each value of `DTYPE`.
pub unsafe trait Element: Copy + Send + Sync + 'static {
    /// The library's name for it.
    const DTYPE: DType;
}

/// For memory that is lent, and so cannot be converted.
pub(crate) fn require_type<T: Element>(function: &str, dtype: DType) -> Result<()> {
    if dtype == T::DTYPE {
        return Ok(());
    }
    let message = format!("{function}: the elements are {dtype:?}, not {:?}", T::DTYPE);
    Err(Error::new(Code::TypeMismatch, message))
}

/// A complex number, laid out as in C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Complex<T> {
    /// The real part.
    pub re: T,
    /// The imaginary part.
    pub im: T,
}

macro_rules! elements {
    ($($element:ty => $dtype:ident),*) => {$(
        unsafe impl Element for $element {
            const DTYPE: DType = DType::$dtype;
        }
    )*};
}

elements!(bool => Bool, f32 => F32, f64 => F64);
elements!(i8 => I8, i16 => I16, i32 => I32, i64 => I64);
elements!(u8 => U8, u16 => U16, u32 => U32, u64 => U64);
elements!(Complex<f32> => Complex64, Complex<f64> => Complex128);

/// An element, or arrays of them nested to any depth.
///
/// # Safety
///
/// It is nothing but its elements, in row-major order.
pub unsafe trait Array {
    /// The innermost type.
    type Element: Element;

    /// Adds the sizes of its axes to `shape`.
    #[doc(hidden)]
    fn extend_shape(shape: &mut Vec<i64>);
}

unsafe impl<T: Element> Array for T {
    type Element = T;

    fn extend_shape(_: &mut Vec<i64>) {}
}

unsafe impl<A: Array, const N: usize> Array for [A; N] {
    type Element = A::Element;

    fn extend_shape(shape: &mut Vec<i64>) {
        shape.push(N as i64);
        A::extend_shape(shape);
    }
}

impl Scope {
    /// A tensor with a copy of `rows`, whose nesting gives the shape: `&[[1, 2], [3, 4]]`.
    pub fn tensor<A: Array>(&self, rows: &[A]) -> Tensor {
        let mut shape = vec![rows.len() as i64];
        A::extend_shape(&mut shape);
        self.tensor_with_shape(rows, &shape)
    }

    /// A tensor with a copy of `data`, which must fill `shape` exactly.
    pub fn tensor_with_shape<A: Array>(&self, data: &[A], shape: &[i64]) -> Tensor {
        let (dtype, bytes) = (A::Element::DTYPE as i32, size_of_val(data));
        let data = data.as_ptr().cast();
        self.owning().adopt(unsafe {
            sys::tn_from_host(self.raw(), dtype, shape.as_ptr(), shape.len(), data, bytes)
        })
    }
}

impl Tensor {
    /// Computes the elements, in row-major order, converting them as [`Tensor::cast`] does. It
    /// fails if one is outside the range of `T`, or would lose an imaginary part.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        let count = self.element_count()?;
        let mut elements = reserve(count)?;
        // SAFETY: there is room for `count` elements, and on success the library wrote them all.
        unsafe {
            self.write_to(elements.as_mut_ptr(), count)?;
            elements.set_len(count);
        }
        Ok(elements)
    }

    /// Computes a tensor's only element.
    pub fn item<T: Element>(&self) -> Result<T> {
        let mut element = std::mem::MaybeUninit::uninit();
        // SAFETY: the library refuses any other size, and on success wrote the element.
        let read =
            unsafe { self.write_to(element.as_mut_ptr(), 1).map(|()| element.assume_init()) };
        read.map_err(|error| match self.shape() {
            Ok(shape) if shape.iter().any(|&size| size != 1) => {
                let message = format!("item: x must have one element, and its shape is {shape:?}");
                Error::new(Code::ShapeMismatch, message)
            }
            _ => error,
        })
    }

    /// [`Tensor::to_vec`] into a slice of exactly the right length.
    pub fn copy_into<T: Element>(&self, elements: &mut [T]) -> Result<()> {
        unsafe { self.write_to(elements.as_mut_ptr(), elements.len()) }
    }

    unsafe fn write_to<T: Element>(&self, data: *mut T, count: usize) -> Result<()> {
        let bytes = count * std::mem::size_of::<T>();
        status(sys::tn_to_host(self.raw(), T::DTYPE as i32, data.cast(), bytes))
    }
}
