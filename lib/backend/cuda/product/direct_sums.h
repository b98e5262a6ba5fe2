// Products and convolutions by their definition, with the group's loop fused in: one launch, any
// strides, and no library. See kernels/cuda/direct_sums.cuh.
#pragma once

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

// How many rows a thread takes at once. Past this, reading them would bound it before the other
// operand's bandwidth does.
inline constexpr int64_t kDirectRows = 4;

// The group's inputs are given as [batch, rows, depth] and [batch, depth, columns].
std::unique_ptr<CudaKernel> build_direct_product(const Group& group, Operand a, Operand b,
                                                 Builder& builder);

// For kConv, kConvInput and kConvWeight. It is written to be general, and not fast.
KernelBuilder build_direct_conv;

// Of [batch, rows, columns].
Operand transposed(Operand matrices);

}  // namespace tenon::cuda
