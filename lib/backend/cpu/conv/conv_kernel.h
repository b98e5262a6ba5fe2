// The kernel for kConv and kConvInput. The image may have any strides; the weight is contiguous.
#pragma once

#include "backend/cpu/kernel.h"

namespace tenon::cpu {

KernelBuilder build_conv;

}  // namespace tenon::cpu
