// Pooling and its adjoint, on contiguous operands.
#pragma once

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

KernelBuilder build_window;

}  // namespace tenon::cuda
