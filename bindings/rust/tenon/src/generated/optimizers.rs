// Generated from bindings/api; do not edit.

//! An optimizer updates variables from their gradients, by PyTorch's formulas. Its state exists
//! from its creation. Its `rate` has rank 0; each step computes it afresh from any variables that
//! it comes from. A step leaves alone a variable that has no gradient.

use crate::support::*;

/// What [`Optimizer::sgd_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct SgdOptions {
    /// `0.0` by default.
    pub momentum: f64,
    /// `0.0` by default.
    pub dampening: f64,
    /// `0.0` by default.
    pub weight_decay: f64,
    /// `false` by default.
    pub nesterov: bool,
}

impl SgdOptions {
    /// Changes `momentum`.
    pub fn momentum(self, momentum: f64) -> Self {
        Self { momentum, ..self }
    }

    /// Changes `dampening`.
    pub fn dampening(self, dampening: f64) -> Self {
        Self { dampening, ..self }
    }

    /// Changes `weight_decay`.
    pub fn weight_decay(self, weight_decay: f64) -> Self {
        Self { weight_decay, ..self }
    }

    /// Changes `nesterov`.
    pub fn nesterov(self, nesterov: bool) -> Self {
        Self { nesterov, ..self }
    }
}

impl Default for SgdOptions {
    fn default() -> Self {
        Self { momentum: 0.0, dampening: 0.0, weight_decay: 0.0, nesterov: false }
    }
}

/// What [`Optimizer::adam_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct AdamOptions {
    /// `0.9` by default.
    pub beta1: f64,
    /// `0.999` by default.
    pub beta2: f64,
    /// `1e-8` by default.
    pub epsilon: f64,
    /// `0.0` by default.
    pub weight_decay: f64,
    /// `false` by default.
    pub amsgrad: bool,
    /// `false` by default.
    pub decoupled_weight_decay: bool,
}

impl AdamOptions {
    /// Changes `beta1`.
    pub fn beta1(self, beta1: f64) -> Self {
        Self { beta1, ..self }
    }

    /// Changes `beta2`.
    pub fn beta2(self, beta2: f64) -> Self {
        Self { beta2, ..self }
    }

    /// Changes `epsilon`.
    pub fn epsilon(self, epsilon: f64) -> Self {
        Self { epsilon, ..self }
    }

    /// Changes `weight_decay`.
    pub fn weight_decay(self, weight_decay: f64) -> Self {
        Self { weight_decay, ..self }
    }

    /// Changes `amsgrad`.
    pub fn amsgrad(self, amsgrad: bool) -> Self {
        Self { amsgrad, ..self }
    }

    /// Changes `decoupled_weight_decay`.
    pub fn decoupled_weight_decay(self, decoupled_weight_decay: bool) -> Self {
        Self { decoupled_weight_decay, ..self }
    }
}

impl Default for AdamOptions {
    fn default() -> Self {
        Self {
            beta1: 0.9,
            beta2: 0.999,
            epsilon: 1e-8,
            weight_decay: 0.0,
            amsgrad: false,
            decoupled_weight_decay: false,
        }
    }
}

/// What [`Optimizer::adamw_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct AdamwOptions {
    /// `0.9` by default.
    pub beta1: f64,
    /// `0.999` by default.
    pub beta2: f64,
    /// `1e-8` by default.
    pub epsilon: f64,
    /// `0.01` by default.
    pub weight_decay: f64,
}

impl AdamwOptions {
    /// Changes `beta1`.
    pub fn beta1(self, beta1: f64) -> Self {
        Self { beta1, ..self }
    }

    /// Changes `beta2`.
    pub fn beta2(self, beta2: f64) -> Self {
        Self { beta2, ..self }
    }

    /// Changes `epsilon`.
    pub fn epsilon(self, epsilon: f64) -> Self {
        Self { epsilon, ..self }
    }

    /// Changes `weight_decay`.
    pub fn weight_decay(self, weight_decay: f64) -> Self {
        Self { weight_decay, ..self }
    }
}

impl Default for AdamwOptions {
    fn default() -> Self {
        Self { beta1: 0.9, beta2: 0.999, epsilon: 1e-8, weight_decay: 0.01 }
    }
}

/// What [`Optimizer::rmsprop_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct RmspropOptions {
    /// `0.99` by default.
    pub alpha: f64,
    /// `1e-8` by default.
    pub epsilon: f64,
    /// `0.0` by default.
    pub weight_decay: f64,
    /// `0.0` by default.
    pub momentum: f64,
    /// `false` by default.
    pub centered: bool,
}

