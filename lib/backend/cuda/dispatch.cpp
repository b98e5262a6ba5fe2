#include "backend/cuda/dispatch.h"

#include "backend/cuda/attention/attention_kernel.h"
#include "backend/cuda/conv/conv_kernel.h"
#include "backend/cuda/conv/library_conv.h"
#include "backend/cuda/conv/window_kernel.h"
#include "backend/cuda/index/copy_kernel.h"
#include "backend/cuda/index/index_kernel.h"
#include "backend/cuda/loop/loop_kernel.h"
#include "backend/cuda/product/dot_kernel.h"
#include "backend/cuda/random_kernel.h"
#include "backend/cuda/row/line_kernels.h"
#include "backend/cuda/row/sort_kernel.h"
#include "base/error.h"

namespace tenon::cuda {

bool has_kernel(const Node& fused, const Properties& properties) {
  switch (fused.primitive) {
    case Primitive::kSoftmax:
    case Primitive::kLogSoftmax:
    case Primitive::kLayerNorm:
    case Primitive::kRmsNorm:
      return has_row_kernel(fused);
    case Primitive::kAttention:
    case Primitive::kAttentionGradient:
      return has_attention_kernel(fused, properties);
    default:
      return false;
  }
}

bool accepts_strides(const Node& anchor, size_t input, IntSpan strides) {
  switch (anchor.primitive) {
    case Primitive::kConcatenate:
    case Primitive::kPad:
    case Primitive::kDynamicSlice:
    case Primitive::kDynamicUpdateSlice:
    case Primitive::kGather:
    case Primitive::kScatter:
    case Primitive::kAttention:
    case Primitive::kAttentionGradient:
      return true;
    case Primitive::kDot:
      return dot_accepts_strides(anchor, input, strides);
    case Primitive::kConv:
    case Primitive::kConvInput:
    case Primitive::kConvWeight:
      return library_conv_accepts_strides(anchor, input, strides);
    default:
      return false;
  }
}

bool takes_epilogue(const Node& anchor) {
  return anchor.primitive == Primitive::kDot || is_conv(anchor.primitive);
}

std::unique_ptr<CudaKernel> build_kernel(const Group& group, Builder& builder) {
  switch (group.primitive) {
    case Primitive::kElementwise:
      return build_loop(group, builder);
    case Primitive::kArgReduce:
      return build_arg_reduce(group, builder);
    case Primitive::kScan:
      return build_scan(group, builder);
    case Primitive::kSort:
      return build_sort(group, builder);
    case Primitive::kReduceWindow:
    case Primitive::kSpreadWindow:
      return build_window(group, builder);
    case Primitive::kConcatenate:
    case Primitive::kPad:
      return build_transfers(group, builder);
    case Primitive::kDynamicSlice:
    case Primitive::kGather:
      return build_gather(group, builder);
    case Primitive::kDynamicUpdateSlice:
    case Primitive::kScatter:
      return build_scatter(group, builder);
    case Primitive::kRandomBits:
      return build_random_bits(group, builder);
    case Primitive::kSoftmax:
    case Primitive::kLogSoftmax:
      return build_softmax(group, builder);
    case Primitive::kLayerNorm:
    case Primitive::kRmsNorm:
      return build_norm(group, builder);
    case Primitive::kAttention:
    case Primitive::kAttentionGradient:
      return build_attention(group, builder);
    case Primitive::kDot:
      return build_dot(group, builder);
    case Primitive::kConv:
    case Primitive::kConvInput:
    case Primitive::kConvWeight:
      return build_conv(group, builder);
    default:
      fail(Code::kUnsupported, "CUDA has no kernel for ", name(group.primitive));
  }
}

}  // namespace tenon::cuda
