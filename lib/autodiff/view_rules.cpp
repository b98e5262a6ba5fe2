// The views' rules: each puts the upstream gradient back where the view took its elements from.
#include "autodiff/rules.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon {

Tensors reshape_rule(const Reverse& reverse) {
  return {ops::reshape(reverse.upstream(), reverse.input(0).shape())};
}

Tensors permute_rule(const Reverse& reverse) {
  return {ops::permute(reverse.upstream(), inverse(reverse.node.get<attr::Permute>().axes))};
}

Tensors broadcast_rule(const Reverse& reverse) {
  Axes places = reverse.node.get<attr::Broadcast>().axes;  // Which ascend.
  const Shape& shape = reverse.input(0).shape();
  Shape aligned(reverse.upstream().rank(), 1);
  for (size_t axis = 0; axis < places.size(); ++axis) aligned[places[axis]] = shape[axis];
  Tensor total = sum_within_product(reverse.upstream(), aligned);
  return {ops::reshape(total ? total : ops::sum_to_shape(reverse.upstream(), aligned), shape)};
}

Tensors slice_rule(const Reverse& reverse) {
  return {ops::embed_window(reverse.upstream(), reverse.node.get<attr::Slice>(),
                            reverse.input(0).shape())};
}

Tensors diagonal_rule(const Reverse& reverse) {
  auto [kept, dropped] = reverse.node.get<attr::Diagonal>();
  return {ops::embed_diag(reverse.upstream(), kept, dropped)};
}

Tensors strided_rule(const Reverse& reverse) {
  return {ops::add_strided(reverse.upstream(), reverse.node.get<attr::Strided>(),
                           reverse.input(0).shape())};
}

Tensors part_rule(const Reverse& reverse) {
  const Tensor& upstream = reverse.upstream();
  Tensor zero = ops::zeros_like(upstream);
  bool imaginary = reverse.node.get<attr::Part>().imaginary;
  return {imaginary ? ops::complex(zero, upstream) : ops::complex(upstream, zero)};
}

}  // namespace tenon
