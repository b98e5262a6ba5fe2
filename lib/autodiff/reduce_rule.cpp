// The derivatives of reductions, and of the softmaxes, which are built around them.
#include "autodiff/rules.h"
#include "ops/assemble.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/shape.h"

namespace tenon {
namespace {

using namespace ops;

// The product of the elements before each one along `axis`.
Tensor product_before(const Tensor& x, int64_t axis) {
  Ints low(x.rank(), 0);
  low[axis] = 1;
  attr::Slice leading{Ints(x.rank(), 0), Ints(x.rank(), 1)};
  return window(cumprod(pad(x, 1, low, {}), axis), leading, x.shape());
}

// The product of all the others, with no division, so that it holds at zeros to every order.
Tensor product_of_others(const Tensor& x, const attr::Reduce& reduced) {
  int64_t axis = reduced.first;
  Tensor rows = flatten(x, axis, reduced.last - 1);
  Tensor after = reverse(product_before(reverse(rows, Axes{axis}), axis), Axes{axis});
  return record(Primitive::kReshape, {product_before(rows, axis) * after},
                pack(attr::None{}, x.shape()));
}

}  // namespace

Tensors reduce_rule(const Reverse& reverse) {
  auto reduced = reverse.node.get<attr::Reduce>();
  const Tensor& x = reverse.input(0);
  Axes gone;
  Axes kept;
  for (int64_t axis : all_axes(x)) {
    (axis >= reduced.first && axis < reduced.last ? gone : kept).push_back(axis);
  }
  auto spread = [&](const Tensor& small) { return broadcast_in_dim(small, x.shape(), kept); };

  const Tensor& g = reverse.upstream();
  if (reduced.combiner == Combiner::kSum) return {spread(g)};
  if (reduced.combiner == Combiner::kProd) return {spread(g) * product_of_others(x, reduced)};
  // Tied extremes share the gradient.
  Tensor chosen = cast(eq(x, spread(reverse.output())), x.dtype());
  return {spread(g / sum(chosen, gone)) * chosen};
}

Tensors softmax_rule(const Reverse& reverse) {
  Axes axis = {reverse.node.get<attr::Along>().axis};
  const Tensor& g = reverse.upstream();
  Tensor y = reverse.output();
  return {y * (g - sum(g * y, axis, kKeepDims))};
}

Tensors log_softmax_rule(const Reverse& reverse) {
  Axes axis = {reverse.node.get<attr::Along>().axis};
  const Tensor& g = reverse.upstream();
  return {g - exp(reverse.output()) * sum(g, axis, kKeepDims)};
}

}  // namespace tenon
