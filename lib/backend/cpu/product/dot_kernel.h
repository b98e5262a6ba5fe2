// The kernel for kDot: register tiles over panels of the right operand, then the epilogue.
#pragma once

#include "backend/cpu/kernel.h"

namespace tenon::cpu {

KernelBuilder build_dot;

// Whether an input's rows, inner axes and columns each step by a single stride.
bool dot_accepts_strides(const Node& dot, size_t input, IntSpan strides);

}  // namespace tenon::cpu