impl RmspropOptions {
    /// Changes `alpha`.
    pub fn alpha(self, alpha: f64) -> Self {
        Self { alpha, ..self }
    }

    /// Changes `epsilon`.
    pub fn epsilon(self, epsilon: f64) -> Self {
        Self { epsilon, ..self }
    }

    /// Changes `weight_decay`.
    pub fn weight_decay(self, weight_decay: f64) -> Self {
        Self { weight_decay, ..self }
    }

    /// Changes `momentum`.
    pub fn momentum(self, momentum: f64) -> Self {
        Self { momentum, ..self }
    }

    /// Changes `centered`.
    pub fn centered(self, centered: bool) -> Self {
        Self { centered, ..self }
    }
}

impl Default for RmspropOptions {
    fn default() -> Self {
        Self { alpha: 0.99, epsilon: 1e-8, weight_decay: 0.0, momentum: 0.0, centered: false }
    }
}

/// The `vector_norm` of all the tensors' elements together. Halves give f32.
///
/// [`global_norm_with`] overrides `order = 2.0`.
pub fn global_norm(tensors: &[impl AsRef<Tensor>]) -> Tensor {
    global_norm_with(tensors, 2.0)
}

/// [`global_norm`] without its defaults.
pub fn global_norm_with(tensors: &[impl AsRef<Tensor>], order: f64) -> Tensor {
    let tensors = List::tensors(tensors);
    let owner = tensors.owner();
    owner.adopt(unsafe { sys::tn_global_norm(owner.raw(), tensors.as_ptr(), tensors.len(), order) })
}

/// The tensors, all scaled by one factor of at most 1 so that their `global_norm` is within
/// `max_norm`.
///
/// [`clip_by_global_norm_with`] overrides `order = 2.0`.
pub fn clip_by_global_norm(tensors: &[impl AsRef<Tensor>], max_norm: f64) -> Result<Vec<Tensor>> {
    clip_by_global_norm_with(tensors, max_norm, 2.0)
}

/// [`clip_by_global_norm`] without its defaults.
pub fn clip_by_global_norm_with(
    tensors: &[impl AsRef<Tensor>],
    max_norm: f64,
    order: f64,
) -> Result<Vec<Tensor>> {
    let tensors = List::tensors(tensors);
    let owner = tensors.owner();
    let mut clipped = Outputs::new(owner, tensors.len())?;
    let raw = unsafe {
        sys::tn_clip_by_global_norm(
            owner.raw(),
            tensors.as_ptr(),
            tensors.len(),
            max_norm,
            order,
            clipped.as_mut_ptr(),
        )
    };
    status(raw)?;
    Ok(clipped.into_tensors())
}

impl Optimizer {
    /// Stochastic gradient descent, with optional momentum.
    ///
    /// [`Optimizer::sgd_with`] overrides `momentum = 0.0`, `dampening = 0.0`, `weight_decay = 0.0`,
    /// `nesterov = false`.
    pub fn sgd(variables: &[impl AsRef<Variable>], rate: impl Operand) -> Result<Optimizer> {
        Self::sgd_with(variables, rate, SgdOptions::default())
    }

    /// [`Optimizer::sgd`] without its defaults.
    pub fn sgd_with(
        variables: &[impl AsRef<Variable>],
        rate: impl Operand,
        options: SgdOptions,
    ) -> Result<Optimizer> {
        let variables = List::variables(variables);
        let rate = rate.operand();
        let owner = Owner::among([variables.owner(), rate.owner()]);
        let raw = unsafe {
            sys::tn_sgd(
                owner.raw(),
                variables.as_ptr(),
                variables.len(),
                rate.raw(),
                options.momentum,
                options.dampening,
                options.weight_decay,
                options.nesterov as i32,
            )
        };
        owner.try_adopt(raw)
    }

    /// Adam. The weight decay joins the gradient, unless it is decoupled as in `adamw`.
    ///
    /// [`Optimizer::adam_with`] overrides `beta1 = 0.9`, `beta2 = 0.999`, `epsilon = 1e-8`,
    /// `weight_decay = 0.0`, `amsgrad = false`, `decoupled_weight_decay = false`.
    pub fn adam(variables: &[impl AsRef<Variable>], rate: impl Operand) -> Result<Optimizer> {
        Self::adam_with(variables, rate, AdamOptions::default())
    }

