// Generated from bindings/api; do not edit.

//! Measures of how far a prediction is from its target, as PyTorch defines them.

use crate::support::*;

/// How a loss combines its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum LossReduction {
    /// Keeps them all.
    None = sys::TN_REDUCTION_NONE,
    Mean = sys::TN_REDUCTION_MEAN,
    Sum = sys::TN_REDUCTION_SUM,
}

impl Constant for LossReduction {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_REDUCTION_NONE => Some(Self::None),
            sys::TN_REDUCTION_MEAN => Some(Self::Mean),
            sys::TN_REDUCTION_SUM => Some(Self::Sum),
            _ => None,
        }
    }
}

/// What [`Tensor::cross_entropy_with`] takes besides the required arguments. Start from
/// `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct CrossEntropyOptions {
    /// `-100` by default.
    pub ignore_index: i64,
    /// `LossReduction::Mean` by default.
    pub reduction: LossReduction,
    /// `0.0` by default.
    pub label_smoothing: f64,
}

impl CrossEntropyOptions {
    /// Changes `ignore_index`.
    pub fn ignore_index(self, ignore_index: i64) -> Self {
        Self { ignore_index, ..self }
    }

    /// Changes `reduction`.
    pub fn reduction(self, reduction: LossReduction) -> Self {
        Self { reduction, ..self }
    }

    /// Changes `label_smoothing`.
    pub fn label_smoothing(self, label_smoothing: f64) -> Self {
        Self { label_smoothing, ..self }
    }
}

impl Default for CrossEntropyOptions {
    fn default() -> Self {
        Self { ignore_index: -100, reduction: LossReduction::Mean, label_smoothing: 0.0 }
    }
}

/// What [`Tensor::linear_cross_entropy_with`] takes besides the required arguments. Start from
/// `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct LinearCrossEntropyOptions {
    /// `-100` by default.
    pub ignore_index: i64,
    /// `LossReduction::Mean` by default.
    pub reduction: LossReduction,
    /// `0.0` by default.
    pub label_smoothing: f64,
}

impl LinearCrossEntropyOptions {
    /// Changes `ignore_index`.
    pub fn ignore_index(self, ignore_index: i64) -> Self {
        Self { ignore_index, ..self }
    }

    /// Changes `reduction`.
    pub fn reduction(self, reduction: LossReduction) -> Self {
        Self { reduction, ..self }
    }

    /// Changes `label_smoothing`.
    pub fn label_smoothing(self, label_smoothing: f64) -> Self {
        Self { label_smoothing, ..self }
    }
}

impl Default for LinearCrossEntropyOptions {
    fn default() -> Self {
        Self { ignore_index: -100, reduction: LossReduction::Mean, label_smoothing: 0.0 }
    }
}

impl Tensor {
    /// The negative `log_softmax` of `self` at the target's class. Classes lie along axis 1, or
    /// along the only axis, and `weight` has an element for each. An integer target lacks that
    /// axis; positions where it is `ignore_index` count for nothing, and any other class out of
    /// range fails the evaluation. A float target holds probabilities. `label_smoothing` spreads
    /// that share of the target over all classes.
    ///
    /// [`Tensor::cross_entropy_with`] overrides `ignore_index = -100`, `reduction =
    /// LossReduction::Mean`, `label_smoothing = 0.0`.
    pub fn cross_entropy(&self, target: impl Operand, weight: impl OptionalOperand) -> Tensor {
        self.cross_entropy_with(target, weight, CrossEntropyOptions::default())
    }

    /// [`Tensor::cross_entropy`] without its defaults.
    pub fn cross_entropy_with(
        &self,
        target: impl Operand,
        weight: impl OptionalOperand,
        options: CrossEntropyOptions,
    ) -> Tensor {
        let target = target.operand();
        let weight = weight.optional_operand();
        let owner = Owner::among([self.owner(), target.owner(), weight.owner()]);
        let raw = unsafe {
            sys::tn_cross_entropy(
                owner.raw(),
                self.raw(),
                target.raw(),
                weight.raw(),
                options.ignore_index,
                options.reduction as i32,
                options.label_smoothing,
            )
        };
        owner.adopt(raw)
    }

    /// The `cross_entropy` of `linear(self, weight, bias)`, whose last axis has the classes. It and
    /// its gradient hold the logits of only one block of rows at a time. `target` holds a class for
    /// each row.
    ///
    /// [`Tensor::linear_cross_entropy_with`] overrides `ignore_index = -100`, `reduction =
    /// LossReduction::Mean`, `label_smoothing = 0.0`.
    pub fn linear_cross_entropy(
        &self,
        weight: impl Operand,
        bias: impl OptionalOperand,
        target: impl Operand,
        class_weight: impl OptionalOperand,
    ) -> Tensor {
        self.linear_cross_entropy_with(
            weight,
            bias,
            target,
            class_weight,
            LinearCrossEntropyOptions::default(),
        )
    }

