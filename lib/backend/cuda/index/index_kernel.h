// Gathers, scatters and the dynamic slices. They accept any strides.
#pragma once

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

KernelBuilder build_gather;
KernelBuilder build_scatter;

}  // namespace tenon::cuda
