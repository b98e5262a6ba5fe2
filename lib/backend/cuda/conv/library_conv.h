// kConv, kConvInput and kConvWeight of any shape: by cuDNN, or by a general kernel of our own where
// it has no fit engine.
#pragma once

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

// It takes any strides. A layer that is pinned to cuDNN, and has no engine there, is refused.
KernelBuilder build_library_conv;
// Whether it would read the input where it lies.
bool library_conv_accepts_strides(const Node& conv, size_t input, IntSpan strides);

}  // namespace tenon::cuda
