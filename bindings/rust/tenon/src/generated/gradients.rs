// Generated from bindings/api; do not edit.

//! A variable is a tensor whose value can be replaced. A result keeps the history that
//! differentiation needs if it comes from a trainable variable or a watched tensor.

use crate::support::*;

/// Sets the variables' gradients to zero.
pub fn zero_grad(variables: &[impl AsRef<Variable>]) -> Result<()> {
    let variables = List::variables(variables);
    status(unsafe { sys::tn_zero_grad(variables.as_ptr(), variables.len()) })
}

/// Reverse mode: for each of `wrt`, the gradient that it gets when each output has the matching
/// cotangent.
pub fn vjp(
    outputs: &[impl AsRef<Tensor>],
    cotangents: &[impl AsRef<Tensor>],
    wrt: &[impl AsRef<Tensor>],
) -> Result<Vec<Tensor>> {
    let outputs = List::tensors(outputs);
    let cotangents = List::tensors(cotangents);
    let wrt = List::tensors(wrt);
    let owner = Owner::among([outputs.owner(), cotangents.owner(), wrt.owner()]);
    let mut gradients = Outputs::new(owner, wrt.len())?;
    let raw = unsafe {
        sys::tn_vjp(
            owner.raw(),
            outputs.as_ptr(),
            outputs.len(),
            cotangents.as_ptr(),
            cotangents.len(),
            wrt.as_ptr(),
            wrt.len(),
            gradients.as_mut_ptr(),
        )
    };
    status(raw)?;
    Ok(gradients.into_tensors())
}

/// Forward mode: how each output changes when each of `wrt` moves along the matching tangent.
pub fn jvp(
    outputs: &[impl AsRef<Tensor>],
    wrt: &[impl AsRef<Tensor>],
    tangents: &[impl AsRef<Tensor>],
) -> Result<Vec<Tensor>> {
    let outputs = List::tensors(outputs);
    let wrt = List::tensors(wrt);
    let tangents = List::tensors(tangents);
    let owner = Owner::among([outputs.owner(), wrt.owner(), tangents.owner()]);
    let mut derivatives = Outputs::new(owner, outputs.len())?;
    let raw = unsafe {
        sys::tn_jvp(
            owner.raw(),
            outputs.as_ptr(),
            outputs.len(),
            wrt.as_ptr(),
            wrt.len(),
            tangents.as_ptr(),
            tangents.len(),
            derivatives.as_mut_ptr(),
        )
    };
    status(raw)?;
    Ok(derivatives.into_tensors())
}

impl Variable {
    /// A variable that starts with the value of `initial`. A trainable one has a gradient.
    ///
    /// [`Variable::new_with`] overrides `trainable = true`.
    pub fn new(initial: impl Operand) -> Result<Variable> {
        Self::new_with(initial, true)
    }

    /// [`Variable::new`] without its defaults.
    pub fn new_with(initial: impl Operand, trainable: bool) -> Result<Variable> {
        let initial = initial.operand();
        let owner = initial.owner();
        owner.try_adopt(unsafe { sys::tn_variable(owner.raw(), initial.raw(), trainable as i32) })
    }

    /// Whether a variable has a gradient.
    pub fn is_trainable(&self) -> Result<bool> {
        let query = Query::new("is_trainable", self.raw());
        query.flag(unsafe { sys::tn_is_trainable(self.raw()) })
    }

    /// A variable's present value, as any op would read it. Later assignments do not change it.
    pub fn read(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_read(owner.raw(), self.raw()) })
    }

    /// Computes `value` and stores it. It has the variable's shape and type, or is a weak scalar.
    pub fn assign(&self, value: impl Operand) -> Result<()> {
        let value = value.operand();
        status(unsafe { sys::tn_assign(self.raw(), value.raw()) })
    }

    /// What `backward` has added up for a trainable variable since `zero_grad`.
    pub fn grad(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_grad(owner.raw(), self.raw()) })
    }
}

impl Tensor {
    /// Computes `self`, and adds its gradient to that of each trainable variable beneath it.
    pub fn backward(&self) -> Result<()> {
        status(unsafe { sys::tn_backward(self.raw()) })
    }

    /// The same value under a new watch, so that results keep their history and can be
    /// differentiated by it.
    pub fn watch(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_watch(owner.raw(), self.raw()) })
    }

    /// Ends a watch. Results then keep history only for other watches and for trainable variables.
    pub fn unwatch(&self) -> Result<()> {
        status(unsafe { sys::tn_unwatch(self.raw()) })
    }

    /// The gradient of `self`, which has one element, by each of `wrt`: watched tensors, trainable
    /// variables or placeholders. It only records, and its results can be differentiated again.
    pub fn gradients(&self, wrt: &[impl AsRef<Tensor>]) -> Result<Vec<Tensor>> {
        let wrt = List::tensors(wrt);
        let owner = Owner::among([self.owner(), wrt.owner()]);
        let mut gradients = Outputs::new(owner, wrt.len())?;
        let raw = unsafe {
            sys::tn_gradients(
                owner.raw(),
                self.raw(),
                wrt.as_ptr(),
                wrt.len(),
                gradients.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok(gradients.into_tensors())
    }

    /// The derivative of each element of the real `self` by each of `x`, with y's axes and then
    /// x's. `x` is watched, a trainable variable or a placeholder.
    pub fn jacobian(&self, x: impl Operand) -> Tensor {
        let x = x.operand();
        let owner = Owner::among([self.owner(), x.owner()]);
        owner.adopt(unsafe { sys::tn_jacobian(owner.raw(), self.raw(), x.raw()) })
    }

    /// The second derivatives of a loss by the real `x`: the `jacobian` of its gradient.
    pub fn hessian(&self, x: impl Operand) -> Tensor {
        let x = x.operand();
        let owner = Owner::among([self.owner(), x.owner()]);
        owner.adopt(unsafe { sys::tn_hessian(owner.raw(), self.raw(), x.raw()) })
    }

    /// The same value, through which no gradient passes.
    pub fn stop_gradient(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_stop_gradient(owner.raw(), self.raw()) })
    }

    /// The same value, through which no gradient passes, and which programs treat as a constant.
    pub fn detach(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_detach(owner.raw(), self.raw()) })
    }
}
