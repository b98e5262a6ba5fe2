// Generated from bindings/api; do not edit.

//! Parts of networks. The norms take `x[batch, channels, ...]`, and a `weight` and a `bias` with an
//! entry for each channel.

use crate::support::*;

impl Tensor {
    /// Normalises each channel with the statistics given, as in inference.
    ///
    /// [`Tensor::batch_norm_with`] overrides `epsilon = 1e-5`.
    pub fn batch_norm(
        &self,
        mean: impl Operand,
        variance: impl Operand,
        weight: impl OptionalOperand,
        bias: impl OptionalOperand,
    ) -> Tensor {
        self.batch_norm_with(mean, variance, weight, bias, 1e-5)
    }

    /// [`Tensor::batch_norm`] without its defaults.
    pub fn batch_norm_with(
        &self,
        mean: impl Operand,
        variance: impl Operand,
        weight: impl OptionalOperand,
        bias: impl OptionalOperand,
        epsilon: f64,
    ) -> Tensor {
        let mean = mean.operand();
        let variance = variance.operand();
        let weight = weight.optional_operand();
        let bias = bias.optional_operand();
        let owner = Owner::among([
            self.owner(),
            mean.owner(),
            variance.owner(),
            weight.owner(),
            bias.owner(),
        ]);
        let raw = unsafe {
            sys::tn_batch_norm(
                owner.raw(),
                self.raw(),
                mean.raw(),
                variance.raw(),
                weight.raw(),
                bias.raw(),
                epsilon,
            )
        };
        owner.adopt(raw)
    }

    /// Normalises each channel with the batch's own mean and variance. Each running statistic that
    /// is given moves towards the batch's by the fraction `momentum`, when `updates` is applied;
    /// the running variance is unbiased. An empty batch moves neither.
    ///
    /// [`Tensor::batch_norm_train_with`] overrides `momentum = 0.1`, `epsilon = 1e-5`.
    pub fn batch_norm_train(
        &self,
        running_mean: Option<&Variable>,
        running_variance: Option<&Variable>,
        weight: impl OptionalOperand,
        bias: impl OptionalOperand,
        updates: Option<&Updates>,
    ) -> Tensor {
        self.batch_norm_train_with(running_mean, running_variance, weight, bias, updates, 0.1, 1e-5)
    }

    /// [`Tensor::batch_norm_train`] without its defaults.
    pub fn batch_norm_train_with(
        &self,
        running_mean: Option<&Variable>,
        running_variance: Option<&Variable>,
        weight: impl OptionalOperand,
        bias: impl OptionalOperand,
        updates: Option<&Updates>,
        momentum: f64,
        epsilon: f64,
    ) -> Tensor {
        let weight = weight.optional_operand();
        let bias = bias.optional_operand();
        let owner = Owner::among([
            self.owner(),
            running_mean.owner(),
            running_variance.owner(),
            weight.owner(),
            bias.owner(),
            updates.owner(),
        ]);
        let raw = unsafe {
            sys::tn_batch_norm_train(
                owner.raw(),
                self.raw(),
                running_mean.raw(),
                running_variance.raw(),
                weight.raw(),
                bias.raw(),
                updates.raw(),
                momentum,
                epsilon,
            )
        };
        owner.adopt(raw)
    }

    /// Normalises each of `groups` groups of channels, in each item of the batch.
    ///
    /// [`Tensor::group_norm_with`] overrides `epsilon = 1e-5`.
    pub fn group_norm(
        &self,
        weight: impl OptionalOperand,
        bias: impl OptionalOperand,
        groups: i64,
    ) -> Tensor {
        self.group_norm_with(weight, bias, groups, 1e-5)
    }

    /// [`Tensor::group_norm`] without its defaults.
    pub fn group_norm_with(
        &self,
        weight: impl OptionalOperand,
        bias: impl OptionalOperand,
        groups: i64,
        epsilon: f64,
    ) -> Tensor {
        let weight = weight.optional_operand();
        let bias = bias.optional_operand();
        let owner = Owner::among([self.owner(), weight.owner(), bias.owner()]);
        let raw = unsafe {
            sys::tn_group_norm(owner.raw(), self.raw(), weight.raw(), bias.raw(), groups, epsilon)
        };
        owner.adopt(raw)
    }

    /// Zeroes each element with `probability`, and scales the rest to keep the mean. Elements along
    /// `shared_axes` are dropped together. In a program, take the key from `random_next`.
    ///
    /// [`Tensor::dropout_with`] overrides `probability = 0.5`, `shared_axes = &[]`.
    pub fn dropout(&self, key: impl Operand) -> Tensor {
        self.dropout_with(key, 0.5, &[])
    }

    /// [`Tensor::dropout`] without its defaults.
    pub fn dropout_with(&self, key: impl Operand, probability: f64, shared_axes: &[i64]) -> Tensor {
        let key = key.operand();
        let owner = Owner::among([self.owner(), key.owner()]);
        let raw = unsafe {
            sys::tn_dropout(
                owner.raw(),
                self.raw(),
                key.raw(),
                probability,
                shared_axes.as_ptr(),
                shared_axes.len(),
            )
        };
        owner.adopt(raw)
    }

    /// The angles for `rotary_embedding`, along a new last axis of `size / 2`: entry `i` is the
    /// position times `base` to the power `-2 * i / size`.
    ///
    /// [`Tensor::rotary_angles_with`] overrides `base = 10000.0`, `dtype = DType::F32`.
    pub fn rotary_angles(&self, size: i64) -> Tensor {
        self.rotary_angles_with(size, 10000.0, DType::F32)
    }

    /// [`Tensor::rotary_angles`] without its defaults.
    pub fn rotary_angles_with(&self, size: i64, base: f64, dtype: DType) -> Tensor {
        let owner = self.owner();
        let raw =
            unsafe { sys::tn_rotary_angles(owner.raw(), self.raw(), size, base, dtype as i32) };
        owner.adopt(raw)
    }

    /// Turns pairs of elements of the last axis of `self` by `angles`, which broadcast to `self`
    /// with that axis halved. A pair is adjacent if `interleaved`, and otherwise half the axis
    /// apart.
    ///
    /// [`Tensor::rotary_embedding_with`] overrides `interleaved = false`.
    pub fn rotary_embedding(&self, angles: impl Operand) -> Tensor {
        self.rotary_embedding_with(angles, false)
    }

    /// [`Tensor::rotary_embedding`] without its defaults.
    pub fn rotary_embedding_with(&self, angles: impl Operand, interleaved: bool) -> Tensor {
        let angles = angles.operand();
        let owner = Owner::among([self.owner(), angles.owner()]);
        let raw = unsafe {
            sys::tn_rotary_embedding(owner.raw(), self.raw(), angles.raw(), interleaved as i32)
        };
        owner.adopt(raw)
    }
}
