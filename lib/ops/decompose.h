// The definitions of the fused primitives, in other primitives.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// What `fused` computes from `inputs`: a tensor for each output, of that output's type.
Tensors decompose(const Node& fused, TensorSpan inputs);

}  // namespace tenon::ops
