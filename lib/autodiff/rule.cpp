// The table of rules.
#include "autodiff/rule.h"

#include "autodiff/rules.h"
#include "autodiff/transform.h"
#include "graph/sizes.h"
#include "ops/decompose.h"

namespace tenon {
namespace {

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

struct Rules {
  Rules() = default;
  consteval Rules(Primitive primitive, ReverseRule& reverse)
      : primitive(primitive), reverse(reverse) {
    if (is_fused(primitive)) throw std::logic_error("a fused primitive needs a decomposition");
  }
  consteval Rules(Primitive fused, ReverseRule& reverse, ops::Decomposition& decompose)
      : primitive(fused), reverse(reverse), decompose(decompose) {}

  Primitive primitive{};
  ReverseRule* reverse = nullptr;
  ops::Decomposition* decompose = nullptr;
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
    {Primitive::kSoftmax, softmax_rule, ops::decompose_softmax},
    {Primitive::kLogSoftmax, log_softmax_rule, ops::decompose_log_softmax},
    {Primitive::kLayerNorm, norm_rule, ops::decompose_layer_norm},
    {Primitive::kRmsNorm, norm_rule, ops::decompose_rms_norm},
    {Primitive::kAttention, attention_rule, ops::decompose_attention},
    {Primitive::kAttentionGradient, decomposed_rule, ops::decompose_attention_gradient},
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
