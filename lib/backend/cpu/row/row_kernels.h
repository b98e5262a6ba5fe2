// The kernels that need a whole row before they can give any of its results.
#pragma once

#include "backend/cpu/kernel.h"

namespace tenon::cpu {

KernelBuilder build_arg_reduce;

// kSoftmax and kLogSoftmax, where the elements along the axis are consecutive.
KernelBuilder build_softmax;
bool has_softmax_kernel(const Node& softmax);

// kLayerNorm and kRmsNorm.
KernelBuilder build_norm;

}  // namespace tenon::cpu
