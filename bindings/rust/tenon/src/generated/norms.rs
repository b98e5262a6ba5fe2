// Generated from bindings/api; do not edit.

//! Each normalises `x` over `axes`, or over those from `first_axis` to the last. `weight` and
//! `bias` have the shape of those axes. The result has x's type, or f32 for bool and integers.

use crate::support::*;

impl Tensor {
    /// `(self - mean) / sqrt(variance + epsilon) * weight + bias`, with the uncorrected variance.
    ///
    /// [`Tensor::layer_norm_with`] overrides `first_axis = -1`, `epsilon = 1e-5`.
    pub fn layer_norm(&self, weight: impl OptionalOperand, bias: impl OptionalOperand) -> Tensor {
        self.layer_norm_with(weight, bias, -1, 1e-5)
    }

    /// [`Tensor::layer_norm`] without its defaults.
    pub fn layer_norm_with(
        &self,
        weight: impl OptionalOperand,
        bias: impl OptionalOperand,
        first_axis: i64,
        epsilon: f64,
    ) -> Tensor {
        let weight = weight.optional_operand();
        let bias = bias.optional_operand();
        let owner = Owner::among([self.owner(), weight.owner(), bias.owner()]);
        let raw = unsafe {
            sys::tn_layer_norm(
                owner.raw(),
                self.raw(),
                weight.raw(),
                bias.raw(),
                first_axis,
                epsilon,
            )
        };
        owner.adopt(raw)
    }

    /// `self / sqrt(mean(square(self)) + epsilon) * weight`. The default `epsilon` is that of f32,
    /// 2^-23.
    ///
    /// [`Tensor::rms_norm_with`] overrides `first_axis = -1`, `epsilon = 1.1920928955078125e-7`.
    pub fn rms_norm(&self, weight: impl OptionalOperand) -> Tensor {
        self.rms_norm_with(weight, -1, 1.1920928955078125e-7)
    }

    /// [`Tensor::rms_norm`] without its defaults.
    pub fn rms_norm_with(
        &self,
        weight: impl OptionalOperand,
        first_axis: i64,
        epsilon: f64,
    ) -> Tensor {
        let weight = weight.optional_operand();
        let owner = Owner::among([self.owner(), weight.owner()]);
        let raw =
            unsafe { sys::tn_rms_norm(owner.raw(), self.raw(), weight.raw(), first_axis, epsilon) };
        owner.adopt(raw)
    }

    /// `self` divided by its `vector_norm` along `axes`, or by `epsilon` where that is larger.
    ///
    /// [`Tensor::normalize_with`] overrides `order = 2.0`, `epsilon = 1e-12`.
    pub fn normalize(&self, axes: &[i64]) -> Tensor {
        self.normalize_with(axes, 2.0, 1e-12)
    }

    /// [`Tensor::normalize`] without its defaults.
    pub fn normalize_with(&self, axes: &[i64], order: f64, epsilon: f64) -> Tensor {
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_normalize(owner.raw(), self.raw(), axes.as_ptr(), axes.len(), order, epsilon)
        };
        owner.adopt(raw)
    }
}
