#include "autodiff/rule.h"

#include "autodiff/rules.h"

namespace tenon {

Tensors reverse_rule(const Reverse& reverse) {
  Primitive primitive = reverse.node.primitive;
  if (is_view(primitive)) return view_rule(reverse);
  switch (primitive) {
    case Primitive::kElementwise:
      return elementwise_rule(reverse);
    case Primitive::kReduce:
      return reduce_rule(reverse);
    case Primitive::kDot:
      return dot_rule(reverse);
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
    default:
      fail(Code::kInternal, "the primitive ", name(primitive), " has no reverse rule");
  }
}

}  // namespace tenon
