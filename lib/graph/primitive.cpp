#include "graph/primitive.h"

namespace tenon {

// A switch, so that the compiler reports an enumerator with no name.
// clang-format off
std::string_view name(Primitive primitive) {
  switch (primitive) {
    case Primitive::kConstant: return "constant";
    case Primitive::kScalar: return "scalar";
    case Primitive::kPlaceholder: return "placeholder";
    case Primitive::kRead: return "read";
    case Primitive::kDimValue: return "dim_value";
    case Primitive::kIota: return "iota";
    case Primitive::kWatch: return "watch";
    case Primitive::kStopGradient: return "stop_gradient";
    case Primitive::kBindSize: return "bind_size";
    case Primitive::kDetach: return "detach";
    case Primitive::kCheckSize: return "check_size";
    case Primitive::kReshape: return "reshape";
    case Primitive::kPermute: return "permute";
    case Primitive::kBroadcast: return "broadcast";
    case Primitive::kSlice: return "slice";
    case Primitive::kDiagonal: return "diagonal";
    case Primitive::kPart: return "part";
    case Primitive::kStrided: return "strided";
    case Primitive::kElementwise: return "elementwise";
    case Primitive::kReduce: return "reduce";
    case Primitive::kArgReduce: return "arg_reduce";
    case Primitive::kScan: return "scan";
    case Primitive::kSort: return "sort";
    case Primitive::kDot: return "dot";
    case Primitive::kConv: return "conv";
    case Primitive::kConvInput: return "conv_input";
    case Primitive::kConvWeight: return "conv_weight";
    case Primitive::kReduceWindow: return "reduce_window";
    case Primitive::kSpreadWindow: return "spread_window";
    case Primitive::kConcatenate: return "concatenate";
    case Primitive::kPad: return "pad";
    case Primitive::kDynamicSlice: return "dynamic_slice";
    case Primitive::kDynamicUpdateSlice: return "dynamic_update_slice";
    case Primitive::kGather: return "gather";
    case Primitive::kScatter: return "scatter";
    case Primitive::kRandomBits: return "random_bits";
    case Primitive::kCustom: return "custom";
    case Primitive::kSoftmax: return "softmax";
    case Primitive::kLogSoftmax: return "log_softmax";
    case Primitive::kLayerNorm: return "layer_norm";
    case Primitive::kRmsNorm: return "rms_norm";
    case Primitive::kAttention: return "attention";
    case Primitive::kAttentionGradient: return "attention_gradient";
  }
  return "";
}
// clang-format on

}  // namespace tenon
