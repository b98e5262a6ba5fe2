// A convolution is linear in x and in w. Its three primitives each give one of x, w and y from the
// other two, so their derivatives are each other.
#include "autodiff/rules.h"

namespace tenon {
namespace {

// The gradient of an input, as `primitive` of `a` and `b`.
Tensor conv_gradient(const Reverse& reverse, size_t input, Primitive primitive, const Tensor& a,
                     const Tensor& b) {
  if (!reverse.needs(input)) return {};
  attr::Conv conv = reverse.node.get<attr::Conv>().adjoint();
  size_t first_spatial = primitive == Primitive::kConvWeight ? 2 : 1;
  IntSpan shape = reverse.input(input).shape();
  return record(primitive, {a, b}, pack(conv, shape.subspan(first_spatial, shape.size() - 2)));
}

}  // namespace

Tensors conv_rule(const Reverse& reverse) {
  return {conv_gradient(reverse, 0, Primitive::kConvInput, reverse.upstream(), reverse.input(1)),
          conv_gradient(reverse, 1, Primitive::kConvWeight, reverse.input(0), reverse.upstream())};
}

Tensors conv_input_rule(const Reverse& reverse) {
  return {conv_gradient(reverse, 0, Primitive::kConv, reverse.upstream(), reverse.input(1)),
          conv_gradient(reverse, 1, Primitive::kConvWeight, reverse.upstream(), reverse.input(0))};
}

Tensors conv_weight_rule(const Reverse& reverse) {
  return {conv_gradient(reverse, 0, Primitive::kConvInput, reverse.input(1), reverse.upstream()),
          conv_gradient(reverse, 1, Primitive::kConv, reverse.input(0), reverse.upstream())};
}

}  // namespace tenon
