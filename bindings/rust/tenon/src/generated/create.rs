// Generated from bindings/api; do not edit.

//! Tensors made from numbers alone. They take no memory until they are evaluated, and their sizes
//! may be symbolic.

use crate::support::*;

impl Scope {
    /// A tensor of zeros.
    ///
    /// [`Scope::zeros_with`] overrides `dtype = DType::F32`.
    pub fn zeros(&self, shape: &(impl Dims + ?Sized)) -> Tensor {
        self.zeros_with(shape, DType::F32)
    }

    /// [`Scope::zeros`] without its defaults.
    pub fn zeros_with(&self, shape: &(impl Dims + ?Sized), dtype: DType) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owning();
        let raw = unsafe { sys::tn_zeros(owner.raw(), shape.as_ptr(), shape.len(), dtype as i32) };
        owner.adopt(raw)
    }

    /// A tensor of ones.
    ///
    /// [`Scope::ones_with`] overrides `dtype = DType::F32`.
    pub fn ones(&self, shape: &(impl Dims + ?Sized)) -> Tensor {
        self.ones_with(shape, DType::F32)
    }

    /// [`Scope::ones`] without its defaults.
    pub fn ones_with(&self, shape: &(impl Dims + ?Sized), dtype: DType) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owning();
        owner.adopt(unsafe { sys::tn_ones(owner.raw(), shape.as_ptr(), shape.len(), dtype as i32) })
    }

    /// `value`, cast to `dtype` and broadcast to `shape`. One of rank 0 must be in an integer
    /// type's range.
    ///
    /// [`Scope::full_with`] overrides `dtype = DType::F32`.
    pub fn full(&self, value: impl Operand, shape: &(impl Dims + ?Sized)) -> Tensor {
        self.full_with(value, shape, DType::F32)
    }

    /// [`Scope::full`] without its defaults.
    pub fn full_with(
        &self,
        value: impl Operand,
        shape: &(impl Dims + ?Sized),
        dtype: DType,
    ) -> Tensor {
        let value = value.operand();
        let shape = shape.raw_dims();
        let owner = self.owning();
        let raw = unsafe {
            sys::tn_full(owner.raw(), value.raw(), shape.as_ptr(), shape.len(), dtype as i32)
        };
        owner.adopt(raw)
    }

    /// The integers `start`, `start + step` and so on, short of `stop`. The bounds may be symbolic.
    ///
    /// [`Scope::arange_with`] overrides `step = 1`, `dtype = DType::I64`.
    pub fn arange(&self, start: impl Into<Dim>, stop: impl Into<Dim>) -> Tensor {
        self.arange_with(start, stop, 1, DType::I64)
    }

    /// [`Scope::arange`] without its defaults.
    pub fn arange_with(
        &self,
        start: impl Into<Dim>,
        stop: impl Into<Dim>,
        step: i64,
        dtype: DType,
    ) -> Tensor {
        let start = start.into().raw();
        let stop = stop.into().raw();
        let owner = self.owning();
        owner.adopt(unsafe { sys::tn_arange(owner.raw(), start, stop, step, dtype as i32) })
    }

    /// The numbers `start`, `start + step` and so on, short of `stop`, computed in f64.
    ///
    /// [`Scope::arange_float_with`] overrides `step = 1.0`, `dtype = DType::F32`.
    pub fn arange_float(&self, start: f64, stop: f64) -> Tensor {
        self.arange_float_with(start, stop, 1.0, DType::F32)
    }

    /// [`Scope::arange_float`] without its defaults.
    pub fn arange_float_with(&self, start: f64, stop: f64, step: f64, dtype: DType) -> Tensor {
        let owner = self.owning();
        owner.adopt(unsafe { sys::tn_arange_float(owner.raw(), start, stop, step, dtype as i32) })
    }

    /// `count` evenly spaced numbers from `start` to `stop`, both included.
    ///
    /// [`Scope::linspace_with`] overrides `dtype = DType::F32`.
    pub fn linspace(&self, start: f64, stop: f64, count: impl Into<Dim>) -> Tensor {
        self.linspace_with(start, stop, count, DType::F32)
    }

    /// [`Scope::linspace`] without its defaults.
    pub fn linspace_with(
        &self,
        start: f64,
        stop: f64,
        count: impl Into<Dim>,
        dtype: DType,
    ) -> Tensor {
        let count = count.into().raw();
        let owner = self.owning();
        owner.adopt(unsafe { sys::tn_linspace(owner.raw(), start, stop, count, dtype as i32) })
    }

    /// A matrix with ones on its diagonal and zeros elsewhere.
    ///
    /// [`Scope::eye_with`] overrides `dtype = DType::F32`.
    pub fn eye(&self, rows: impl Into<Dim>, columns: impl Into<Dim>) -> Tensor {
        self.eye_with(rows, columns, DType::F32)
    }

    /// [`Scope::eye`] without its defaults.
    pub fn eye_with(&self, rows: impl Into<Dim>, columns: impl Into<Dim>, dtype: DType) -> Tensor {
        let rows = rows.into().raw();
        let columns = columns.into().raw();
        let owner = self.owning();
        owner.adopt(unsafe { sys::tn_eye(owner.raw(), rows, columns, dtype as i32) })
    }
}

impl Tensor {
    /// Zeros with the shape and type of `self`.
    pub fn zeros_like(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_zeros_like(owner.raw(), self.raw()) })
    }

    /// Ones with the shape and type of `self`.
    pub fn ones_like(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_ones_like(owner.raw(), self.raw()) })
    }

    /// `value`, with the shape and type of `self`.
    pub fn full_like(&self, value: impl Operand) -> Tensor {
        let value = value.operand();
        let owner = Owner::among([self.owner(), value.owner()]);
        owner.adopt(unsafe { sys::tn_full_like(owner.raw(), self.raw(), value.raw()) })
    }
}