    /// [`Tensor::linear_cross_entropy`] without its defaults.
    pub fn linear_cross_entropy_with(
        &self,
        weight: impl Operand,
        bias: impl OptionalOperand,
        target: impl Operand,
        class_weight: impl OptionalOperand,
        options: LinearCrossEntropyOptions,
    ) -> Tensor {
        let weight = weight.operand();
        let bias = bias.optional_operand();
        let target = target.operand();
        let class_weight = class_weight.optional_operand();
        let owner = Owner::among([
            self.owner(),
            weight.owner(),
            bias.owner(),
            target.owner(),
            class_weight.owner(),
        ]);
        let raw = unsafe {
            sys::tn_linear_cross_entropy(
                owner.raw(),
                self.raw(),
                weight.raw(),
                bias.raw(),
                target.raw(),
                class_weight.raw(),
                options.ignore_index,
                options.reduction as i32,
                options.label_smoothing,
            )
        };
        owner.adopt(raw)
    }

    /// `cross_entropy` with integer classes, of an `self` that has been through `log_softmax`.
    ///
    /// [`Tensor::nll_loss_with`] overrides `ignore_index = -100`, `reduction =
    /// LossReduction::Mean`.
    pub fn nll_loss(&self, target: impl Operand, weight: impl OptionalOperand) -> Tensor {
        self.nll_loss_with(target, weight, -100, LossReduction::Mean)
    }

    /// [`Tensor::nll_loss`] without its defaults.
    pub fn nll_loss_with(
        &self,
        target: impl Operand,
        weight: impl OptionalOperand,
        ignore_index: i64,
        reduction: LossReduction,
    ) -> Tensor {
        let target = target.operand();
        let weight = weight.optional_operand();
        let owner = Owner::among([self.owner(), target.owner(), weight.owner()]);
        let raw = unsafe {
            sys::tn_nll_loss(
                owner.raw(),
                self.raw(),
                target.raw(),
                weight.raw(),
                ignore_index,
                reduction as i32,
            )
        };
        owner.adopt(raw)
    }

    /// The squared difference from `target`, which has the shape of `self`.
    ///
    /// [`Tensor::mse_loss_with`] overrides `reduction = LossReduction::Mean`.
    pub fn mse_loss(&self, target: impl Operand) -> Tensor {
        self.mse_loss_with(target, LossReduction::Mean)
    }

    /// [`Tensor::mse_loss`] without its defaults.
    pub fn mse_loss_with(&self, target: impl Operand, reduction: LossReduction) -> Tensor {
        let target = target.operand();
        let owner = Owner::among([self.owner(), target.owner()]);
        let raw =
            unsafe { sys::tn_mse_loss(owner.raw(), self.raw(), target.raw(), reduction as i32) };
        owner.adopt(raw)
    }

    /// The absolute difference from `target`, which has the shape of `self`.
    ///
    /// [`Tensor::l1_loss_with`] overrides `reduction = LossReduction::Mean`.
    pub fn l1_loss(&self, target: impl Operand) -> Tensor {
        self.l1_loss_with(target, LossReduction::Mean)
    }

    /// [`Tensor::l1_loss`] without its defaults.
    pub fn l1_loss_with(&self, target: impl Operand, reduction: LossReduction) -> Tensor {
        let target = target.operand();
        let owner = Owner::among([self.owner(), target.owner()]);
        let raw =
            unsafe { sys::tn_l1_loss(owner.raw(), self.raw(), target.raw(), reduction as i32) };
        owner.adopt(raw)
    }

    /// `huber_loss` with `beta` as its delta, divided by `beta`. At 0 it is `l1_loss`.
    ///
    /// [`Tensor::smooth_l1_loss_with`] overrides `reduction = LossReduction::Mean`, `beta = 1.0`.
    pub fn smooth_l1_loss(&self, target: impl Operand) -> Tensor {
        self.smooth_l1_loss_with(target, LossReduction::Mean, 1.0)
    }

