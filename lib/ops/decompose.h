// The definitions of the fused primitives, in other primitives.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// What `fused` computes from `inputs`: a tensor for each output, of that output's type.
using Decomposition = Tensors(const Node& fused, TensorSpan inputs);

Decomposition decompose_softmax, decompose_log_softmax, decompose_layer_norm, decompose_rms_norm,
    decompose_attention, decompose_attention_gradient;

}  // namespace tenon::ops
