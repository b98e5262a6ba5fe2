// The views' rules: each puts the upstream gradient back where the view took its elements from.
#include "autodiff/rules.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon {
namespace {

Tensor unpermute(const Tensor& upstream, const Axes& order) {
  Axes inverse(order.size());
  for (size_t axis = 0; axis < order.size(); ++axis) {
    inverse[order[axis]] = static_cast<int64_t>(axis);
  }
  return ops::permute(upstream, inverse);
}

// `places` ascend.
Tensor unbroadcast(const Tensor& upstream, const Axes& places, const Shape& shape) {
  Shape aligned(upstream.rank(), 1);
  for (size_t axis = 0; axis < places.size(); ++axis) aligned[places[axis]] = shape[axis];
  return ops::reshape(ops::sum_to_shape(upstream, aligned), shape);
}

Tensor as_part(const Tensor& upstream, bool imaginary) {
  Tensor zero = ops::zeros_like(upstream);
  return imaginary ? ops::complex(zero, upstream) : ops::complex(upstream, zero);
}

}  // namespace

Tensors view_rule(const Reverse& reverse) {
  const Node& node = reverse.node;
  const Tensor& upstream = reverse.upstream();
  const Shape& shape = reverse.input(0).shape();
  switch (node.primitive) {
    case Primitive::kReshape:
      return {ops::reshape(upstream, shape)};
    case Primitive::kPermute:
      return {unpermute(upstream, node.get<attr::Permute>().axes)};
    case Primitive::kBroadcast:
      return {unbroadcast(upstream, node.get<attr::Broadcast>().axes, shape)};
    case Primitive::kSlice:
      return {ops::embed_window(upstream, node.get<attr::Slice>(), shape)};
    case Primitive::kDiagonal: {
      auto [kept, dropped] = node.get<attr::Diagonal>();
      return {ops::embed_diag(upstream, kept, dropped)};
    }
    case Primitive::kPart:
      return {as_part(upstream, node.get<attr::Part>().imaginary)};
    default:
      fail(Code::kInternal, name(node.primitive), " has no gradient");
  }
}

}  // namespace tenon
