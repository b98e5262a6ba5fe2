// Generated from bindings/api; do not edit.

//! Ops that combine the elements along some axes. An empty list of axes reduces nothing. With
//! `keepdims` the reduced axes stay, with size 1. Halves accumulate in f32.

use crate::support::*;

impl Tensor {
    /// The sum along `axes`. Bool and integers give i64, but u64 stays.
    ///
    /// [`Tensor::sum_with`] overrides `keepdims = false`.
    pub fn sum(&self, axes: &[i64]) -> Tensor {
        self.sum_with(axes, false)
    }

    /// [`Tensor::sum`] without its defaults.
    pub fn sum_with(&self, axes: &[i64], keepdims: bool) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_sum(owner.raw(), self.raw(), axes.as_ptr(), axes.len(), keepdims as i32)
        };
        owner.adopt(raw)
    }

    /// The `sum` of all the elements.
    pub fn sum_all(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_sum_all(owner.raw(), self.raw()) })
    }

    /// The product along `axes`. Bool and integers give i64, but u64 stays.
    ///
    /// [`Tensor::prod_with`] overrides `keepdims = false`.
    pub fn prod(&self, axes: &[i64]) -> Tensor {
        self.prod_with(axes, false)
    }

    /// [`Tensor::prod`] without its defaults.
    pub fn prod_with(&self, axes: &[i64], keepdims: bool) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_prod(owner.raw(), self.raw(), axes.as_ptr(), axes.len(), keepdims as i32)
        };
        owner.adopt(raw)
    }

    /// The `prod` of all the elements.
    pub fn prod_all(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_prod_all(owner.raw(), self.raw()) })
    }

    /// The mean along `axes`. Bool and integers give f32.
    ///
    /// [`Tensor::mean_with`] overrides `keepdims = false`.
    pub fn mean(&self, axes: &[i64]) -> Tensor {
        self.mean_with(axes, false)
    }

    /// [`Tensor::mean`] without its defaults.
    pub fn mean_with(&self, axes: &[i64], keepdims: bool) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_mean(owner.raw(), self.raw(), axes.as_ptr(), axes.len(), keepdims as i32)
        };
        owner.adopt(raw)
    }

    /// The `mean` of all the elements.
    pub fn mean_all(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_mean_all(owner.raw(), self.raw()) })
    }

    /// The largest element along `axes`, or NaN if there is one. Ties share the gradient.
    ///
    /// [`Tensor::amax_with`] overrides `keepdims = false`.
    pub fn amax(&self, axes: &[i64]) -> Tensor {
        self.amax_with(axes, false)
    }

    /// [`Tensor::amax`] without its defaults.
    pub fn amax_with(&self, axes: &[i64], keepdims: bool) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_amax(owner.raw(), self.raw(), axes.as_ptr(), axes.len(), keepdims as i32)
        };
        owner.adopt(raw)
    }

    /// The `amax` of all the elements.
    pub fn amax_all(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_amax_all(owner.raw(), self.raw()) })
    }

    /// The smallest element along `axes`, or NaN if there is one. Ties share the gradient.
    ///
    /// [`Tensor::amin_with`] overrides `keepdims = false`.
    pub fn amin(&self, axes: &[i64]) -> Tensor {
        self.amin_with(axes, false)
    }

    /// [`Tensor::amin`] without its defaults.
    pub fn amin_with(&self, axes: &[i64], keepdims: bool) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_amin(owner.raw(), self.raw(), axes.as_ptr(), axes.len(), keepdims as i32)
        };
        owner.adopt(raw)
    }

    /// The `amin` of all the elements.
    pub fn amin_all(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_amin_all(owner.raw(), self.raw()) })
    }

    /// Whether any element along `axes` is true.
    ///
    /// [`Tensor::any_with`] overrides `keepdims = false`.
    pub fn any(&self, axes: &[i64]) -> Tensor {
        self.any_with(axes, false)
    }

    /// [`Tensor::any`] without its defaults.
    pub fn any_with(&self, axes: &[i64], keepdims: bool) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_any(owner.raw(), self.raw(), axes.as_ptr(), axes.len(), keepdims as i32)
        };
        owner.adopt(raw)
    }

    /// Whether any element at all is true.
    pub fn any_all(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_any_all(owner.raw(), self.raw()) })
    }

    /// Whether every element along `axes` is true.
    ///
    /// [`Tensor::all_with`] overrides `keepdims = false`.
    pub fn all(&self, axes: &[i64]) -> Tensor {
        self.all_with(axes, false)
    }

    /// [`Tensor::all`] without its defaults.
    pub fn all_with(&self, axes: &[i64], keepdims: bool) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_all(owner.raw(), self.raw(), axes.as_ptr(), axes.len(), keepdims as i32)
        };
        owner.adopt(raw)
    }

    /// Whether every element of the tensor is true.
    pub fn all_all(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_all_all(owner.raw(), self.raw()) })
    }

    /// `log(sum(exp(self)))` along `axes`, computed without overflow.
    ///
    /// [`Tensor::logsumexp_with`] overrides `keepdims = false`.
    pub fn logsumexp(&self, axes: &[i64]) -> Tensor {
        self.logsumexp_with(axes, false)
    }

    /// [`Tensor::logsumexp`] without its defaults.
    pub fn logsumexp_with(&self, axes: &[i64], keepdims: bool) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_logsumexp(owner.raw(), self.raw(), axes.as_ptr(), axes.len(), keepdims as i32)
        };
        owner.adopt(raw)
    }

    /// The sum of squared distances from the mean along `axes`, divided by their count less
    /// `correction`.
    ///
    /// [`Tensor::var_with`] overrides `correction = 1.0`, `keepdims = false`.
    pub fn var(&self, axes: &[i64]) -> Tensor {
        self.var_with(axes, 1.0, false)
    }

    /// [`Tensor::var`] without its defaults.
    pub fn var_with(&self, axes: &[i64], correction: f64, keepdims: bool) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_var(
                owner.raw(),
                self.raw(),
                axes.as_ptr(),
                axes.len(),
                correction,
                keepdims as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The square root of `var`.
    ///
    /// [`Tensor::std_with`] overrides `correction = 1.0`, `keepdims = false`.
    pub fn std(&self, axes: &[i64]) -> Tensor {
        self.std_with(axes, 1.0, false)
    }

    /// [`Tensor::std`] without its defaults.
    pub fn std_with(&self, axes: &[i64], correction: f64, keepdims: bool) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_std(
                owner.raw(),
                self.raw(),
                axes.as_ptr(),
                axes.len(),
                correction,
                keepdims as i32,
            )
        };
        owner.adopt(raw)
    }

    /// `sum(abs(self) ^ order) ^ (1 / order)` along `axes`. An infinite order gives an extreme
    /// magnitude, and 0 counts the elements that are not 0.
    ///
    /// [`Tensor::vector_norm_with`] overrides `order = 2.0`, `keepdims = false`.
    pub fn vector_norm(&self, axes: &[i64]) -> Tensor {
        self.vector_norm_with(axes, 2.0, false)
    }

    /// [`Tensor::vector_norm`] without its defaults.
    pub fn vector_norm_with(&self, axes: &[i64], order: f64, keepdims: bool) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_vector_norm(
                owner.raw(),
                self.raw(),
                axes.as_ptr(),
                axes.len(),
                order,
                keepdims as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The i64 index of the first largest element along `axis`, or of the first NaN.
    ///
    /// [`Tensor::argmax_with`] overrides `axis = -1`, `keepdims = false`.
    pub fn argmax(&self) -> Tensor {
        self.argmax_with(-1, false)
    }

    /// [`Tensor::argmax`] without its defaults.
    pub fn argmax_with(&self, axis: i64, keepdims: bool) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_argmax(owner.raw(), self.raw(), axis, keepdims as i32) })
    }

    /// The i64 index of the first smallest element along `axis`, or of the first NaN.
    ///
    /// [`Tensor::argmin_with`] overrides `axis = -1`, `keepdims = false`.
    pub fn argmin(&self) -> Tensor {
        self.argmin_with(-1, false)
    }

    /// [`Tensor::argmin`] without its defaults.
    pub fn argmin_with(&self, axis: i64, keepdims: bool) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_argmin(owner.raw(), self.raw(), axis, keepdims as i32) })
    }
}
