// Products and convolutions by their definition, with the group's loop fused in: one launch, any
// strides, and no library. See kernels/cuda/direct_sums.cuh.
#pragma once

#include "backend/cuda/kernel.h"
#include "plan/geometry.h"

namespace tenon::cuda {

// How many rows a thread takes at once. Past this, reading them would bound it before the other
// operand's bandwidth does.
inline constexpr int64_t kDirectRows = 4;

// The group's inputs are given as [batch, rows, depth] and [batch, depth, columns].
std::unique_ptr<CudaKernel> build_direct_product(const Group& group, Operand a, Operand b,
                                                 Builder& builder);

// It is written to be general, and not fast.
std::unique_ptr<CudaKernel> build_direct_conv(const Group& group, Builder& builder, Pass pass);

// Of [batch, rows, columns].
Operand transposed(Operand matrices);

}  // namespace tenon::cuda
