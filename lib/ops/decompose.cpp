#include "ops/decompose.h"

#include "ops/elementwise.h"
#include "ops/reduce.h"

namespace tenon::ops {
namespace {

// Subtracting the row's maximum keeps exp() finite and large inputs exact.
Tensor below_maximum(const Tensor& x, int64_t axis) {
  return x - stop_gradient(reduce(x, Combiner::kMax, {axis}, kKeepDims));
}

Tensor spell_softmax(const Tensor& x, int64_t axis) {
  Tensor weights = exp(below_maximum(x, axis));
  return weights / sum(weights, {axis}, kKeepDims);
}

Tensor spell_log_softmax(const Tensor& x, int64_t axis) {
  Tensor shifted = below_maximum(x, axis);
  return shifted - log(sum(exp(shifted), {axis}, kKeepDims));
}

}  // namespace

Tensors decompose(const Node& fused, TensorSpan inputs) {
  switch (fused.primitive) {
    case Primitive::kSoftmax:
      return {spell_softmax(inputs[0], fused.get<attr::Along>().axis)};
    case Primitive::kLogSoftmax:
      return {spell_log_softmax(inputs[0], fused.get<attr::Along>().axis)};
    default:
      fail(Code::kInternal, "the primitive ", name(fused.primitive), " has no decomposition");
  }
}

}  // namespace tenon::ops