    /// [`Tensor::smooth_l1_loss`] without its defaults.
    pub fn smooth_l1_loss_with(
        &self,
        target: impl Operand,
        reduction: LossReduction,
        beta: f64,
    ) -> Tensor {
        let target = target.operand();
        let owner = Owner::among([self.owner(), target.owner()]);
        let raw = unsafe {
            sys::tn_smooth_l1_loss(owner.raw(), self.raw(), target.raw(), reduction as i32, beta)
        };
        owner.adopt(raw)
    }

    /// Half the squared difference while that is within `delta`, and a straight line beyond.
    ///
    /// [`Tensor::huber_loss_with`] overrides `reduction = LossReduction::Mean`, `delta = 1.0`.
    pub fn huber_loss(&self, target: impl Operand) -> Tensor {
        self.huber_loss_with(target, LossReduction::Mean, 1.0)
    }

    /// [`Tensor::huber_loss`] without its defaults.
    pub fn huber_loss_with(
        &self,
        target: impl Operand,
        reduction: LossReduction,
        delta: f64,
    ) -> Tensor {
        let target = target.operand();
        let owner = Owner::among([self.owner(), target.owner()]);
        let raw = unsafe {
            sys::tn_huber_loss(owner.raw(), self.raw(), target.raw(), reduction as i32, delta)
        };
        owner.adopt(raw)
    }

    /// The cross-entropy of the probabilities in `self` against those in `target`, times any
    /// `weight`. Each logarithm is at least -100.
    ///
    /// [`Tensor::binary_cross_entropy_with`] overrides `reduction = LossReduction::Mean`.
    pub fn binary_cross_entropy(
        &self,
        target: impl Operand,
        weight: impl OptionalOperand,
    ) -> Tensor {
        self.binary_cross_entropy_with(target, weight, LossReduction::Mean)
    }

    /// [`Tensor::binary_cross_entropy`] without its defaults.
    pub fn binary_cross_entropy_with(
        &self,
        target: impl Operand,
        weight: impl OptionalOperand,
        reduction: LossReduction,
    ) -> Tensor {
        let target = target.operand();
        let weight = weight.optional_operand();
        let owner = Owner::among([self.owner(), target.owner(), weight.owner()]);
        let raw = unsafe {
            sys::tn_binary_cross_entropy(
                owner.raw(),
                self.raw(),
                target.raw(),
                weight.raw(),
                reduction as i32,
            )
        };
        owner.adopt(raw)
    }

    /// `binary_cross_entropy` of `sigmoid(self)`, computed without overflow. `positive_weight`
    /// scales the term of the positive class.
    ///
    /// [`Tensor::binary_cross_entropy_with_logits_with`] overrides `reduction =
    /// LossReduction::Mean`.
    pub fn binary_cross_entropy_with_logits(
        &self,
        target: impl Operand,
        weight: impl OptionalOperand,
        positive_weight: impl OptionalOperand,
    ) -> Tensor {
        self.binary_cross_entropy_with_logits_with(
            target,
            weight,
            positive_weight,
            LossReduction::Mean,
        )
    }

    /// [`Tensor::binary_cross_entropy_with_logits`] without its defaults.
    pub fn binary_cross_entropy_with_logits_with(
        &self,
        target: impl Operand,
        weight: impl OptionalOperand,
        positive_weight: impl OptionalOperand,
        reduction: LossReduction,
    ) -> Tensor {
        let target = target.operand();
        let weight = weight.optional_operand();
        let positive_weight = positive_weight.optional_operand();
        let owner =
            Owner::among([self.owner(), target.owner(), weight.owner(), positive_weight.owner()]);
        let raw = unsafe {
            sys::tn_binary_cross_entropy_with_logits(
                owner.raw(),
                self.raw(),
                target.raw(),
                weight.raw(),
                positive_weight.raw(),
                reduction as i32,
            )
        };
        owner.adopt(raw)
    }

    /// `target * (log(target) - self)`, where `self` holds log probabilities. With `log_target`, so
    /// does `target`.
    ///
    /// [`Tensor::kl_div_with`] overrides `reduction = LossReduction::Mean`, `log_target = false`.
    pub fn kl_div(&self, target: impl Operand) -> Tensor {
        self.kl_div_with(target, LossReduction::Mean, false)
    }

    /// [`Tensor::kl_div`] without its defaults.
    pub fn kl_div_with(
        &self,
        target: impl Operand,
        reduction: LossReduction,
        log_target: bool,
    ) -> Tensor {
        let target = target.operand();
        let owner = Owner::among([self.owner(), target.owner()]);
        let raw = unsafe {
            sys::tn_kl_div(
                owner.raw(),
                self.raw(),
                target.raw(),
                reduction as i32,
                log_target as i32,
            )
        };
        owner.adopt(raw)
    }
}
