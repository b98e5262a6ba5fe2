// Layer and RMS norms along the last axis, with any weight and bias.
#include <cmath>

#include "onnx/patterns/patterns.h"
#include "onnx/recorder.h"
#include "ops/norm.h"

namespace tenon::onnx {
namespace {

struct SpelledNorm {
  ValueId x = kAbsent;
  bool centers = false;
  double epsilon = 0;
  Ints axes = {};  // Of each mean.
  ValueId weight = kAbsent;
  ValueId bias = kAbsent;
};

// The operand of a mean that keeps its one axis, which is added to `axes`.
ValueId averaged(const Matcher& graph, ValueId id, Ints& axes) {
  const GraphNode* mean = graph.node(id, "ReduceMean");
  if (mean == nullptr || graph.integers(*mean, "keepdims") == Ints{0}) return kAbsent;
  Ints own = graph.integers(*mean, "axes", 1);
  if (own.size() != 1) return kAbsent;
  axes.push_back(own[0]);
  return graph.input(id, "ReduceMean");
}

ValueId squared(const Matcher& graph, ValueId id) {
  if (graph.number(graph.input(id, "Pow", 1)) == 2) return graph.input(id, "Pow");
  auto [a, b] = graph.either_way(id, "Mul")[0];
  return a == b ? a : kAbsent;
}

// The numerator and the denominator.
Matcher::Pair quotient(const Matcher& graph, ValueId id) {
  for (auto [own, other] : graph.either_way(id, "Mul")) {
    if (graph.node(other, "Reciprocal") != nullptr) return {own, graph.input(other, "Reciprocal")};
    if (graph.number(graph.input(other, "Div")) == 1) return {own, graph.input(other, "Div", 1)};
  }
  return graph.either_way(id, "Div")[0];
}

// The variance may be that of a second subtraction of the same mean.
SpelledNorm bare_norm(const Matcher& graph, ValueId id) {
  auto [numerator, deviation] = quotient(graph, id);
  for (auto [variance, epsilon] : graph.either_way(graph.input(deviation, "Sqrt"), "Add")) {
    SpelledNorm norm;
    ValueId spread = squared(graph, averaged(graph, variance, norm.axes));
    if (spread == kAbsent) continue;
    norm.epsilon = graph.number(epsilon);
    if (!std::isfinite(norm.epsilon) || norm.epsilon < 0) continue;
    Matcher::Pair difference = graph.either_way(numerator, "Sub")[0];
    Ints axes = norm.axes;
    norm.centers = difference.first != kAbsent &&
                   difference == graph.either_way(spread, "Sub")[0] &&
                   averaged(graph, difference.second, axes) == difference.first;
    if (norm.centers) norm.axes = axes;
    norm.x = norm.centers ? difference.first : spread == numerator ? numerator : kAbsent;
    return norm;
  }
  return {};
}

SpelledNorm weighted_norm(const Matcher& graph, ValueId id) {
  for (auto [own, weight] : graph.either_way(id, "Mul")) {
    SpelledNorm norm = bare_norm(graph, graph.before_cast(own));
    norm.weight = weight;
    if (norm.x != kAbsent) return norm;
  }
  return bare_norm(graph, id);
}

SpelledNorm whole_norm(const Matcher& graph, ValueId id) {
  for (auto [own, bias] : graph.either_way(id, "Add")) {
    SpelledNorm norm = weighted_norm(graph, own);
    norm.bias = bias;
    if (norm.x != kAbsent && norm.centers) return norm;
  }
  return weighted_norm(graph, id);
}

Tensor record_norm(const SpelledNorm& norm, const Recorder& recorder) {
  Tensor x = recorder.tensor(norm.x);
  Tensor weight = recorder.tensor(norm.weight);
  Tensor bias = recorder.tensor(norm.bias);
  auto is_last = [&](int64_t axis) { return axis == -1 || axis + 1 == std::ssize(x.shape()); };
  auto is_row = [&](const Tensor& own) {
    return !own || own.type() == Type{x.dtype(), {x.shape().back()}};
  };
  if (!is_float(x.dtype()) || x.rank() == 0 || !std::ranges::all_of(norm.axes, is_last) ||
      !is_row(weight) || !is_row(bias))
    return {};
  return norm.centers ? ops::layer_norm(x, weight, bias, -1, norm.epsilon)
                      : ops::rms_norm(x, weight, -1, norm.epsilon);
}

}  // namespace

Match match_norm(const Matcher& graph, ValueId result) {
  SpelledNorm norm = whole_norm(graph, result);
  if (norm.x == kAbsent) return {};
  return {[norm](Recorder& recorder) { return record_norm(norm, recorder); },
          {norm.x, norm.weight, norm.bias}};
}

}  // namespace tenon::onnx
