#include "backend/cuda/dispatch.h"

#include "backend/cuda/dot_kernel.h"
#include "backend/cuda/library_conv.h"
#include "backend/cuda/loop_kernel.h"
#include "base/error.h"

namespace tenon::cuda {

bool has_kernel(const Node& fused, const Properties& /*properties*/) {
  switch (fused.primitive) {
    default:
      return false;
  }
}

bool accepts_strides(const Node& anchor, size_t input, IntSpan strides,
                     const Properties& /*properties*/) {
  switch (anchor.primitive) {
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

bool takes_epilogue(const Node& anchor, const Properties& /*properties*/) {
  return anchor.primitive == Primitive::kDot || is_conv(anchor.primitive);
}

std::unique_ptr<CudaKernel> build_kernel(const Group& group, Builder& builder) {
  switch (group.primitive) {
    case Primitive::kElementwise:
      return build_loop(group, builder);
    case Primitive::kDot:
      return build_dot(group, builder);
    case Primitive::kConv:
    case Primitive::kConvInput:
    case Primitive::kConvWeight:
      return build_library_conv(group, builder);
    default:
      fail(Code::kUnsupported, "CUDA has no kernel for ", name(group.primitive));
  }
}

}  // namespace tenon::cuda
