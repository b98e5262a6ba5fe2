// The CUDA back end.
#pragma once

#include <memory>

#include "plan/backend.h"

namespace tenon::cuda {

// 0 if this build or this machine lacks anything that `open_backend` needs.
int device_count();

// Throws kDeviceUnavailable with what is missing.
std::unique_ptr<Backend> open_backend(int ordinal);

}  // namespace tenon::cuda
