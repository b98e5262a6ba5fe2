// The models of loops.py.

#include <array>

#include "tenon_models.h"

namespace bench {
namespace {

constexpr double kStep = 0.005;

tn_tensor example_of(tn_scope s, tn_tensor batch) {
  Sizes shape(tn_rank(batch));
  tn_release(tn_dims(batch, shape.data(), shape.size()));
  return tn_placeholder(s, tn_dtype_of(batch), shape.data() + 1, shape.size() - 1);
}

}  // namespace

tn_tensor rk4(tn_scope s, const Arguments& in) {
  const auto rate = [&](int64_t index, tn_tensor x) {
    return tn_mul(s, tn_select(s, in.inputs[1], 0, index), x);
  };
  const auto slope = [&](tn_tensor y) {
    const tn_tensor prey = tn_select(s, y, 0, 0);
    const tn_tensor predators = tn_select(s, y, 0, 1);
    const tn_tensor meetings = tn_mul(s, prey, predators);
    const tn_tensor parts[] = {tn_sub(s, rate(0, prey), rate(1, meetings)),
                               tn_sub(s, rate(2, meetings), rate(3, predators))};
    return tn_stack(s, parts, 2, 0);
  };
  const auto plus = [&](tn_tensor x, double factor, tn_tensor y) {
    return tn_add(s, x, tn_mul(s, tn_scalar(s, factor), y));
  };
  const int64_t two = 2;
  const tn_tensor y = tn_placeholder(s, TN_F64, &two, 1);
  const tn_tensor a = slope(y);
  const tn_tensor b = slope(plus(y, kStep / 2, a));
  const tn_tensor c = slope(plus(y, kStep / 2, b));
  const tn_tensor d = slope(plus(y, kStep, c));
  const tn_tensor next = plus(y, kStep / 6, tn_add(s, plus(plus(a, 2, b), 2, c), d));
  tn_tensor last = 0;
  tn_release(tn_scan(s, tn_function_new(s, &y, 1, &next, 1, 0), in.inputs.data(), 1, 1, in.sizes[0],
                     0, &last, 1));
  return tn_sum_all(s, last);
}

tn_tensor lstm(tn_scope s, const Arguments& in) {
  const Tensors& x = in.inputs;
  tn_tensor output = 0;
  tn_tensor hidden = 0;
  tn_tensor cell = 0;
  tn_release(tn_lstm(s, x[0], x[1], x[2], x[3], x[4], 0, 0, 0, 0, &output, &hidden, &cell));
  return tn_sum_all(s, tn_square(s, output));
}

tn_tensor per_example(tn_scope s, const Arguments& in) {
  Tensors w = in.weights;
  for (tn_tensor& weight : w) weight = tn_watch(s, weight);
  const std::array example = {example_of(s, in.inputs[0]), example_of(s, in.inputs[1])};
  const tn_tensor hidden = tn_tanh(s, tn_linear(s, example[0], w[0], w[1]));
  const tn_tensor loss = tn_cross_entropy(s, tn_linear(s, hidden, w[2], w[3]), example[1], 0, -100,
                                          TN_REDUCTION_MEAN, 0);
  Tensors gradients(w.size());
  tn_release(tn_gradients(s, loss, w.data(), w.size(), gradients.data()));
  const tn_function function = tn_function_new(s, example.data(), 2, gradients.data(), w.size(), 0);
  tn_release(tn_vmap(s, function, in.inputs.data(), 2, gradients.data(), w.size()));
  in.further_outputs.assign(gradients.begin() + 1, gradients.end());
  return gradients[0];
}

}  // namespace bench
