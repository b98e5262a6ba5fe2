#include "nn/recurrent.h"

#include "nn/recurrence.h"
#include "ops/activation.h"
#include "ops/elementwise.h"

namespace tenon::nn {
namespace {

Tensor sum_of_biases(const Recurrence& layer, const Tensor& input_bias, const Tensor& hidden_bias) {
  Tensor first = layer.bias(input_bias, "input_bias");
  Tensor second = layer.bias(hidden_bias, "hidden_bias");
  return first && second ? first + second : first ? first : second;
}

}  // namespace

Tensors lstm(const Tensor& x, const Tensor& input_weight, const Tensor& hidden_weight,
             const Tensor& input_bias, const Tensor& hidden_bias, const Tensor& hidden,
             const Tensor& cell, const Tensor& lengths, bool reverse, Choices choices) {
  Recurrence layer(x, input_weight, hidden_weight, 4, choices);
  auto step = [&](TensorSpan own) {
    Tensor gates = layer.from_hidden(own[0]) + own[2];
    auto opening = [&](int64_t index) { return ops::sigmoid(layer.gate(gates, index)); };
    Tensor next_cell = opening(1) * own[1] + opening(0) * ops::tanh(layer.gate(gates, 2));
    return Tensors{opening(3) * ops::tanh(next_cell), next_cell};
  };
  return layer.run({layer.state(hidden, "hidden"), layer.state(cell, "cell")},
                   sum_of_biases(layer, input_bias, hidden_bias), lengths, reverse, step);
}

Tensors gru(const Tensor& x, const Tensor& input_weight, const Tensor& hidden_weight,
            const Tensor& input_bias, const Tensor& hidden_bias, const Tensor& hidden,
            const Tensor& lengths, bool reverse, Choices choices) {
  Recurrence layer(x, input_weight, hidden_weight, 3, choices);
  Tensor own_bias = layer.bias(hidden_bias, "hidden_bias");
  auto step = [&](TensorSpan own) {
    Tensor gates = layer.from_hidden(own[0], own_bias);
    auto opening = [&](int64_t i) {
      return ops::sigmoid(layer.gate(own[1], i) + layer.gate(gates, i));
    };
    Tensor fresh = ops::tanh(layer.gate(own[1], 2) + opening(0) * layer.gate(gates, 2));
    return Tensors{fresh + opening(1) * (own[0] - fresh)};
  };
  return layer.run({layer.state(hidden, "hidden")}, layer.bias(input_bias, "input_bias"), lengths,
                   reverse, step);
}

Tensors rnn(const Tensor& x, const Tensor& input_weight, const Tensor& hidden_weight,
            const Tensor& input_bias, const Tensor& hidden_bias, const Tensor& hidden,
            const Tensor& lengths, bool reverse, Nonlinearity nonlinearity, Choices choices) {
  Recurrence layer(x, input_weight, hidden_weight, 1, choices);
  auto step = [&](TensorSpan own) {
    Tensor sum = layer.from_hidden(own[0]) + own[1];
    return Tensors{nonlinearity == Nonlinearity::kRelu ? ops::relu(sum) : ops::tanh(sum)};
  };
  return layer.run({layer.state(hidden, "hidden")}, sum_of_biases(layer, input_bias, hidden_bias),
                   lengths, reverse, step);
}

}  // namespace tenon::nn
