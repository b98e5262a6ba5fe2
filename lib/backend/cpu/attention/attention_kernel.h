// The kernels of kAttention and kAttentionGradient. They accept any strides, and hold one tile of
// scores for each thread.
#pragma once

#include "backend/cpu/kernel.h"

namespace tenon::cpu {

KernelBuilder build_attention;
KernelBuilder build_attention_gradient;

}  // namespace tenon::cpu
