#include "nn/recurrence.h"

#include "graph/sizes.h"
#include "ops/contract.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/index.h"
#include "ops/promotion.h"
#include "ops/shape.h"

namespace tenon::nn {

Recurrence::Recurrence(const Tensor& x, const Tensor& input_weight, const Tensor& hidden_weight,
                       int64_t gates, Choices choices)
    : x_(x), gates_(gates), choices_(choices) {
  ops::require_float(x, "x");
  if (x.rank() != 3) fail(Code::kShapeMismatch, "x is ", x, ", but must be [steps,batch,features]");
  if (hidden_weight.rank() != 2) {
    fail(Code::kShapeMismatch, "hidden_weight is ", hidden_weight, ", but must have rank 2");
  }
  width_ = hidden_weight.shape()[1];
  hidden_weight_ = checked(hidden_weight, "hidden_weight", {dims::mul(gates, width_), width_});
  input_weight_ = checked(input_weight, "input_weight", {dims::mul(gates, width_), x.shape()[2]});
}

Tensor Recurrence::bias(const Tensor& given, const char* name) const {
  return given ? checked(given, name, {dims::mul(gates_, width_)}) : given;
}

Tensor Recurrence::state(const Tensor& given, const char* name) const {
  Shape shape = {x_.shape()[1], width_};
  return given ? checked(given, name, shape) : ops::zeros(shape, dtype());
}

Tensor Recurrence::from_hidden(const Tensor& hidden, const Tensor& bias, int64_t first,
                               int64_t count) const {
  auto rows = [&](const Tensor& all) {
    return ops::window(all, 0, dims::mul(first, width_),
                       dims::mul(count < 0 ? gates_ - first : count, width_));
  };
  return ops::linear(hidden, rows(hidden_weight_), bias ? rows(bias) : bias, choices_);
}

Tensor Recurrence::gate(const Tensor& all, int64_t index) const {
  return ops::narrow(all, 1, dims::mul(index, width_), width_);
}

Tensors Recurrence::run(const Tensors& states, const Tensor& bias, const Tensor& lengths,
                        bool reverse, const ops::Body& step) const {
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

Tensor Recurrence::checked(const Tensor& given, const char* name, const Shape& shape) const {
  ops::require_real(given, name);
  Tensor shaped = require_shape(given, shape);
  if (!shaped) {
    fail(Code::kShapeMismatch, name, " is ", given, ", but must have the shape ", shape,
         " for an x of ", x_);
  }
  return ops::cast(shaped, dtype());
}

// bool[steps, batch, 1]. Looking a length up among the possible ones makes any other an error.
Tensor Recurrence::valid_steps(const Tensor& lengths) const {
  int64_t steps = x_.shape()[0];
  Tensor each = require_shape(ops::as_indices(lengths, "lengths"), Shape{x_.shape()[1]});
  if (!each) fail(Code::kShapeMismatch, "lengths is ", lengths, ", but x is ", x_);
  each = ops::index_select(ops::arange(0, dims::add(steps, 1)), each, 0, IndexLabel::kLengths);
  return ops::lt(ops::iota({steps, 1, 1}, 0), ops::unsqueeze(each, 1));
}

}  // namespace tenon::nn
