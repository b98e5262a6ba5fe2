// The builders of the CPU's kernels, by family, and the table that gives each primitive its own.
#pragma once

#include "backend/cpu/kernel.h"
#include "plan/geometry.h"
#include "plan/kernel_table.h"

namespace tenon::cpu {

template <class... Difference>
using KernelBuilder = std::unique_ptr<CpuKernel>(const Group& group, Simd simd, Difference...);

const KernelRow<KernelBuilder<>>& kernel_for(Primitive primitive);

// control/
KernelBuilder<> build_control;

// loop/
KernelBuilder<> build_loop, build_reduction, build_random_bits;
// Null for a loop that it does not suit.
std::unique_ptr<CpuKernel> build_scalar_loop(const Loop& loop);

// product/
KernelBuilder<> build_dot, build_block_product, build_byte_product, build_dequantize;
// For a product whose right operand is likely to lie in the panels of its transpose.
KernelBuilder<> build_turned_dot;
StrideRule dot_accepts_strides;

// conv/
KernelBuilder<Pass> build_conv, build_window;
KernelBuilder<> build_conv_weight;

// attention/
KernelBuilder<> build_attention, build_attention_gradient;

// linalg/
KernelBuilder<> build_linalg;

// fft/
KernelBuilder<> build_fft;

// index/
KernelBuilder<TransfersOf*> build_transfers;
KernelBuilder<IndexingOf*> build_gather, build_scatter;

// row/
KernelBuilder<> build_arg_reduce, build_scan, build_sort, build_norm;
KernelBuilder</*is_log*/ bool> build_softmax;

}  // namespace tenon::cpu
