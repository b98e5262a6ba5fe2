// A convolution is linear in x and in w. Its three primitives each give one of x, w and y from the
// other two, so their derivatives are each other.
#include "autodiff/rules.h"

namespace tenon {

Tensors conv_rule(const Reverse& reverse) {
  const Tensor& first = reverse.input(0);
  const Tensor& second = reverse.input(1);
  const Tensor& upstream = reverse.upstream();
  attr::Conv conv = reverse.node.get<attr::Conv>().adjoint();
  auto gradient = [&](size_t input, Primitive primitive, Tensors operands) {
    if (!reverse.needs(input)) return Tensor();
    Type type = {upstream.dtype(), reverse.input(input).shape()};
    return record(primitive, std::move(operands), type, pack(conv));
  };
  switch (reverse.node.primitive) {
    case Primitive::kConv:
      return {gradient(0, Primitive::kConvInput, {upstream, second}),
              gradient(1, Primitive::kConvWeight, {first, upstream})};
    case Primitive::kConvInput:
      return {gradient(0, Primitive::kConv, {upstream, second}),
              gradient(1, Primitive::kConvWeight, {upstream, first})};
    default:
      return {gradient(0, Primitive::kConvInput, {second, upstream}),
              gradient(1, Primitive::kConv, {first, upstream})};
  }
}

}  // namespace tenon
