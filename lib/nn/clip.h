// Limiting the size of a set of gradients.
#pragma once

#include "graph/tensor.h"

namespace tenon::nn {

// The norm of all the tensors' elements taken as one vector, as f32 or f64.
Tensor global_norm(TensorSpan tensors, double order);
// The tensors, all scaled by one factor of at most 1, so that their global norm is within the
// limit.
Tensors clip_by_global_norm(TensorSpan tensors, double max_norm, double order);

}  // namespace tenon::nn