    /// [`Optimizer::adam`] without its defaults.
    pub fn adam_with(
        variables: &[impl AsRef<Variable>],
        rate: impl Operand,
        options: AdamOptions,
    ) -> Result<Optimizer> {
        let variables = List::variables(variables);
        let rate = rate.operand();
        let owner = Owner::among([variables.owner(), rate.owner()]);
        let raw = unsafe {
            sys::tn_adam(
                owner.raw(),
                variables.as_ptr(),
                variables.len(),
                rate.raw(),
                options.beta1,
                options.beta2,
                options.epsilon,
                options.weight_decay,
                options.amsgrad as i32,
                options.decoupled_weight_decay as i32,
            )
        };
        owner.try_adopt(raw)
    }

    /// Adam, with weight decay that shrinks the variables directly.
    ///
    /// [`Optimizer::adamw_with`] overrides `beta1 = 0.9`, `beta2 = 0.999`, `epsilon = 1e-8`,
    /// `weight_decay = 0.01`.
    pub fn adamw(variables: &[impl AsRef<Variable>], rate: impl Operand) -> Result<Optimizer> {
        Self::adamw_with(variables, rate, AdamwOptions::default())
    }

    /// [`Optimizer::adamw`] without its defaults.
    pub fn adamw_with(
        variables: &[impl AsRef<Variable>],
        rate: impl Operand,
        options: AdamwOptions,
    ) -> Result<Optimizer> {
        let variables = List::variables(variables);
        let rate = rate.operand();
        let owner = Owner::among([variables.owner(), rate.owner()]);
        let raw = unsafe {
            sys::tn_adamw(
                owner.raw(),
                variables.as_ptr(),
                variables.len(),
                rate.raw(),
                options.beta1,
                options.beta2,
                options.epsilon,
                options.weight_decay,
            )
        };
        owner.try_adopt(raw)
    }

    /// RMSprop, which divides the gradient by its recent root mean square.
    ///
    /// [`Optimizer::rmsprop_with`] overrides `alpha = 0.99`, `epsilon = 1e-8`, `weight_decay =
    /// 0.0`, `momentum = 0.0`, `centered = false`.
    pub fn rmsprop(variables: &[impl AsRef<Variable>], rate: impl Operand) -> Result<Optimizer> {
        Self::rmsprop_with(variables, rate, RmspropOptions::default())
    }

    /// [`Optimizer::rmsprop`] without its defaults.
    pub fn rmsprop_with(
        variables: &[impl AsRef<Variable>],
        rate: impl Operand,
        options: RmspropOptions,
    ) -> Result<Optimizer> {
        let variables = List::variables(variables);
        let rate = rate.operand();
        let owner = Owner::among([variables.owner(), rate.owner()]);
        let raw = unsafe {
            sys::tn_rmsprop(
                owner.raw(),
                variables.as_ptr(),
                variables.len(),
                rate.raw(),
                options.alpha,
                options.epsilon,
                options.weight_decay,
                options.momentum,
                options.centered as i32,
            )
        };
        owner.try_adopt(raw)
    }

    /// Adds one step to `updates`, or with no `updates` takes it at once. There is a gradient for
    /// each variable; or there are none, and it takes those that `backward` has added up.
    ///
    /// [`Optimizer::step_with`] overrides `gradients = NO_TENSORS`.
    pub fn step(&self, updates: Option<&Updates>) -> Result<()> {
        self.step_with(NO_TENSORS, updates)
    }

    /// [`Optimizer::step`] without its defaults.
    pub fn step_with(
        &self,
        gradients: &[impl AsRef<Tensor>],
        updates: Option<&Updates>,
    ) -> Result<()> {
        let gradients = List::tensors(gradients);
        let raw = unsafe {
            sys::tn_optimizer_step(self.raw(), gradients.as_ptr(), gradients.len(), updates.raw())
        };
        status(raw)
    }

    /// `optimizer_step` with the gradients of `loss`. It leaves alone those that `backward` has
    /// added up. A second step from one loss is refused.
    pub fn minimize(&self, loss: impl Operand, updates: Option<&Updates>) -> Result<()> {
        let loss = loss.operand();
        status(unsafe { sys::tn_minimize(self.raw(), loss.raw(), updates.raw()) })
    }

    /// An optimizer's own variables: "step", and names such as "0.exp_avg" for its first parameter.
    /// Saved and restored with the parameters, they let training resume exactly. In one store with
    /// them, each parameter's state is restored by the parameter's name.
    pub fn state(&self) -> Result<Store> {
        let owner = self.owner();
        owner.try_adopt(unsafe { sys::tn_optimizer_state(owner.raw(), self.raw()) })
    }
}
