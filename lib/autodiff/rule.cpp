#include "autodiff/rule.h"

#include "autodiff/rules.h"
#include "autodiff/transform.h"
#include "graph/sizes.h"
#include "ops/decompose.h"

namespace tenon {
namespace {

Tensors identity_rule(const Reverse& reverse) {
  Tensor gradient = require_shape(reverse.upstream(), reverse.input(0).shape());
  if (reverse.node.primitive != Primitive::kBindSize) return {gradient};
  // The gradient's graph mentions the symbol too, and may be compiled without the forward one.
  return {record(Primitive::kBindSize, {gradient, stop_gradient(reverse.input(1))}, gradient.type(),
                 reverse.node.attributes)};
}

}  // namespace

Tensors decomposed_rule(const Reverse& reverse) {
  // Views that change nothing stand for the inputs, so the tape meets only nodes that are made
  // here.
  Tensors inputs;
  for (const Tensor& x : reverse.inputs) {
    inputs.push_back(record(Primitive::kReshape, {x}, x.type()));
  }
  Tensors all_outputs = ops::decompose(reverse.node, inputs);
  Tensors outputs;
  Tensors cotangents;
  for (size_t index = 0; index < all_outputs.size(); ++index) {
    if (!reverse.upstream(index)) continue;
    outputs.push_back(all_outputs[index]);
    cotangents.push_back(reverse.upstream(index));
  }
  return Tape(outputs, inputs, Tape::Over::kPrivateGraph).pull_back(cotangents);
}

Tensors reverse_rule(const Reverse& reverse) {
  Primitive primitive = reverse.node.primitive;
  if (is_identity(primitive)) return identity_rule(reverse);
  if (is_view(primitive)) return view_rule(reverse);
  switch (primitive) {
    case Primitive::kElementwise:
      return elementwise_rule(reverse);
    case Primitive::kReduce:
      return reduce_rule(reverse);
    case Primitive::kDot:
      return dot_rule(reverse);
    case Primitive::kConv:
    case Primitive::kConvInput:
    case Primitive::kConvWeight:
      return conv_rule(reverse);
    case Primitive::kScan:
    case Primitive::kSort:
      return scan_rule(reverse);
    case Primitive::kReduceWindow:
    case Primitive::kSpreadWindow:
      return window_rule(reverse);
    case Primitive::kConcatenate:
    case Primitive::kPad:
    case Primitive::kDynamicSlice:
    case Primitive::kDynamicUpdateSlice:
    case Primitive::kGather:
    case Primitive::kScatter:
      return index_rule(reverse);
    case Primitive::kSoftmax:
    case Primitive::kLogSoftmax:
      return softmax_rule(reverse);
    case Primitive::kLayerNorm:
    case Primitive::kRmsNorm:
      return norm_rule(reverse);
    case Primitive::kAttention:
      return attention_rule(reverse);
    case Primitive::kAttentionGradient:
      return decomposed_rule(reverse);
    case Primitive::kCustom:
      return custom_rule(reverse);
    default:
      fail(Code::kInternal, "the primitive ", name(primitive), " has no reverse rule");
  }
}

}  // namespace tenon
