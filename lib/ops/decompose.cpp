#include "ops/decompose.h"

#include "ops/attention_definition.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/statistics.h"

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

Tensor with_affine(const Tensor& standard, TensorSpan inputs, attr::Affine affine) {
  Tensor result = affine.has_weight ? standard * inputs[2] : standard;
  return affine.has_bias ? result + inputs.back() : result;
}

Tensors spell_rms_norm(TensorSpan inputs, attr::Affine affine) {
  const Tensor& epsilon = inputs[1];
  Tensor peak = reduce(abs(inputs[0]), Combiner::kMax, {-1}, kKeepDims);
  Tensor shrink = 1 / unit_for(maximum(peak, sqrt(epsilon)));
  Tensor x = inputs[0] * shrink;
  Tensor scale = rsqrt(mean(square(x), {-1}, kKeepDims) + epsilon * shrink * shrink);
  return {with_affine(x * scale, inputs, affine), scale * shrink};
}

Tensors spell_layer_norm(TensorSpan inputs, attr::Affine affine) {
  Moments moments(inputs[0], {-1}, inputs[1], kKeepDims);
  return {with_affine(moments.standardized(), inputs, affine), moments.inverse_deviation(),
          moments.average()};
}

}  // namespace

Tensors decompose(const Node& fused, TensorSpan inputs) {
  switch (fused.primitive) {
    case Primitive::kSoftmax:
      return {spell_softmax(inputs[0], fused.get<attr::Along>().axis)};
    case Primitive::kLogSoftmax:
      return {spell_log_softmax(inputs[0], fused.get<attr::Along>().axis)};
    case Primitive::kLayerNorm:
      return spell_layer_norm(inputs, fused.get<attr::Affine>());
    case Primitive::kRmsNorm:
      return spell_rms_norm(inputs, fused.get<attr::Affine>());
    case Primitive::kAttention:
      return spell_attention({inputs, fused.get<attr::Attention>()});
    case Primitive::kAttentionGradient:
      return spell_attention_gradient({inputs, fused.get<attr::Attention>()});
    default:
      fail(Code::kInternal, "the primitive ", name(fused.primitive), " has no decomposition");
  }
}

}  // namespace tenon::ops
