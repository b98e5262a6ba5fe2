// Given its guide, pooling is linear, and each of its two primitives is the other's adjoint.
#include "autodiff/rules.h"

namespace tenon {

Tensors window_rule(const Reverse& reverse) {
  const Node& node = reverse.node;
  Tensors inputs = {reverse.upstream()};
  // With no guide of its own, a kMax is guided by its operand.
  if (node.get<attr::Window>().combiner == Combiner::kMax) {
    inputs.push_back(stop_gradient(reverse.inputs.back()));
  }
  Primitive adjoint = node.primitive == Primitive::kReduceWindow ? Primitive::kSpreadWindow
                                                                 : Primitive::kReduceWindow;
  return {record(adjoint, std::move(inputs), reverse.input(0).type(), node.attributes)};
}

}  // namespace tenon
