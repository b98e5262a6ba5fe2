// What kAttention and kAttentionGradient compute, as products that hold the whole score matrix.
#pragma once

#include "graph/attention.h"
#include "graph/tensor.h"

namespace tenon::ops {

// With a `dropout_key`, weights are dropped after the softmax, which the primitive cannot do.
Tensors spell_attention(const AttentionInputs<Tensor>& inputs, const Tensor& dropout_key = {},
                        double dropout_probability = 0);
Tensors spell_attention_gradient(const AttentionInputs<Tensor>& inputs);

}  // namespace tenon::ops
