// Activations.
#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/activation.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/operation.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

Results leaky_relu(const OnnxNode& node) {
  return ops::leaky_relu(node.input(0), node.real("alpha", 0.01));
}

// Before opset 7, a vector of slopes lies along the channels.
Results parametric_relu(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  Tensor slope = node.input(1);
  if (node.opset() < 7 && slope.rank() == 1 && x.rank() > 1) slope = on_axis(slope, 1, x.rank());
  return ops::where(ops::lt(x, 0), x * slope, x);
}

Results elu(const OnnxNode& node) { return ops::elu(node.input(0), node.real("alpha", 1)); }
Results celu(const OnnxNode& node) { return ops::celu(node.input(0), node.real("alpha", 1)); }

Results selu(const OnnxNode& node) {
  return ops::real_function(node.input(0), [&](const Tensor& x) {
    return node.real("gamma", 1.05070098735548) * ops::elu(x, node.real("alpha", 1.67326324235438));
  });
}

Results gelu(const OnnxNode& node) {
  bool is_exact = node.choice("approximate", {"none", "tanh"}) == "none";
  return (is_exact ? ops::gelu : ops::gelu_tanh)(node.input(0));
}

template <Tensor (*Activation)(const Tensor&)>
Results after_bias(const OnnxNode& node) {
  return Activation(node.has(1) ? node.input(0) + node.input(1) : node.input(0));
}

Tensor swish_by(const Tensor& given, double alpha) {
  return ops::real_function(given, [&](const Tensor& x) { return x * ops::sigmoid(alpha * x); });
}

Results swish(const OnnxNode& node) { return swish_by(node.input(0), node.real("alpha", 1)); }
Results quick_gelu(const OnnxNode& node) {
  return swish_by(node.input(0), node.real("alpha", 1.702));
}

// Fewer steps than `clamp` takes for its gradient at the bounds.
Tensor hard_gate(const Tensor& x, double slope, double middle) {
  return ops::minimum(ops::maximum(slope * x + middle, 0), 1);
}

Results hard_swish(const OnnxNode& node) {
  return ops::real_function(node.input(0),
                            [](const Tensor& x) { return x * hard_gate(x, 1.0 / 6, 0.5); });
}

Results hard_sigmoid(const OnnxNode& node) {
  return ops::real_function(node.input(0), [&](const Tensor& x) {
    return hard_gate(x, node.real("alpha", 0.2), node.real("beta", 0.5));
  });
}

Results softplus(const OnnxNode& node) { return ops::logaddexp(node.input(0), 0); }

Results shrink(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  double limit = node.real("lambd", 0.5);
  double bias = node.real("bias", 0);
  Tensor above = ops::where(ops::gt(x, limit), x - bias, 0);
  return ops::cast(ops::where(ops::lt(x, -limit), x + bias, above), x.dtype());
}

Results thresholded_relu(const OnnxNode& node) {
  return ops::where(ops::gt(node.input(0), node.real("alpha", 1)), node.input(0), 0);
}

Tensor hardmax(const Tensor& x, int64_t axis) {
  return ops::cast(ops::eq(ops::iota(x.shape(), axis), ops::argmax(x, axis, ops::kKeepDims)),
                   x.dtype());
}

// Since opset 13 the axis is one axis. Before, it split the shape into rows and columns.
template <Tensor (*Op)(const Tensor&, int64_t)>
Results along_axis(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  if (node.opset() >= 13) return Op(x, node.integer("axis", -1));
  return ops::reshape(Op(ops::flatten(x, node.integer("axis", 1)), -1), x.shape());
}

constexpr Operator kActivations[] = {
    {"Celu", celu},
    {"Elu", elu},
    {"Gelu", gelu},
    {"HardSigmoid", hard_sigmoid},
    {"HardSwish", hard_swish},
    {"Hardmax", along_axis<hardmax>},
    {"LeakyRelu", leaky_relu},
    {"LogSoftmax", along_axis<ops::log_softmax>},
    {"Mish", unary<ops::mish>},
    {"PRelu", parametric_relu},
    {"Relu", unary<ops::relu>},
    {"Selu", selu},
    {"Shrink", shrink},
    {"Sigmoid", unary<ops::sigmoid>},
    {"Softmax", along_axis<ops::softmax>},
    {"Softplus", softplus},
    {"Softsign", unary<ops::softsign>},
    {"Swish", swish},
    {"ThresholdedRelu", thresholded_relu},
    {"com.microsoft.BiasGelu", after_bias<ops::gelu>},
    {"com.microsoft.FastGelu", after_bias<ops::gelu_tanh>},
    {"com.microsoft.Gelu", unary<ops::gelu>},
    {"com.microsoft.QuickGelu", quick_gelu},
};

}  // namespace

Family activations_family() { return kActivations; }

}  // namespace tenon::onnx
