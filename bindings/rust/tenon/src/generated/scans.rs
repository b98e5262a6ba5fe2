// Generated from bindings/api; do not edit.

//! Running totals and orderings along one axis. Scans of bool and integers give i64, but u64 stays.
//! Sorts are stable, and NaN is the largest value.

use crate::support::*;

impl Tensor {
    /// The running sum along `axis`.
    pub fn cumsum(&self, axis: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_cumsum(owner.raw(), self.raw(), axis) })
    }

    /// The running product along `axis`.
    pub fn cumprod(&self, axis: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_cumprod(owner.raw(), self.raw(), axis) })
    }

    /// `y[i] = factors[i] * y[i - 1] + self[i]` along `axis`, from `y[0] = self[0]`. The operands
    /// broadcast.
    pub fn linear_recurrence(&self, factors: impl Operand, axis: i64) -> Tensor {
        let factors = factors.operand();
        let owner = Owner::among([self.owner(), factors.owner()]);
        let raw =
            unsafe { sys::tn_linear_recurrence(owner.raw(), self.raw(), factors.raw(), axis) };
        owner.adopt(raw)
    }

    /// The elements along `axis`, in order.
    ///
    /// [`Tensor::sort_with`] overrides `axis = -1`, `descending = false`.
    pub fn sort(&self) -> Tensor {
        self.sort_with(-1, false)
    }

    /// [`Tensor::sort`] without its defaults.
    pub fn sort_with(&self, axis: i64, descending: bool) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_sort(owner.raw(), self.raw(), axis, descending as i32) })
    }

    /// The i64 indices that would sort `self` along `axis`.
    ///
    /// [`Tensor::argsort_with`] overrides `axis = -1`, `descending = false`.
    pub fn argsort(&self) -> Tensor {
        self.argsort_with(-1, false)
    }

    /// [`Tensor::argsort`] without its defaults.
    pub fn argsort_with(&self, axis: i64, descending: bool) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_argsort(owner.raw(), self.raw(), axis, descending as i32) })
    }

    /// The `k` largest or smallest elements along `axis`, in order, and their i64 indices.
    ///
    /// [`Tensor::top_k_with`] overrides `axis = -1`, `largest = true`.
    pub fn top_k(&self, k: impl Into<Dim>) -> Result<(Tensor, Tensor)> {
        self.top_k_with(k, -1, true)
    }

    /// [`Tensor::top_k`] without its defaults.
    pub fn top_k_with(
        &self,
        k: impl Into<Dim>,
        axis: i64,
        largest: bool,
    ) -> Result<(Tensor, Tensor)> {
        let k = k.into().raw();
        let owner = self.owner();
        let mut values = owner.adopt::<Handle>(0);
        let mut indices = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_top_k(
                owner.raw(),
                self.raw(),
                k,
                axis,
                largest as i32,
                values.as_mut_ptr(),
                indices.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok((values.into_object(), indices.into_object()))
    }

    /// For each of `values`, the i64 index at which it would be inserted into the ascending last
    /// axis of `self`: before its equals, or with `right` after them. A vector serves values of any
    /// shape. Otherwise the two differ only in their last axis.
    ///
    /// [`Tensor::searchsorted_with`] overrides `right = false`.
    pub fn searchsorted(&self, values: impl Operand) -> Tensor {
        self.searchsorted_with(values, false)
    }

    /// [`Tensor::searchsorted`] without its defaults.
    pub fn searchsorted_with(&self, values: impl Operand, right: bool) -> Tensor {
        let values = values.operand();
        let owner = Owner::among([self.owner(), values.owner()]);
        let raw =
            unsafe { sys::tn_searchsorted(owner.raw(), self.raw(), values.raw(), right as i32) };
        owner.adopt(raw)
    }
}
