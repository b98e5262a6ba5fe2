// Concatenation and padding: lists of strided copies, many to a launch. They accept any strides.
#pragma once

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

KernelBuilder build_transfers;

}  // namespace tenon::cuda
