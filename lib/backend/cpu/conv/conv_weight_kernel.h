// The kernel for kConvWeight. Both images may have any strides.
#pragma once

#include "backend/cpu/kernel.h"

namespace tenon::cpu {

KernelBuilder build_conv_weight;

}  // namespace tenon::cpu
