// Recurrent layers.
#include <functional>

#include "nn/recurrence.h"
#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "onnx/proto.h"
#include "ops/activation.h"
#include "ops/assemble.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

using Activation = std::function<Tensor(const Tensor&)>;

// Those that take an alpha or a beta use up the next of the node's.
class ActivationList {
 public:
  explicit ActivationList(const OnnxNode& node) : node_(node) {}

  Activation next(std::string name, bool clips = true) {
    if (node_.has("activations") && taken_ < node_.attribute("activations").texts.size()) {
      name = node_.attribute("activations").texts[taken_];
    }
    ++taken_;
    for (char& letter : name)
      letter = static_cast<char>(letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter);
    if (!clips || !node_.has("clip")) return by_name(name);
    return [own = by_name(name), limit = node_.real("clip")](const Tensor& x) {
      return own(ops::clamp(x, -limit, limit));
    };
  }

 private:
  double take(const char* list, size_t& taken, double fallback) const {
    bool is_given = node_.has(list) && taken < node_.attribute(list).reals.size();
    return is_given ? node_.attribute(list).reals[taken++] : fallback;
  }

  Activation by_name(const std::string& name) {
    if (name == "sigmoid") return ops::sigmoid;
    if (name == "tanh") return ops::tanh;
    if (name == "relu") return ops::relu;
    if (name == "softsign") return ops::softsign;
    if (name == "softplus") return [](const Tensor& x) { return ops::logaddexp(x, 0); };
    double a = take("activation_alpha", alphas_,
                    name == "leakyrelu"     ? 0.01
                    : name == "hardsigmoid" ? 0.2
                                            : 1);
    if (name == "leakyrelu") return [a](const Tensor& x) { return ops::leaky_relu(x, a); };
    if (name == "elu") return [a](const Tensor& x) { return ops::elu(x, a); };
    if (name == "thresholdedrelu")
      return [a](const Tensor& x) { return ops::where(ops::gt(x, a), x, 0); };
    double b = take("activation_beta", betas_,
                    name == "hardsigmoid"  ? 0.5
                    : name == "scaledtanh" ? 1
                                           : 0);
    if (name == "affine") return [a, b](const Tensor& x) { return a * x + b; };
    if (name == "scaledtanh") return [a, b](const Tensor& x) { return a * ops::tanh(b * x); };
    if (name == "hardsigmoid")
      return [a, b](const Tensor& x) { return ops::clamp(a * x + b, 0, 1); };
    fail(Code::kUnsupported, "it has the activation ", in_quotes(name));
  }

  const OnnxNode& node_;
  size_t taken_ = 0;
  size_t alphas_ = 0;
  size_t betas_ = 0;
};

// One direction of a node. With `layout` 1, its sequences and states have the batch first.
class Direction : public nn::Recurrence {
 public:
  Direction(const OnnxNode& node, int64_t index, bool reverse, int64_t gates)
      : Recurrence(node.flag("layout") ? ops::transpose(node.input(0, 3), 0, 1) : node.input(0),
                   ops::select(node.input(1), 0, index), ops::select(node.input(2), 0, index),
                   gates, node.choices()),
        node_(node),
        index_(index),
        reverse_(reverse) {}

  // Part `part` of the `count` that an input has for this direction. None if it is absent.
  Tensor share(size_t input, int64_t count, int64_t part) const {
    if (!node_.has(input)) return {};
    return ops::select(
        ops::unflatten(ops::select(node_.input(input, 2), 0, index_), 0, {count, -1}), 0, part);
  }
  Tensor input_bias() const { return bias(share(3, 2, 0), "B"); }
  Tensor hidden_bias() const { return bias(share(3, 2, 1), "B"); }
  Tensor both_biases() const { return node_.has(3) ? input_bias() + hidden_bias() : Tensor(); }
  Tensor initial(size_t input, const char* name) const {
    return state(node_.has(input)
                     ? ops::select(node_.input(input, 3), int{node_.flag("layout")}, index_)
                     : Tensor(),
                 name);
  }
  Tensors over_time(const Tensors& states, const Tensor& bias, const ops::Body& step) const {
    return run(states, bias, node_.optional(4), reverse_, step);
  }

