// The CUDA back end.
#pragma once

#include <memory>

#include "plan/backend.h"

namespace tenon::cuda {

// 0 if this build has no CUDA, or this machine no driver that works.
int device_count();

// Throws kDeviceUnavailable with what is missing.
std::unique_ptr<Backend> open_backend(int ordinal);

}  // namespace tenon::cuda
