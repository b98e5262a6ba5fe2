// Recurrent layers, with PyTorch's formulas and weights. Each is one layer in one direction, over
// x[steps, batch, features]. The states, the biases and `lengths` may be none.
#pragma once

#include "graph/tensor.h"
#include "ops/enums.h"

namespace tenon::nn {

// Each gives the hidden state at every step, and then the last of each state.
Tensors lstm(const Tensor& x, const Tensor& input_weight, const Tensor& hidden_weight,
             const Tensor& input_bias, const Tensor& hidden_bias, const Tensor& hidden,
             const Tensor& cell, const Tensor& lengths, bool reverse, Choices choices);
Tensors gru(const Tensor& x, const Tensor& input_weight, const Tensor& hidden_weight,
            const Tensor& input_bias, const Tensor& hidden_bias, const Tensor& hidden,
            const Tensor& lengths, bool reverse, Choices choices);
Tensors rnn(const Tensor& x, const Tensor& input_weight, const Tensor& hidden_weight,
            const Tensor& input_bias, const Tensor& hidden_bias, const Tensor& hidden,
            const Tensor& lengths, bool reverse, Nonlinearity nonlinearity, Choices choices);

}  // namespace tenon::nn
