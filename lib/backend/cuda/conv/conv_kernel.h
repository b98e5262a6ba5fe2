// A convolution as a step: our fused kernel where that is chosen or pinned, and otherwise cuDNN.
#pragma once

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

KernelBuilder build_conv;

}  // namespace tenon::cuda
