#include "backend/cuda/dispatch.h"

#include "backend/cuda/loop_kernel.h"
#include "base/error.h"

namespace tenon::cuda {

bool has_kernel(const Node& fused, const Properties& /*properties*/) {
  switch (fused.primitive) {
    default:
      return false;
  }
}

bool accepts_strides(const Node& anchor, size_t /*input*/, IntSpan /*strides*/,
                     const Properties& /*properties*/) {
  switch (anchor.primitive) {
    default:
      return false;
  }
}

bool takes_epilogue(const Node& anchor, const Properties& /*properties*/) {
  switch (anchor.primitive) {
    default:
      return false;
  }
}

std::unique_ptr<CudaKernel> build_kernel(const Group& group, Builder& builder) {
  switch (group.primitive) {
    case Primitive::kElementwise:
      return build_loop(group, builder);
    default:
      fail(Code::kUnsupported, "CUDA has no kernel for ", name(group.primitive));
  }
}

}  // namespace tenon::cuda
