// Kernels that give each line of a contiguous tensor to a team of threads.
#pragma once

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

KernelBuilder build_arg_reduce;
KernelBuilder build_scan;

// For a softmax or a norm. Its decomposition does better on columns, and on very long rows.
bool has_row_kernel(const Node& fused);
KernelBuilder build_softmax;
KernelBuilder build_norm;

}  // namespace tenon::cuda
