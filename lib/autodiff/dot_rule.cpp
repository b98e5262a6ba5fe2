// The derivative of kDot: two more products.
#include <algorithm>

#include "autodiff/rules.h"
#include "ops/contract.h"
#include "ops/elementwise.h"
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

Tensor sum_within_product(const Tensor& gradient, const Shape& shape) {
  // No other thread can reach a node with one reference, and so none can drop its inputs.
  auto is_private = [](const Node& node) {
    return node.references.count() == 1 && node.weak_reference == nullptr && !node.is_computed();
  };
  const Node* node = &gradient.node();
  Axes order = run(0, std::ssize(shape));  // The axis of `node` behind each of the gradient's.
  for (; is_private(*node) && node->primitive != Primitive::kDot; node = &node->inputs[0].node()) {
    if (node->primitive == Primitive::kPermute) {
      Axes inner = node->get<attr::Permute>().axes;
      for (int64_t& axis : order) axis = inner[axis];
    } else if (node->primitive != Primitive::kElementwise || node->opcode != Opcode::kCast ||
               !is_half(node->type.dtype)) {
      return {};
    }
  }
  if (!is_private(*node)) return {};
  auto [batch_axes, inner_axes, math] = node->get<attr::Dot>();
  Axes summed;
  Axes kept;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    bool is_summed = shape[axis] == 1 && gradient.shape()[axis] != 1;
    if (is_summed && order[axis] >= batch_axes) return {};
    (is_summed ? summed : kept).push_back(order[axis]);
  }
  if (summed.empty()) return {};
  Axes batch;
  for (int64_t axis = 0; axis < batch_axes; ++axis) {
    if (std::ranges::count(summed, axis) == 0) batch.push_back(axis);
  }
  const Tensor& a = node->inputs[0];
  const Tensor& b = node->inputs[1];
  Axes a_inner = summed;
  Axes b_inner = summed;
  a_inner.append(run(std::ssize(a.shape()) - inner_axes, inner_axes));
  b_inner.append(run(batch_axes, inner_axes));
  for (int64_t& axis : kept) {
    axis -= std::ranges::count_if(summed, [&](int64_t gone) { return gone < axis; });
  }
  Tensor product = ops::dot_general(a, b, a_inner, b_inner, batch, batch, false, false, {math});
  return ops::cast(kept.empty() ? product : ops::permute(product, kept), gradient.dtype());
}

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
