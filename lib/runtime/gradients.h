// Differentiation as users ask for it. A variable in `wrt` is given as any read of it, and stands
// for all of its reads.
//
// The gradient by something that no loss has reached is zeros, marked `absent_gradient`. It is
// PyTorch's None: an optimizer leaves that variable and its state alone.
#pragma once

#include "graph/variable.h"
#include "runtime/device.h"

namespace tenon {

// Computes `loss`, and adds its gradient to that of each trainable variable beneath it.
void backward(const Work& work, const Tensor& loss);
// What `backward` has added up since `zero_grad`.
Tensor accumulated_gradient(Variable& variable);
void zero_grad(Device& device, std::span<const Ref<Variable>> variables);

// These only record. The first two give a tensor for each of `wrt`, and `jvp` one for each output.
Tensors gradients(Device& device, const Tensor& loss, TensorSpan wrt);
Tensors vjp(Device& device, TensorSpan outputs, TensorSpan cotangents, TensorSpan wrt);
Tensors jvp(Device& device, TensorSpan outputs, TensorSpan wrt, TensorSpan tangents);
// The first has y's axes and then x's, and the second has x's twice.
Tensor jacobian(Device& device, const Tensor& y, const Tensor& x);
Tensor hessian(Device& device, const Tensor& loss, const Tensor& x);

}  // namespace tenon
