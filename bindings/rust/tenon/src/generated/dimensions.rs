// Generated from bindings/api; do not edit.

//! A dimension is an integer: a size, or the number of an expression over named symbols. Shapes,
//! slice bounds and pad widths accept both, and a program binds the symbols each time it runs. Such
//! a number is only a name: integer arithmetic on it gives a value that every function refuses.

use crate::support::*;

/// The dimension that stands for `name`. One name is one symbol, on every device.
pub fn symbol(name: &str) -> Result<i64> {
    let name = c_string("name", name)?;
    let mut dim = Default::default();
    status(unsafe { sys::tn_symbol(name.as_ptr(), &mut dim) })?;
    Ok(dim)
}

/// The dimension `a + b`.
pub fn dim_add(a: impl Into<Dim>, b: impl Into<Dim>) -> Result<i64> {
    let a = a.into().raw();
    let b = b.into().raw();
    let mut dim = Default::default();
    status(unsafe { sys::tn_dim_add(a, b, &mut dim) })?;
    Ok(dim)
}

/// The dimension `a - b`.
pub fn dim_sub(a: impl Into<Dim>, b: impl Into<Dim>) -> Result<i64> {
    let a = a.into().raw();
    let b = b.into().raw();
    let mut dim = Default::default();
    status(unsafe { sys::tn_dim_sub(a, b, &mut dim) })?;
    Ok(dim)
}

/// The dimension `a * b`.
pub fn dim_mul(a: impl Into<Dim>, b: impl Into<Dim>) -> Result<i64> {
    let a = a.into().raw();
    let b = b.into().raw();
    let mut dim = Default::default();
    status(unsafe { sys::tn_dim_mul(a, b, &mut dim) })?;
    Ok(dim)
}

/// The dimension `a / b`, rounded down.
pub fn dim_floor_divide(a: impl Into<Dim>, b: impl Into<Dim>) -> Result<i64> {
    let a = a.into().raw();
    let b = b.into().raw();
    let mut dim = Default::default();
    status(unsafe { sys::tn_dim_floor_divide(a, b, &mut dim) })?;
    Ok(dim)
}

/// The smaller of two dimensions.
pub fn dim_min(a: impl Into<Dim>, b: impl Into<Dim>) -> Result<i64> {
    let a = a.into().raw();
    let b = b.into().raw();
    let mut dim = Default::default();
    status(unsafe { sys::tn_dim_min(a, b, &mut dim) })?;
    Ok(dim)
}

/// The larger of two dimensions.
pub fn dim_max(a: impl Into<Dim>, b: impl Into<Dim>) -> Result<i64> {
    let a = a.into().raw();
    let b = b.into().raw();
    let mut dim = Default::default();
    status(unsafe { sys::tn_dim_max(a, b, &mut dim) })?;
    Ok(dim)
}

impl Scope {
    /// A dimension as a weak integer scalar. With no owner it belongs to no device, and works on
    /// any.
    pub fn dim_value(&self, dim: impl Into<Dim>) -> Tensor {
        let dim = dim.into().raw();
        let owner = self.owning();
        owner.adopt(unsafe { sys::tn_dim_value(owner.raw(), dim) })
    }
}

impl Tensor {
    /// The prefix of `self` along `axis` whose length is the scalar `size`, rounded and clamped.
    /// NaN is an error. The size is computed now or, if only a program can know it, first at each
    /// run, and is then symbolic. `pad_to_match` is its adjoint.
    ///
    /// [`Tensor::dynamic_truncate_with`] overrides `axis = 0`.
    pub fn dynamic_truncate(&self, size: impl Operand) -> Tensor {
        self.dynamic_truncate_with(size, 0)
    }

    /// [`Tensor::dynamic_truncate`] without its defaults.
    pub fn dynamic_truncate_with(&self, size: impl Operand, axis: i64) -> Tensor {
        let size = size.operand();
        let owner = Owner::among([self.owner(), size.owner()]);
        owner.adopt(unsafe { sys::tn_dynamic_truncate(owner.raw(), self.raw(), size.raw(), axis) })
    }
}
