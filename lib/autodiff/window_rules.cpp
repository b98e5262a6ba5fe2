// Given its guide, pooling is linear, and each of its two primitives is the other's adjoint.
#include "autodiff/rules.h"

namespace tenon {
namespace {

Tensors through_adjoint(const Reverse& reverse, Primitive adjoint) {
  auto window = reverse.node.get<attr::Window>();
  Tensors inputs = {reverse.upstream()};
  // With no guide of its own, a kMax is guided by its operand.
  if (window.combiner == Combiner::kMax) inputs.push_back(stop_gradient(reverse.inputs.back()));
  IntSpan shape = reverse.input(0).shape();
  return {record(adjoint, std::move(inputs), pack(window, shape.subspan(1, shape.size() - 2)))};
}

}  // namespace

Tensors reduce_window_rule(const Reverse& reverse) {
  return through_adjoint(reverse, Primitive::kSpreadWindow);
}

Tensors spread_window_rule(const Reverse& reverse) {
  return through_adjoint(reverse, Primitive::kReduceWindow);
}

}  // namespace tenon
