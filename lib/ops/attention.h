// Scaled dot-product attention on [batch..., heads, length, size].
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// `mask`, `valid_length` and `dropout_key` may be none, and a `scale` of 0 stands for
// 1 / sqrt(size). In causal mode the last query sees the last valid key.
Tensor attention(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& mask,
                 const Tensor& valid_length, const Tensor& dropout_key, bool causal, double scale,
                 double dropout_probability, Choices choices = {});

}  // namespace tenon::ops
