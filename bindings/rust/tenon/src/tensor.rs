//! Tensors and variables, and what can be asked of them without computing.

use std::fmt;
use std::ops::Deref;

use crate::error::check;
use crate::support::*;

/// An immutable array, or the error that prevented one.
///
/// Ops only record, and pass errors on. Both the work and the first mistake come out where values
/// leave, as in [`Tensor::to_vec`]. Cloning copies no elements.
#[derive(Clone)]
#[must_use = "an op changes nothing, and its result may carry an error"]
pub struct Tensor(Handle);

/// A tensor whose value can be replaced. An op reads the value that it has when the op is recorded.
///
/// Its clones are the same variable.
#[derive(Clone, Debug)]
pub struct Variable(Tensor);

/// An empty list of tensors, whose type a bare `&[]` would leave open.
pub const NO_TENSORS: &[Tensor] = &[];
/// An empty list of variables.
pub const NO_VARIABLES: &[Variable] = &[];

impl Tensor {
    /// The tensor, or the error that it carries. Nothing is computed.
    pub fn check(self) -> Result<Self> {
        check(self.raw()).map(|()| self)
    }

    /// The type of the elements.
    pub fn dtype(&self) -> Result<DType> {
        Query::new("dtype_of", self.raw()).constant(unsafe { sys::tn_dtype_of(self.raw()) })
    }

    /// The number of axes.
    pub fn rank(&self) -> Result<usize> {
        Ok(Query::new("rank", self.raw()).number(unsafe { sys::tn_rank(self.raw()) })? as usize)
    }

    /// The size of each axis. It fails if one is symbolic.
    pub fn shape(&self) -> Result<Vec<i64>> {
        sizes(self.raw(), sys::tn_shape)
    }

    /// The dimension of one axis, which may be symbolic. A negative axis counts from the end.
    pub fn dim(&self, axis: i64) -> Result<Dim> {
        let dims = self.dims()?;
        let rank = dims.len() as i64;
        if !(-rank..rank).contains(&axis) {
            let message = format!("dim: axis {axis} is out of range for rank {rank}");
            return Err(Error::new(Code::InvalidArgument, message));
        }
        Ok(dims[axis.rem_euclid(rank) as usize].into())
    }

    /// The [raw number](Dim::raw) of each axis's dimension, which may be symbolic.
    pub fn dims(&self) -> Result<Vec<i64>> {
        sizes(self.raw(), sys::tn_dims)
    }

    /// The number of elements.
    pub fn element_count(&self) -> Result<usize> {
        // The other sizes of an empty tensor may have any product.
        Ok(self.shape()?.iter().fold(1, |count, &size| count.wrapping_mul(size as usize)))
    }

    /// The same tensor in another scope of its device, which its results then follow.
    pub fn within(&self, scope: &Scope) -> Tensor {
        scope.owning().keep(self.raw())
    }

    /// Computes the tensor and copies it to another device, where it has no history.
    pub fn copy_to(&self, scope: &Scope) -> Tensor {
        scope.owning().adopt(unsafe { sys::tn_copy_to(scope.raw(), self.raw()) })
    }
}

impl Variable {
    /// The same variable in another scope of its device.
    pub fn within(&self, scope: &Scope) -> Variable {
        scope.owning().keep(self.raw())
    }
}

type SizesOf = unsafe extern "C" fn(sys::tn_tensor, *mut i64, usize) -> sys::tn_error;

pub(crate) fn sizes(tensor: sys::tn_tensor, sizes_of: SizesOf) -> Result<Vec<i64>> {
    let mut sizes = vec![0; unsafe { sys::tn_rank(tensor) }.max(0) as usize];
    status(unsafe { sizes_of(tensor, sizes.as_mut_ptr(), sizes.len()) })?;
    Ok(sizes)
}

/// Computes the tensor, and shows its type and elements. `{:.2}` sets the decimals.
impl fmt::Display for Tensor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_ELEMENTS: i64 = 1000;
        let text = match formatter.precision() {
            Some(decimals) => self.to_text_with(decimals as i64, MAX_ELEMENTS),
            None => self.to_text(),
        };
        formatter.write_str(&text.unwrap_or_else(|error| format!("error: {error}")))
    }
}

/// Shows the type and shape, and computes nothing.
impl fmt::Debug for Tensor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.dtype(), self.dims()) {
            (Ok(dtype), Ok(dims)) => {
                let dims: Vec<_> = dims.into_iter().map(Dim::from).collect();
                write!(formatter, "Tensor({dtype:?}, {dims:?})")
            }
            (_, Err(error)) | (Err(error), _) => write!(formatter, "Tensor({error:?})"),
        }
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Holder for Tensor {
    fn from_handle(handle: Handle) -> Self {
        Self(handle)
    }

    fn handle(&self) -> &Handle {
        &self.0
    }
}

impl Holder for Variable {
    fn from_handle(handle: Handle) -> Self {
        Self(Tensor(handle))
    }

    fn handle(&self) -> &Handle {
        self.0.handle()
    }
}

impl Deref for Variable {
    type Target = Tensor;

    fn deref(&self) -> &Tensor {
        &self.0
    }
}

impl AsRef<Tensor> for Tensor {
    fn as_ref(&self) -> &Tensor {
        self
    }
}

impl AsRef<Tensor> for Variable {
    fn as_ref(&self) -> &Tensor {
        self
    }
}

impl AsRef<Variable> for Variable {
    fn as_ref(&self) -> &Variable {
        self
    }
}
