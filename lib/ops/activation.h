// Activation functions, with PyTorch's gradients at their corners.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

Tensor relu(const Tensor& x);
Tensor relu6(const Tensor& x);
Tensor leaky_relu(const Tensor& x, double negative_slope);
Tensor elu(const Tensor& x, double alpha);
Tensor selu(const Tensor& x);
Tensor celu(const Tensor& x, double alpha);
Tensor gelu(const Tensor& x);
Tensor gelu_tanh(const Tensor& x);
Tensor sigmoid(const Tensor& x);
Tensor log_sigmoid(const Tensor& x);
Tensor silu(const Tensor& x);
Tensor mish(const Tensor& x);
Tensor softplus(const Tensor& x, double beta, double threshold);
Tensor softsign(const Tensor& x);
Tensor hardtanh(const Tensor& x, double min, double max);
Tensor hardsigmoid(const Tensor& x);
Tensor hardswish(const Tensor& x);

// Fused primitives, whose nodes are f32 or f64.
Tensor softmax(const Tensor& x, int64_t axis);
Tensor log_softmax(const Tensor& x, int64_t axis);

}  // namespace tenon::ops
