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

Tensor with_affine(const Tensor& standard, const Node& norm, TensorSpan inputs) {
  auto affine = norm.get<attr::Affine>();
  Tensor result = affine.has_weight ? standard * inputs[2] : standard;
  return affine.has_bias ? result + inputs.back() : result;
}

}  // namespace

Tensors decompose_softmax(const Node& fused, TensorSpan inputs) {
  int64_t axis = fused.get<attr::Along>().axis;
  Tensor weights = exp(below_maximum(inputs[0], axis));
  return {weights / sum(weights, {axis}, kKeepDims)};
}

Tensors decompose_log_softmax(const Node& fused, TensorSpan inputs) {
  int64_t axis = fused.get<attr::Along>().axis;
  Tensor shifted = below_maximum(inputs[0], axis);
  return {shifted - log(sum(exp(shifted), {axis}, kKeepDims))};
}

Tensors decompose_layer_norm(const Node& fused, TensorSpan inputs) {
  Moments moments(inputs[0], {-1}, inputs[1], kKeepDims);
  return {with_affine(moments.standardized(), fused, inputs), moments.inverse_deviation(),
          moments.average()};
}

Tensors decompose_rms_norm(const Node& fused, TensorSpan inputs) {
  const Tensor& epsilon = inputs[1];
  Tensor peak = reduce(abs(inputs[0]), Combiner::kMax, {-1}, kKeepDims);
  Tensor shrink = 1 / unit_for(maximum(peak, sqrt(epsilon)));
  Tensor x = inputs[0] * shrink;
  Tensor scale = rsqrt(mean(square(x), {-1}, kKeepDims) + epsilon * shrink * shrink);
  return {with_affine(x * scale, fused, inputs), scale * shrink};
}

Tensors decompose_attention(const Node& fused, TensorSpan inputs) {
  return spell_attention({inputs, fused.get<attr::Attention>()});
}

Tensors decompose_attention_gradient(const Node& fused, TensorSpan inputs) {
  return spell_attention_gradient({inputs, fused.get<attr::Attention>()});
}

}  // namespace tenon::ops
