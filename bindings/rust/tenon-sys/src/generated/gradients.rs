// Generated from bindings/api; do not edit.

//! A variable is a tensor whose value can be replaced. A result keeps the history that
//! differentiation needs if it comes from a trainable variable or a watched tensor.

use crate::*;

extern "C" {
    /// A variable that starts with the value of `initial`. A trainable one has a gradient.
    /// Blocking.
    pub fn tn_variable(scope: tn_scope, initial: tn_tensor, trainable: i32) -> tn_tensor;

    /// Whether a variable has a gradient. It gives 1 or 0, or -1 on failure.
    pub fn tn_is_trainable(variable: tn_tensor) -> i32;

    /// A variable's present value, as any op would read it. Later assignments do not change it.
    pub fn tn_read(scope: tn_scope, variable: tn_tensor) -> tn_tensor;

    /// Computes `value` and stores it. It has the variable's shape and type, or is a weak scalar.
    /// Blocking.
    pub fn tn_assign(variable: tn_tensor, value: tn_tensor) -> tn_error;

    /// Computes `loss`, and adds its gradient to that of each trainable variable beneath it.
    /// Blocking.
    pub fn tn_backward(loss: tn_tensor) -> tn_error;

    /// What `backward` has added up for a trainable variable since `zero_grad`.
    pub fn tn_grad(scope: tn_scope, variable: tn_tensor) -> tn_tensor;

    /// Sets the variables' gradients to zero. Blocking.
    pub fn tn_zero_grad(variables: *const tn_tensor, count: usize) -> tn_error;

    /// The same value under a new watch, so that results keep their history and can be
    /// differentiated by it.
    pub fn tn_watch(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// Ends a watch. Results then keep history only for other watches and for trainable variables.
    pub fn tn_unwatch(watched: tn_tensor) -> tn_error;

    /// The gradient of `loss`, which has one element, by each of `wrt`: watched tensors, trainable
    /// variables or placeholders. It only records, and its results can be differentiated again.
    /// `gradients` receives `count` handles. Blocking.
    pub fn tn_gradients(
        scope: tn_scope,
        loss: tn_tensor,
        wrt: *const tn_tensor,
        count: usize,
        gradients: *mut tn_tensor,
    ) -> tn_error;

    /// Reverse mode: for each of `wrt`, the gradient that it gets when each output has the matching
    /// cotangent. `gradients` receives `wrt_count` handles. Blocking.
    pub fn tn_vjp(
        scope: tn_scope,
        outputs: *const tn_tensor,
        output_count: usize,
        cotangents: *const tn_tensor,
        cotangent_count: usize,
        wrt: *const tn_tensor,
        wrt_count: usize,
        gradients: *mut tn_tensor,
    ) -> tn_error;

    /// Forward mode: how each output changes when each of `wrt` moves along the matching tangent.
    /// `derivatives` receives `output_count` handles. Blocking.
    pub fn tn_jvp(
        scope: tn_scope,
        outputs: *const tn_tensor,
        output_count: usize,
        wrt: *const tn_tensor,
        wrt_count: usize,
        tangents: *const tn_tensor,
        tangent_count: usize,
        derivatives: *mut tn_tensor,
    ) -> tn_error;

    /// The derivative of each element of the real `y` by each of `x`, with y's axes and then x's.
    /// `x` is watched, a trainable variable or a placeholder. Blocking.
    pub fn tn_jacobian(scope: tn_scope, y: tn_tensor, x: tn_tensor) -> tn_tensor;

    /// The second derivatives of a loss by the real `x`: the `jacobian` of its gradient. Blocking.
    pub fn tn_hessian(scope: tn_scope, loss: tn_tensor, x: tn_tensor) -> tn_tensor;

    /// The same value, through which no gradient passes.
    pub fn tn_stop_gradient(scope: tn_scope, x: tn_tensor) -> tn_tensor;

    /// The same value, through which no gradient passes, and which programs treat as a constant.
    pub fn tn_detach(scope: tn_scope, x: tn_tensor) -> tn_tensor;
}
