// Generated from bindings/api; do not edit.

//! An optimizer updates variables from their gradients, by PyTorch's formulas. Its state exists
//! from its creation. Its `rate` has rank 0; each step computes it afresh from any variables that
//! it comes from. A step leaves alone a variable that has no gradient.

use crate::*;

extern "C" {
    /// Stochastic gradient descent, with optional momentum. Blocking.
    pub fn tn_sgd(
        scope: tn_scope,
        variables: *const tn_tensor,
        count: usize,
        rate: tn_tensor,
        momentum: f64,
        dampening: f64,
        weight_decay: f64,
        nesterov: i32,
    ) -> tn_optimizer;

    /// Adam. The weight decay joins the gradient, unless it is decoupled as in `adamw`. Blocking.
    pub fn tn_adam(
        scope: tn_scope,
        variables: *const tn_tensor,
        count: usize,
        rate: tn_tensor,
        beta1: f64,
        beta2: f64,
        epsilon: f64,
        weight_decay: f64,
        amsgrad: i32,
        decoupled_weight_decay: i32,
    ) -> tn_optimizer;

    /// Adam, with weight decay that shrinks the variables directly. Blocking.
    pub fn tn_adamw(
        scope: tn_scope,
        variables: *const tn_tensor,
        count: usize,
        rate: tn_tensor,
        beta1: f64,
        beta2: f64,
        epsilon: f64,
        weight_decay: f64,
    ) -> tn_optimizer;

    /// RMSprop, which divides the gradient by its recent root mean square. Blocking.
    pub fn tn_rmsprop(
        scope: tn_scope,
        variables: *const tn_tensor,
        count: usize,
        rate: tn_tensor,
        alpha: f64,
        epsilon: f64,
        weight_decay: f64,
        momentum: f64,
        centered: i32,
    ) -> tn_optimizer;

    /// Adds one step to `updates`, or with no `updates` takes it at once. There is a gradient for
    /// each variable; or there are none, and it takes those that `backward` has added up. `updates`
    /// may be 0, for none. Blocking.
    pub fn tn_optimizer_step(
        optimizer: tn_optimizer,
        gradients: *const tn_tensor,
        count: usize,
        updates: tn_updates,
    ) -> tn_error;

    /// `optimizer_step` with the gradients of `loss`. It leaves alone those that `backward` has
    /// added up. A second step from one loss is refused. `updates` may be 0, for none. Blocking.
    pub fn tn_minimize(optimizer: tn_optimizer, loss: tn_tensor, updates: tn_updates) -> tn_error;

    /// An optimizer's own variables: "step", and names such as "0.exp_avg" for its first parameter.
    /// Saved and restored with the parameters, they let training resume exactly. In one store with
    /// them, each parameter's state is restored by the parameter's name.
    pub fn tn_optimizer_state(scope: tn_scope, optimizer: tn_optimizer) -> tn_store;

    /// The `vector_norm` of all the tensors' elements together. Halves give f32.
    pub fn tn_global_norm(
        scope: tn_scope,
        tensors: *const tn_tensor,
        count: usize,
        order: f64,
    ) -> tn_tensor;

    /// The tensors, all scaled by one factor of at most 1 so that their `global_norm` is within
    /// `max_norm`. `clipped` receives `count` handles.
    pub fn tn_clip_by_global_norm(
        scope: tn_scope,
        tensors: *const tn_tensor,
        count: usize,
        max_norm: f64,
        order: f64,
        clipped: *mut tn_tensor,
    ) -> tn_error;
}
