// Contractions. Operands promote, and halves accumulate in f32.
#pragma once

#include <string_view>

#include "graph/tensor.h"

namespace tenon::ops {

// StableHLO's dot_general. The result has the batch axes, then a's free axes, then b's. Conjugating
// a side only changes signs, so it copies nothing.
Tensor dot_general(const Tensor& a, const Tensor& b, const Axes& a_contracting,
                   const Axes& b_contracting, const Axes& a_batch = {}, const Axes& b_batch = {},
                   bool conjugate_a = false, bool conjugate_b = false, Choices choices = {});

// NumPy's rules: a vector is a row on the left and a column on the right, and leading axes
// broadcast.
Tensor matmul(const Tensor& a, const Tensor& b, Choices choices = {});

// x[..., in] times the transpose of weight[out, in], plus `bias` unless that is none.
Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias, Choices choices = {});

Tensor einsum(TensorSpan operands, std::string_view equation, Choices choices = {});

}  // namespace tenon::ops
