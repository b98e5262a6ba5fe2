//! What a closure of a custom op sees. Its borrows end with the closure, as the memory does.

use std::any::{type_name, Any};
use std::marker::PhantomData;
use std::mem::size_of;
use std::{ptr, slice};

use crate::custom::State;
use crate::support::*;
use crate::zero_copy::drop_box;

/// One run of a closure of a [`CustomOp`].
#[derive(Debug)]
pub struct Call {
    raw: sys::tn_call,
}

impl Call {
    pub(crate) fn new(raw: sys::tn_call) -> Self {
        Self { raw }
    }

    /// How many inputs the op has.
    pub fn input_count(&self) -> usize {
        unsafe { sys::tn_call_input_count(self.raw) }.max(0) as usize
    }

    /// How many outputs the op has.
    pub fn output_count(&self) -> usize {
        unsafe { sys::tn_call_output_count(self.raw) }.max(0) as usize
    }

    /// An input. To the kernel and to `prepare` it gives only a type and a shape.
    pub fn input(&self, index: usize) -> Tensor {
        Owner::OPERANDS.adopt(unsafe { sys::tn_call_input(0, self.raw, index as i64) })
    }

    /// An output. To all but the reverse rule it gives only a type and a shape.
    pub fn output(&self, index: usize) -> Tensor {
        Owner::OPERANDS.adopt(unsafe { sys::tn_call_output(0, self.raw, index as i64) })
    }

    /// For the reverse rule: the gradient of an output.
    pub fn upstream(&self, index: usize) -> Tensor {
        Owner::OPERANDS.adopt(unsafe { sys::tn_call_upstream(0, self.raw, index as i64) })
    }

    /// For the reverse rule: whether anything will use an input's gradient.
    pub fn needs_gradient(&self, index: usize) -> bool {
        unsafe { sys::tn_call_needs_gradient(self.raw, index as i64) > 0 }
    }

    /// The bytes that the op was applied with.
    pub fn payload(&self) -> &[u8] {
        // SAFETY: the payload lasts until the callback returns, and is null if there is none.
        unsafe {
            let bytes = sys::tn_call_payload_bytes(self.raw);
            let data = sys::tn_call_payload(self.raw);
            if data.is_null() {
                return &[];
            }
            slice::from_raw_parts(data.cast(), bytes as usize)
        }
    }

    /// For the kernel: an input's elements, of which `T` must be the type.
    pub fn data<T: Element>(&self, index: usize) -> Result<&[T]> {
        let data = unsafe { sys::tn_call_input_data(self.raw, index as i64) };
        let memory = Memory::new(&self.input(index), data as *mut sys::c_void)?;
        // SAFETY: inputs last, unchanged, until the callback returns.
        Ok(unsafe { &*memory.elements()? })
    }

    /// For the kernel: what [`CustomOp::prepare`] made.
    pub fn state<S: Any>(&self) -> Result<&S> {
        let state = match unsafe { sys::tn_call_state(self.raw) } {
            0 | u64::MAX => None,
            // SAFETY: `set_state` made it, and the library holds it while the kernel runs.
            state => unsafe { &*(state as *const State) }.downcast_ref(),
        };
        state.ok_or_else(|| {
            Error::new(Code::InvalidArgument, format!("no {} was prepared", type_name::<S>()))
        })
    }

    pub(crate) fn set_state(&self, state: State, bytes: usize) -> Result<()> {
        let state = Box::into_raw(Box::new(state)) as u64;
        status(unsafe {
            sys::tn_call_set_state(self.raw, state, bytes as i64, Some(drop_box::<State>))
        })
    }

    pub(crate) fn set_types(&self, types: &[(DType, Vec<i64>)]) -> Result<()> {
        (0..).zip(types).try_for_each(|(index, (dtype, shape))| {
            let (dtype, rank) = (*dtype as i32, shape.len());
            status(unsafe {
                sys::tn_call_set_output_type(self.raw, index, dtype, shape.as_ptr(), rank)
            })
        })
    }

    pub(crate) fn set_gradients(&self, gradients: &[Option<Tensor>]) -> Result<()> {
        for (index, gradient) in (0..).zip(gradients) {
            if let Some(gradient) = gradient {
                status(unsafe { sys::tn_call_set_gradient(self.raw, index, gradient.raw()) })?;
            }
        }
        Ok(())
    }

    /// The outputs, zeroed because a slice must hold valid values.
    ///
    /// # Safety
    ///
    /// It is called at most once.
    pub(crate) unsafe fn take_outputs(&self) -> Result<Vec<Output<'_>>> {
        let take = |index| {
            let data = sys::tn_call_output_data(self.raw, index as i64);
            let memory = Memory::new(&self.output(index), data)?;
            if memory.bytes > 0 {
                ptr::write_bytes(data.cast::<u8>(), 0, memory.bytes);
            }
            Ok(Output(memory, PhantomData))
        };
        (0..self.output_count()).map(take).collect()
    }
}

/// The memory that a kernel fills. The lifetime keeps it from being swapped into another call.
#[derive(Debug)]
pub struct Output<'call>(Memory, PhantomData<&'call mut &'call ()>);

impl Output<'_> {
    /// The elements, of which `T` must be the type.
    pub fn data<T: Element>(&mut self) -> Result<&mut [T]> {
        // SAFETY: nothing else refers to this memory until the callback returns.
        Ok(unsafe { &mut *self.0.elements()? })
    }
}

#[derive(Debug)]
struct Memory {
    data: *mut sys::c_void,
    bytes: usize,
    dtype: DType,
}

impl Memory {
    fn new(like: &Tensor, data: *mut sys::c_void) -> Result<Self> {
        let (bytes, dtype) = (like.device_bytes()? as usize, like.dtype()?);
        if data.is_null() && bytes > 0 {
            return Err(Error::new(Code::InvalidArgument, "only a kernel is given elements"));
        }
        Ok(Self { data, bytes, dtype })
    }

    fn elements<T: Element>(&self) -> Result<*mut [T]> {
        host::require_type::<T>("data", self.dtype)?;
        let first =
            if self.bytes > 0 { self.data.cast() } else { ptr::NonNull::dangling().as_ptr() };
        Ok(ptr::slice_from_raw_parts_mut(first, self.bytes / size_of::<T>()))
    }
}
