// Generated from bindings/api; do not edit.

//! Ops whose results have a size that depends on the data. As with `dynamic_truncate`, that size is
//! computed now or, if only a program can know it, at each run, and is then symbolic.

use crate::support::*;

impl Tensor {
    /// The indices of the elements that are not 0, in row-major order, as `i64[count, rank]`. NaN
    /// is not 0.
    pub fn nonzero(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_nonzero(owner.raw(), self.raw()) })
    }

    /// A vector of the elements of `self` where the bool `mask` is true, in row-major order. The
    /// two broadcast.
    pub fn masked_select(&self, mask: impl Operand) -> Tensor {
        let mask = mask.operand();
        let owner = Owner::among([self.owner(), mask.owner()]);
        owner.adopt(unsafe { sys::tn_masked_select(owner.raw(), self.raw(), mask.raw()) })
    }

    /// The distinct elements of `self` or, if `axes` holds an axis, its distinct slices along that
    /// one. They ascend, or without `sorted` come in order of first appearance. `inverse` has each
    /// element's or slice's index among `values`, and `counts` says how often each occurs. Both are
    /// i64. Each NaN is distinct. A value's gradient goes to its first appearance.
    ///
    /// [`Tensor::unique_with`] overrides `axes = &[]`, `sorted = true`.
    pub fn unique(&self) -> Result<(Tensor, Tensor, Tensor)> {
        self.unique_with(&[], true)
    }

    /// [`Tensor::unique`] without its defaults.
    pub fn unique_with(&self, axes: &[i64], sorted: bool) -> Result<(Tensor, Tensor, Tensor)> {
        let owner = self.owner();
        let mut values = owner.adopt::<Handle>(0);
        let mut inverse = owner.adopt::<Handle>(0);
        let mut counts = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_unique(
                owner.raw(),
                self.raw(),
                axes.as_ptr(),
                axes.len(),
                sorted as i32,
                values.as_mut_ptr(),
                inverse.as_mut_ptr(),
                counts.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok((values.into_object(), inverse.into_object(), counts.into_object()))
    }
}
