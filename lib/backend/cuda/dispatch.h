// Which family of kernels serves each primitive.
#pragma once

#include <memory>

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

// As in Backend.
bool has_kernel(const Node& fused, const Properties& properties);
bool accepts_strides(const Node& anchor, size_t input, IntSpan strides);
bool takes_epilogue(const Node& anchor);

// For any group but a custom op's, which runs on the host.
KernelBuilder build_kernel;

}  // namespace tenon::cuda
