// kDot: by cuBLASLt, or by a kernel of our own where one launch is worth more than a faster one.
#pragma once

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

KernelBuilder build_dot;
bool dot_accepts_strides(const Node& dot, size_t input, IntSpan strides);

}  // namespace tenon::cuda
