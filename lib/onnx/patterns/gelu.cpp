// GELU: the product of a half, x and 1 plus a function of x, in any order.
#include <numbers>

#include "onnx/patterns/patterns.h"
#include "onnx/recorder.h"
#include "ops/activation.h"

namespace tenon::onnx {
namespace {

bool is_cube(const Matcher& graph, ValueId id, ValueId x) {
  if (graph.input(id, "Pow") == x) return graph.number(graph.input(id, "Pow", 1)) == 3;
  return std::ranges::any_of(graph.either_way(id, "Mul"), [&](Matcher::Pair factors) {
    return factors.first == x && graph.either_way(factors.second, "Mul")[0] == Matcher::Pair(x, x);
  });
}

using Activation = Tensor (*)(const Tensor&);

// Null if `gate` is neither form's for `x`.
Activation gated_by(const Matcher& graph, ValueId gate, ValueId x) {
  constexpr double kRoot2 = std::numbers::sqrt2;
  if (x == kAbsent) return nullptr;
  ValueId curve = graph.beside(gate, "Add", 1);
  if (graph.times(graph.input(curve, "Erf"), 1 / kRoot2) == x) return ops::gelu;
  ValueId sum = graph.times(graph.input(curve, "Tanh"), kRoot2 * std::numbers::inv_sqrtpi);
  for (auto [linear, cubic] : graph.either_way(sum, "Add")) {
    if (linear == x && is_cube(graph, graph.times(cubic, 0.044715), x)) return ops::gelu_tanh;
  }
  return nullptr;
}

}  // namespace

// In f64, the file's constants are too coarse for the two to agree.
Match match_gelu(const Matcher& graph, ValueId result) {
  std::vector<Matcher::Pair> candidates;
  for (auto [a, b] : graph.either_way(result, "Mul")) {
    candidates.emplace_back(graph.times(a, 0.5), b);
    candidates.emplace_back(a, graph.times(b, 0.5));
  }
  for (Matcher::Pair factors : graph.either_way(graph.times(result, 0.5), "Mul"))
    candidates.push_back(factors);
  for (auto [x, gate] : candidates) {
    Activation activation = gated_by(graph, gate, x);
    if (activation == nullptr) continue;
    return {[activation, id = x](Recorder& recorder) {
              Tensor own = recorder.tensor(id);
              return own.dtype() == DType::kF32 ? activation(own) : Tensor();
            },
            {x}};
  }
  return {};
}

}  // namespace tenon::onnx
