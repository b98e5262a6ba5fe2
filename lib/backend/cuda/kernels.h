// The builders of CUDA's kernels, by family, and the table that gives each primitive its own.
#pragma once

#include "backend/cuda/launches.h"
#include "plan/geometry.h"
#include "plan/kernel_table.h"

namespace tenon::cuda {

template <class... Difference>
using KernelBuilder = std::unique_ptr<CudaKernel>(const Group& group, Builder& builder,
                                                  Difference...);

const KernelRow<KernelBuilder<>, Properties>& kernel_for(Primitive primitive);

// loop/
KernelBuilder<> build_loop;

// product/
KernelBuilder<> build_dot;
StrideRule dot_accepts_strides;

// conv/
KernelBuilder<> build_conv;
KernelBuilder<Pass> build_library_conv, build_window;
bool conv_accepts_strides(const Node& conv, size_t input, IntSpan strides, Pass pass);

// attention/
KernelBuilder<Pass> build_attention;
bool suits_attention(const Node& attention, const Properties& properties, Pass pass);

// index/
KernelBuilder<TransfersOf*> build_transfers;
KernelBuilder<IndexingOf*> build_gather, build_scatter;

// row/
KernelBuilder<> build_arg_reduce, build_scan, build_sort, build_norm;
KernelBuilder</*is_log*/ bool> build_softmax;
bool suits_softmax(const Node& softmax, const Properties& properties);
bool suits_norm(const Node& norm, const Properties& properties);

// runtime/
KernelBuilder<> build_custom;

}  // namespace tenon::cuda
