// The kernels of kAttention and kAttentionGradient. They accept any strides, and compute in the
// operands' own precision in either math mode.
#pragma once

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

// False where even the smallest tile of such wide heads would not fit in shared memory.
bool has_attention_kernel(const Node& attention, const Properties& properties);

KernelBuilder build_attention;

}  // namespace tenon::cuda
