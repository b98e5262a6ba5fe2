// Random bits, the same as the CPU's.
#pragma once

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

KernelBuilder build_random_bits;

}  // namespace tenon::cuda
