//! Differentiating closures.

use crate::support::*;

/// Tensors under a watch, which ends even if the closure panics.
struct Watched(Vec<Tensor>);

impl Drop for Watched {
    fn drop(&mut self) {
        for tensor in &self.0 {
            // This fails only for a tensor that carries an error, which its gradient carries too.
            let _ = tensor.unwatch();
        }
    }
}

/// The gradient of a function whose result has one element. It nests: `grad(grad(f))`.
pub fn grad(function: impl Fn(&Tensor) -> Tensor) -> impl Fn(&Tensor) -> Tensor {
    move |x| {
        let watched = Watched(vec![x.watch()]);
        let loss = function(&watched.0[0]);
        let owner = Owner::among([loss.owner(), x.owner()]);
        let (wrt, mut gradient) = (watched.0[0].raw(), 0);
        // On failure the gradient carries the error.
        let _ =
            status(unsafe { sys::tn_gradients(owner.raw(), loss.raw(), &wrt, 1, &mut gradient) });
        owner.adopt(gradient)
    }
}

/// The derivative of each element of a function's result by each of its argument's, with the
/// result's axes and then the argument's.
pub fn jacobian(function: impl Fn(&Tensor) -> Tensor) -> impl Fn(&Tensor) -> Tensor {
    move |x| {
        let watched = Watched(vec![x.watch()]);
        function(&watched.0[0]).jacobian(&watched.0[0])
    }
}

/// The second derivatives of a function whose result has one element.
pub fn hessian(function: impl Fn(&Tensor) -> Tensor) -> impl Fn(&Tensor) -> Tensor {
    move |x| {
        let watched = Watched(vec![x.watch()]);
        function(&watched.0[0]).hessian(&watched.0[0])
    }
}

/// What `function` gives at `inputs`, which has one element, and its gradient by each of them.
pub fn value_and_grad(
    inputs: &[impl AsRef<Tensor>],
    function: impl FnOnce(&[Tensor]) -> Tensor,
) -> Result<(Tensor, Vec<Tensor>)> {
    let watched = Watched(inputs.iter().map(|input| input.as_ref().watch()).collect());
    let value = function(&watched.0);
    let gradients = value.gradients(&watched.0)?;
    Ok((value, gradients))
}