 private:
  const OnnxNode& node_;
  int64_t index_;
  bool reverse_;
};

Tensors rnn_direction(const OnnxNode& /*node*/, const Direction& layer,
                      ActivationList& activations) {
  Activation f = activations.next("tanh");
  return layer.over_time({layer.initial(5, "initial_h")}, layer.both_biases(), [&](TensorSpan own) {
    return Tensors{f(layer.from_hidden(own[0]) + own[1])};
  });
}

// The gates are update, reset and candidate.
Tensors gru_direction(const OnnxNode& node, const Direction& layer, ActivationList& activations) {
  Activation f = activations.next("sigmoid");
  Activation g = activations.next("tanh");
  Tensor bias = layer.hidden_bias();
  bool resets_last = node.flag("linear_before_reset");
  return layer.over_time({layer.initial(5, "initial_h")}, layer.input_bias(), [&](TensorSpan own) {
    Tensor gates = layer.from_hidden(own[0], bias, 0, resets_last ? 3 : 2);
    auto opening = [&](int64_t i) { return f(layer.gate(own[1], i) + layer.gate(gates, i)); };
    Tensor recalled = resets_last ? opening(1) * layer.gate(gates, 2)
                                  : layer.from_hidden(opening(1) * own[0], bias, 2);
    Tensor fresh = g(layer.gate(own[1], 2) + recalled);
    return Tensors{fresh + opening(0) * (own[0] - fresh)};
  });
}

// The gates are input, output, forget and candidate. The first three may peep at the cell.
Tensors lstm_direction(const OnnxNode& node, const Direction& layer, ActivationList& activations) {
  Activation f = activations.next("sigmoid");
  Activation g = activations.next("tanh");
  Activation h = activations.next("tanh", /*clips=*/false);  // As in ONNX Runtime.
  Tensors states = {layer.initial(5, "initial_h"), layer.initial(6, "initial_c")};
  return layer.over_time(states, layer.both_biases(), [&](TensorSpan own) {
    Tensor gates = layer.from_hidden(own[0]) + own[2];
    auto opening = [&](int64_t i, const Tensor& cell) {
      return f(node.has(7) ? layer.gate(gates, i) + layer.share(7, 3, i) * cell
                           : layer.gate(gates, i));
    };
    Tensor input = opening(0, own[1]);
    Tensor kept = node.flag("input_forget") ? 1 - input : opening(2, own[1]);
    Tensor cell = kept * own[1] + input * g(layer.gate(gates, 3));
    return Tensors{opening(1, cell) * h(cell), cell};
  });
}

template <Tensors (*Run)(const OnnxNode&, const Direction&, ActivationList&), int kGates>
Results recurrent(const OnnxNode& node) {
  std::string_view direction = node.choice("direction", {"forward", "reverse", "bidirectional"});
  ActivationList activations(node);
  std::vector<Tensors> runs = {
      Run(node, Direction(node, 0, direction == "reverse", kGates), activations)};
  if (direction == "bidirectional")
    runs.push_back(Run(node, Direction(node, 1, true, kGates), activations));
  Tensors results;
  for (size_t i = 0; i < runs[0].size(); ++i) {
    Tensors parts;
    for (const Tensors& run : runs) parts.push_back(run[i]);
    Tensor joined = ops::stack(parts, -3);
    results.push_back(node.flag("layout") ? ops::move_axis(joined, -2, 0) : joined);
  }
  return results;
}

constexpr Operator kRecurrent[] = {
    {"GRU", recurrent<gru_direction, 3>},
    {"LSTM", recurrent<lstm_direction, 4>},
    {"RNN", recurrent<rnn_direction, 1>},
};

}  // namespace

Family recurrent_family() { return kRecurrent; }

}  // namespace tenon::onnx
