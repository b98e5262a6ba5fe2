// The derivative of kDot: two more products.
#include "autodiff/rules.h"
#include "ops/contract.h"

namespace tenon {
namespace {

Axes run(int64_t first, int64_t count) {
  Axes axes;
  for (int64_t axis = first; axis < first + count; ++axis) axes.push_back(axis);
  return axes;
}

}  // namespace

Tensors dot_rule(const Reverse& reverse) {
  auto [batch, inner] = reverse.node.get<attr::Dot>();
  const Tensor& a = reverse.input(0);
  const Tensor& b = reverse.input(1);
  const Tensor& g = reverse.upstream();
  int64_t rows = std::ssize(a.shape()) - batch - inner;
  int64_t columns = std::ssize(b.shape()) - batch - inner;

  Axes shared = run(0, batch);
  Tensors gradients(2);
  if (reverse.needs(0)) {
    gradients[0] = ops::dot_general(g, b, run(batch + rows, columns), run(batch + inner, columns),
                                    shared, shared);
  }
  if (reverse.needs(1)) {
    gradients[1] = ops::dot_general(a, g, run(batch, rows), run(batch, rows), shared, shared);
  }
  return gradients;
}

}  // namespace tenon
