// The table of rules, and the decompositions of the fused primitives.
#include "autodiff/rule.h"

#include "autodiff/rules.h"
#include "autodiff/transform.h"
#include "graph/sizes.h"
#include "ops/attention_definition.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/statistics.h"

namespace tenon {
namespace {

using namespace ops;

Tensors identity_rule(const Reverse& reverse) {
  return {require_shape(reverse.upstream(), reverse.input(0).shape())};
}

// The gradient's graph mentions the symbol too, and may be compiled without the forward one.
Tensors bind_size_rule(const Reverse& reverse) {
  return {record(Primitive::kBindSize, {identity_rule(reverse)[0], stop_gradient(reverse.input(1))},
                 reverse.node.attributes)};
}

Tensors no_rule(const Reverse& reverse) {
  fail(Code::kInternal, "no gradient passes through a ", name(reverse.node.primitive));
}

// What `fused` computes from `inputs`: a tensor for each output, of that output's type.
using Decomposition = Tensors(const Node& fused, TensorSpan inputs);

// Subtracting the row's maximum keeps exp() finite and large inputs exact.
Tensor below_maximum(const Tensor& x, int64_t axis) {
  return x - stop_gradient(reduce(x, Combiner::kMax, {axis}, kKeepDims));
}

Tensor with_affine(const Tensor& standard, const Node& norm, TensorSpan inputs) {
  auto affine = norm.get<attr::Affine>();
  Tensor result = affine.has_weight ? standard * inputs[2] : standard;
  return affine.has_bias ? result + inputs.back() : result;
}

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

struct Rules {
  Rules() = default;
  consteval Rules(Primitive primitive, ReverseRule& reverse)
      : primitive(primitive), reverse(reverse) {
    if (is_fused(primitive)) throw std::logic_error("a fused primitive needs a decomposition");
  }
  consteval Rules(Primitive fused, ReverseRule& reverse, Decomposition& decompose)
      : primitive(fused), reverse(reverse), decompose(decompose) {}

  Primitive primitive{};
  ReverseRule* reverse = nullptr;
  Decomposition* decompose = nullptr;
};

constexpr PrimitiveTable<Rules> kRules = {
    {Primitive::kConstant, no_rule},
    {Primitive::kScalar, no_rule},
    {Primitive::kPlaceholder, no_rule},
    {Primitive::kRead, no_rule},
    {Primitive::kDimValue, no_rule},
    {Primitive::kIota, no_rule},
    {Primitive::kWatch, identity_rule},
    {Primitive::kStopGradient, identity_rule},
    {Primitive::kDetach, identity_rule},
    {Primitive::kBindSize, bind_size_rule},
    {Primitive::kCheckSize, identity_rule},
    {Primitive::kReshape, reshape_rule},
    {Primitive::kPermute, permute_rule},
    {Primitive::kBroadcast, broadcast_rule},
    {Primitive::kSlice, slice_rule},
    {Primitive::kDiagonal, diagonal_rule},
    {Primitive::kPart, part_rule},
    {Primitive::kStrided, no_rule},
    {Primitive::kElementwise, elementwise_rule},
    {Primitive::kReduce, reduce_rule},
    {Primitive::kArgReduce, no_rule},
    {Primitive::kScan, scan_rule},
    {Primitive::kSort, sort_rule},
    {Primitive::kDot, dot_rule},
    {Primitive::kConv, conv_rule},
    {Primitive::kConvInput, conv_input_rule},
    {Primitive::kConvWeight, conv_weight_rule},
    {Primitive::kReduceWindow, reduce_window_rule},
    {Primitive::kSpreadWindow, spread_window_rule},
    {Primitive::kConcatenate, concatenate_rule},
    {Primitive::kPad, pad_rule},
    {Primitive::kDynamicSlice, dynamic_slice_rule},
    {Primitive::kDynamicUpdateSlice, dynamic_update_slice_rule},
    {Primitive::kGather, gather_rule},
    {Primitive::kScatter, scatter_rule},
    {Primitive::kRandomBits, no_rule},
    {Primitive::kCustom, custom_rule},
    {Primitive::kSoftmax, softmax_rule, decompose_softmax},
    {Primitive::kLogSoftmax, log_softmax_rule, decompose_log_softmax},
    {Primitive::kLayerNorm, norm_rule, decompose_layer_norm},
    {Primitive::kRmsNorm, norm_rule, decompose_rms_norm},
    {Primitive::kAttention, attention_rule, decompose_attention},
    {Primitive::kAttentionGradient, decomposed_rule, decompose_attention_gradient},
};

}  // namespace

Tensors reverse_rule(const Reverse& reverse) {
  return kRules[reverse.node.primitive].reverse(reverse);
}

Tensors decompose(const Node& fused, TensorSpan inputs) {
  return kRules[fused.primitive].decompose(fused, inputs);
}

Tensors decomposed_rule(const Reverse& reverse) {
  // Views that change nothing stand for the inputs, so the tape meets only nodes that are made
  // here.
  Tensors inputs;
  for (const Tensor& x : reverse.inputs) {
    inputs.push_back(record(Primitive::kReshape, {x}, pack(attr::None{}, x.shape())));
  }
  Tensors all_outputs = decompose(reverse.node, inputs);
  Tensors outputs;
  Tensors cotangents;
  for (size_t index = 0; index < all_outputs.size(); ++index) {
    if (!reverse.upstream(index)) continue;
    outputs.push_back(all_outputs[index]);
    cotangents.push_back(reverse.upstream(index));
  }
  return Tape(outputs, inputs, Tape::Over::kPrivateGraph).pull_back(cotangents);
}

}  // namespace tenon
