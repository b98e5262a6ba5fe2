//! Calling a closure on placeholders.

use std::ptr;

use crate::structure::{arranged, leaves};
use crate::support::*;

/// The arguments of a call that takes closures.
pub(crate) struct Arguments {
    /// None of these is a weak scalar, since no placeholder is.
    pub tensors: Vec<Tensor>,
    /// Placeholders go where an op's result would, so that its settings apply in the closure.
    owner: Result<Owner>,
    /// The position of the first that closures see a slice of.
    first_sliced: usize,
}

impl Arguments {
    /// `name` is the caller's. Closures see `whole` as it is, and a slice of `sliced`.
    pub fn new(name: &str, whole: &impl Tensors, sliced: &impl Tensors) -> Self {
        let mut tensors = leaves(whole);
        let first_sliced = tensors.len();
        sliced.append_to(&mut tensors);
        let owner = owner_of(name, &tensors);
        if let Ok(owner) = owner {
            tensors = tensors.into_iter().map(|x| settled(x, owner)).collect();
        }
        Self { tensors, owner, first_sliced }
    }

    pub fn whole_count(&self) -> usize {
        self.first_sliced
    }

    /// New placeholders in the places of `like`. After a mistake they carry it, and the closure is
    /// called all the same, since only its result says which places need the error.
    pub fn placeholders<T: Tensors>(&self, like: &T) -> (Vec<Tensor>, T::Owned) {
        let made: Vec<_> = (0..self.tensors.len())
            .map(|index| self.placeholder(index).unwrap_or_else(Error::into_tensor))
            .collect();
        (made.clone(), arranged(like, Ok(made)))
    }

    /// The closure as a function, and what it gave for the placeholders.
    pub fn trace<T: Tensors, R: Tensors>(
        &self,
        like: &T,
        closure: impl FnOnce(&T::Owned) -> R,
    ) -> (Result<Function>, R) {
        let (inputs, structure) = self.placeholders(like);
        let result = closure(&structure);
        (self.function(&inputs, &result, None), result)
    }

    pub fn function(
        &self,
        inputs: &[Tensor],
        result: &impl Tensors,
        updates: Option<&Updates>,
    ) -> Result<Function> {
        self.owner.clone()?;
        Function::new(inputs, &leaves(result), updates)
    }

    /// An empty set of updates, beside the placeholders.
    pub fn updates(&self) -> Updates {
        match self.owner {
            Ok(owner) => owner.adopt(unsafe { sys::tn_updates_new(owner.raw()) }),
            Err(ref error) => error.clone().into_object(),
        }
    }

    fn placeholder(&self, index: usize) -> Result<Tensor> {
        let (owner, like) = (self.owner.clone()?, &self.tensors[index]);
        let skipped = usize::from(index >= self.first_sliced);
        let dims: Vec<_> = like.dims()?.into_iter().skip(skipped).collect();
        let dtype = like.dtype()? as i32;
        Ok(owner
            .adopt(unsafe { sys::tn_placeholder(owner.raw(), dtype, dims.as_ptr(), dims.len()) }))
    }
}

/// The first inner scope among the tensors', or else their device.
fn owner_of(name: &str, tensors: &[Tensor]) -> Result<Owner> {
    tensors.iter().try_for_each(|x| x.dims().map(drop))?;
    let inner = Owner::among(tensors.iter().map(Tensor::owner));
    if inner != Owner::OPERANDS {
        return Ok(inner);
    }
    let mut devices = tensors.iter().map(|x| unsafe { sys::tn_device_of(x.raw()) });
    devices.find(|&device| device != 0).map(|device| Owner::new(device, false)).ok_or_else(|| {
        let message = format!("{name}: no argument is on a device; make a number with `full`");
        Error::new(Code::InvalidArgument, message)
    })
}

fn settled(x: Tensor, owner: Owner) -> Tensor {
    let dtype = match (x.is_weak(), x.dtype()) {
        (Ok(true), Ok(DType::F64)) => DType::F32,
        (Ok(true), Ok(dtype)) => dtype,
        _ => return x,
    };
    owner.adopt(unsafe { sys::tn_full(owner.raw(), x.raw(), ptr::null(), 0, dtype as i32) })
}
