// The builders of CUDA's kernels, by family, and the table that gives each primitive its own.
#pragma once

#include "backend/cuda/launches.h"
#include "plan/geometry.h"
#include "plan/kernel_table.h"

namespace tenon::cuda {

template <class... Difference>
using KernelBuilder = std::unique_ptr<CudaKernel>(const Group& group, Builder& builder,
                                                  Difference...);
// For a kernel that is only a list of launches.
template <class... Difference>
using ListBuilder = void(const Group& group, Launches& launches, Difference...);

const KernelRow<KernelBuilder<>, Properties>& kernel_for(Primitive primitive);

// loop/
ListBuilder<> build_loop;

// For a loop with no kAnchor.
void add_loop(Launches& launches, const Loop& loop);

// `to` is contiguous, and has the shape of `from`. Real types may differ, and are then cast.
void add_copy(Launches& launches, const Operand& to, const Operand& from);

// For a kernel to launch as the last part of its own step. The elements of the loop's kAnchor are
// read from `anchor`, which is contiguous and may lie in that step's workspace. The part may
// overwrite the workspace past the anchor, and the step's must be at least as large as the part's.
std::unique_ptr<CudaKernel> build_epilogue(const Loop& loop, const Operand& anchor,
                                           Builder& builder);

// product/
KernelBuilder<> build_dot;
StrideRule dot_accepts_strides;
ListBuilder<> build_block_product, build_dequantize;
bool suits_block_product(const Node& product, const Properties& properties);

// conv/
KernelBuilder<> build_conv;
KernelBuilder<Pass> build_library_conv;
ListBuilder<Pass> build_window;
bool conv_accepts_strides(const Node& conv, size_t input, IntSpan strides, Pass pass);

// attention/
ListBuilder<Pass> build_attention;
bool suits_attention(const Node& attention, const Properties& properties, Pass pass);

// index/
ListBuilder<TransfersOf*> build_transfers;
ListBuilder<IndexingOf*> build_gather, build_scatter;

// row/
ListBuilder<> build_arg_reduce, build_scan, build_sort, build_norm;
ListBuilder</*is_log*/ bool> build_softmax;
bool suits_softmax(const Node& softmax, const Properties& properties);
bool suits_norm(const Node& norm, const Properties& properties);

// Of the lines of a contiguous x. The results are [outer, kept, inner].
struct Sort {
  Pointer x;
  Pointer values;
  Pointer indices;
  DType dtype;
  Extent extent;
  int64_t kept;
  bool descending;
};

void add_sort(Launches& launches, const Sort& sort);

// runtime/
KernelBuilder<> build_custom, build_control;
// Runs the CPU's kernel, for a row with dense inputs and no epilogue.
KernelBuilder<> build_on_host;

}  // namespace tenon::cuda
