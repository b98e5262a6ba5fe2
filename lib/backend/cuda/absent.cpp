// Stands for the whole back end in a build without the CUDA Toolkit.
#include "backend/cuda/cuda_backend.h"
#include "base/error.h"

namespace tenon::cuda {

int device_count() { return 0; }

std::unique_ptr<Backend> open_backend(int /*ordinal*/) {
  fail(Code::kDeviceUnavailable,
       "this build lacks the CUDA back end, which needs the headers of CUDA 13 and cuDNN 9");
}

}  // namespace tenon::cuda
