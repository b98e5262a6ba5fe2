// Generated from bindings/api; do not edit.

//! Running totals and orderings along one axis. Sums and products of bool and integers give i64,
//! but u64 stays. Sorts are stable, and NaN is the largest value.

use crate::support::*;

/// What a quantile is when it falls between two elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum QuantileMethod {
    Linear = sys::TN_QUANTILE_METHOD_LINEAR,
    Lower = sys::TN_QUANTILE_METHOD_LOWER,
    Higher = sys::TN_QUANTILE_METHOD_HIGHER,
    /// A tie goes to the even place.
    Nearest = sys::TN_QUANTILE_METHOD_NEAREST,
    Midpoint = sys::TN_QUANTILE_METHOD_MIDPOINT,
}

impl Constant for QuantileMethod {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_QUANTILE_METHOD_LINEAR => Some(Self::Linear),
            sys::TN_QUANTILE_METHOD_LOWER => Some(Self::Lower),
            sys::TN_QUANTILE_METHOD_HIGHER => Some(Self::Higher),
            sys::TN_QUANTILE_METHOD_NEAREST => Some(Self::Nearest),
            sys::TN_QUANTILE_METHOD_MIDPOINT => Some(Self::Midpoint),
            _ => None,
        }
    }
}

/// What [`Tensor::quantile_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct QuantileOptions {
    /// `-1` by default.
    pub axis: i64,
    /// `false` by default.
    pub keepdims: bool,
    /// `QuantileMethod::Linear` by default.
    pub method: QuantileMethod,
}

impl QuantileOptions {
    /// Changes `axis`.
    pub fn axis(self, axis: i64) -> Self {
        Self { axis, ..self }
    }

    /// Changes `keepdims`.
    pub fn keepdims(self, keepdims: bool) -> Self {
        Self { keepdims, ..self }
    }

    /// Changes `method`.
    pub fn method(self, method: QuantileMethod) -> Self {
        Self { method, ..self }
    }
}

impl Default for QuantileOptions {
    fn default() -> Self {
        Self { axis: -1, keepdims: false, method: QuantileMethod::Linear }
    }
}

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

    /// The running maximum along `axis`, and the i64 index at which it last stood. NaN wins.
    pub fn cummax(&self, axis: i64) -> Result<(Tensor, Tensor)> {
        let owner = self.owner();
        let mut values = owner.adopt::<Handle>(0);
        let mut indices = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_cummax(owner.raw(), self.raw(), axis, values.as_mut_ptr(), indices.as_mut_ptr())
        };
        status(raw)?;
        Ok((values.into_object(), indices.into_object()))
    }

    /// The same for the running minimum. NaN wins here too.
    pub fn cummin(&self, axis: i64) -> Result<(Tensor, Tensor)> {
        let owner = self.owner();
        let mut values = owner.adopt::<Handle>(0);
        let mut indices = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_cummin(owner.raw(), self.raw(), axis, values.as_mut_ptr(), indices.as_mut_ptr())
        };
        status(raw)?;
        Ok((values.into_object(), indices.into_object()))
    }

    /// `log(cumsum(exp(self)))` along `axis`, computed without overflow. Bool and integers give
    /// f32.
    pub fn logcumsumexp(&self, axis: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_logcumsumexp(owner.raw(), self.raw(), axis) })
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

    /// The middle element along `axis`, or the lower of two, and its i64 index. A line that holds
    /// NaN gives its first.
    ///
    /// [`Tensor::median_with`] overrides `axis = -1`, `keepdims = false`.
    pub fn median(&self) -> Result<(Tensor, Tensor)> {
        self.median_with(-1, false)
    }

    /// [`Tensor::median`] without its defaults.
    pub fn median_with(&self, axis: i64, keepdims: bool) -> Result<(Tensor, Tensor)> {
        let owner = self.owner();
        let mut values = owner.adopt::<Handle>(0);
        let mut indices = owner.adopt::<Handle>(0);
        let raw = unsafe {
            sys::tn_median(
                owner.raw(),
                self.raw(),
                axis,
                keepdims as i32,
                values.as_mut_ptr(),
                indices.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok((values.into_object(), indices.into_object()))
    }

    /// The value that lies each `fraction` of the way through the sorted elements along `axis`. The
    /// result has the axes of `fraction`, and then those of `self` that remain. A line that holds
    /// NaN gives NaN, and bool and integers give f32.
    ///
    /// [`Tensor::quantile_with`] overrides `axis = -1`, `keepdims = false`, `method =
    /// QuantileMethod::Linear`.
    pub fn quantile(&self, fraction: impl Operand) -> Tensor {
        self.quantile_with(fraction, QuantileOptions::default())
    }

    /// [`Tensor::quantile`] without its defaults.
    pub fn quantile_with(&self, fraction: impl Operand, options: QuantileOptions) -> Tensor {
        let fraction = fraction.operand();
        let owner = Owner::among([self.owner(), fraction.owner()]);
        let raw = unsafe {
            sys::tn_quantile(
                owner.raw(),
                self.raw(),
                fraction.raw(),
                options.axis,
                options.keepdims as i32,
                options.method as i32,
            )
        };
        owner.adopt(raw)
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
