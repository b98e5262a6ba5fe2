#include "nn/recurrent.h"

#include "graph/sizes.h"
#include "ops/activation.h"
#include "ops/contract.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/index.h"
#include "ops/promotion.h"
#include "ops/shape.h"

namespace tenon::nn {
namespace {

// What the three layers share. Halves are widened, and only the results are rounded.
class Recurrence {
 public:
  Recurrence(const Tensor& x, const Tensor& input_weight, const Tensor& hidden_weight,
             int64_t gates, Choices choices)
      : x_(x), gates_(gates), choices_(choices) {
    ops::require_float(x, "x");
    if (x.rank() != 3)
      fail(Code::kShapeMismatch, "x is ", x, ", but must be [steps,batch,features]");
    if (hidden_weight.rank() != 2) {
      fail(Code::kShapeMismatch, "hidden_weight is ", hidden_weight, ", but must have rank 2");
    }
    width_ = hidden_weight.shape()[1];
    hidden_weight_ = checked(hidden_weight, "hidden_weight", {dims::mul(gates, width_), width_});
    input_weight_ = checked(input_weight, "input_weight", {dims::mul(gates, width_), x.shape()[2]});
  }

  Tensor bias(const Tensor& given, const char* name) const {
    return given ? checked(given, name, {dims::mul(gates_, width_)}) : given;
  }
  Tensor state(const Tensor& given, const char* name) const {
    Shape shape = {x_.shape()[1], width_};
    return given ? checked(given, name, shape) : ops::zeros(shape, dtype());
  }
  Tensor from_hidden(const Tensor& hidden, const Tensor& bias = {}) const {
    return ops::linear(hidden, hidden_weight_, bias, choices_);
  }
  Tensor gate(const Tensor& all, int64_t index) const {
    return ops::narrow(all, 1, dims::mul(index, width_), width_);
  }

  // `step` takes the states and then x's share of the gates, and gives the next states. That share
  // is one product for the whole sequence.
  Tensors run(const Tensors& states, const Tensor& bias, const Tensor& lengths, bool reverse,
              const ops::Body& step) const {
    Tensor valid = lengths ? valid_steps(lengths) : Tensor();
    Tensor x = ops::cast(valid ? ops::where(valid, x_, 0) : x_, dtype());
    Tensors sliced = {ops::linear(x, input_weight_, bias, choices_)};
    if (valid) sliced.push_back(valid);
    Tensors last = ops::scan(states, sliced, {x_.shape()[0], reverse}, [&](TensorSpan own) {
      Tensors next = step(own);
      Tensor output = valid ? ops::where(own.back(), next[0], 0) : next[0];
      for (size_t i = 0; valid && i < next.size(); ++i)
        next[i] = ops::where(own.back(), next[i], own[i]);
      next.push_back(output);
      return next;
    });
    Tensors results = {ops::cast(last.back(), x_.dtype())};
    for (size_t i = 0; i < states.size(); ++i) results.push_back(ops::cast(last[i], x_.dtype()));
    return results;
  }

 private:
  DType dtype() const { return compute_type(x_.dtype()); }

  Tensor checked(const Tensor& given, const char* name, const Shape& shape) const {
    ops::require_real(given, name);
    Tensor shaped = require_shape(given, shape);
    if (!shaped) {
      fail(Code::kShapeMismatch, name, " is ", given, ", but must have the shape ", shape,
           " for an x of ", x_);
    }
    return ops::cast(shaped, dtype());
  }

  // bool[steps, batch, 1]. Looking a length up among the possible ones makes any other an error.
  Tensor valid_steps(const Tensor& lengths) const {
    int64_t steps = x_.shape()[0];
    Tensor each = require_shape(ops::as_indices(lengths, "lengths"), Shape{x_.shape()[1]});
    if (!each) fail(Code::kShapeMismatch, "lengths is ", lengths, ", but x is ", x_);
    each = ops::index_select(ops::arange(0, dims::add(steps, 1)), each, 0, IndexLabel::kLengths);
    return ops::lt(ops::iota({steps, 1, 1}, 0), ops::unsqueeze(each, 1));
  }

  Tensor x_;
  int64_t gates_;
  Choices choices_;
  int64_t width_ = 0;
  Tensor input_weight_;
  Tensor hidden_weight_;
};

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
