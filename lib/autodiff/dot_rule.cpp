// The derivative of kDot: two more products.
#include <algorithm>

#include "autodiff/rules.h"
#include "ops/contract.h"
#include "ops/shape.h"

namespace tenon {
namespace {

Axes run(int64_t first, int64_t count) {
  Axes axes;
  for (int64_t axis = first; axis < first + count; ++axis) axes.push_back(axis);
  return axes;
}

// One side of a product, and the axes that it is contracted over.
struct Side {
  const Tensor& tensor;
  Axes contracted;
};

// The gradient of `x`, which is [batch..., what is left of `left`..., what is left of `right`...].
// If x is a transposed view, as a linear layer's weight is, the product is taken the other way
// round and viewed back. The two views then cancel, and the gradient lies as x's source does.
Tensor gradient_of(const Tensor& x, int64_t batch_axes, const Side& left, const Side& right,
                   Math math) {
  Axes batch = run(0, batch_axes);
  auto rank = static_cast<int64_t>(x.rank());
  int64_t left_axes = std::ssize(left.tensor.shape()) - batch_axes - std::ssize(left.contracted);
  int64_t right_axes = rank - batch_axes - left_axes;

  bool transposed = false;
  if (x.node().primitive == Primitive::kPermute) {
    Axes order = x.node().get<attr::Permute>().axes;
    int64_t innermost = std::ranges::find(order, rank - 1) - order.begin();
    transposed = innermost >= batch_axes && innermost < batch_axes + left_axes;
  }
  const Side& first = transposed ? right : left;
  const Side& second = transposed ? left : right;
  Tensor product = ops::dot_general(first.tensor, second.tensor, first.contracted,
                                    second.contracted, batch, batch, false, false, {math});
  if (!transposed) return product;
  batch.append(run(batch_axes + right_axes, left_axes));
  batch.append(run(batch_axes, right_axes));
  return ops::permute(product, batch);
}

}  // namespace

Tensors dot_rule(const Reverse& reverse) {
  auto [batch, inner, math] = reverse.node.get<attr::Dot>();
  const Tensor& a = reverse.input(0);
  const Tensor& b = reverse.input(1);
  const Tensor& g = reverse.upstream();
  int64_t rows = std::ssize(a.shape()) - batch - inner;
  int64_t columns = std::ssize(b.shape()) - batch - inner;

  Tensors gradients(2);
  if (reverse.needs(0)) {
    gradients[0] = gradient_of(a, batch, {g, run(batch + rows, columns)},
                               {b, run(batch + inner, columns)}, math);
  }
  if (reverse.needs(1)) {
    gradients[1] = gradient_of(b, batch, {a, run(batch, rows)}, {g, run(batch, rows)}, math);
  }
  return gradients;
}

}  // namespace tenon
