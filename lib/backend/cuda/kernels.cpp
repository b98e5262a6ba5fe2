// The table of kernels. A short builder may stand here, and a long one goes in its family's folder.
#include "backend/cuda/kernels.h"

namespace tenon::cuda {
namespace {

std::unique_ptr<CudaKernel> build_random_bits(const Group& group, Builder& builder) {
  constexpr int64_t kBlockBytes = 16;
  const Operand& result = group.results[0];
  int64_t bytes = byte_count(result.dtype, result.shape);
  Launches launches(builder);
  launches.add(instance("philox.cuh", "RandomBits"), threads_for(divide_up(bytes, kBlockBytes)),
               Parameter({result, group.inputs[0]}, bytes));
  return launches.finish();
}

// clang-format off
constexpr KernelTable<KernelRow<KernelBuilder<>, Properties>> kKernels = {
    {Primitive::kElementwise, build_loop},
    {Primitive::kRandomBits, build_random_bits},
    {Primitive::kCustom, build_custom},

    {Primitive::kDot, build_dot, dot_accepts_strides, Epilogue::kFused},
    {Primitive::kConv, build_conv, with<conv_accepts_strides, Pass::kForward>, Epilogue::kFused},
    {Primitive::kConvInput, with<build_library_conv, Pass::kInputGradient>,
     with<conv_accepts_strides, Pass::kInputGradient>, Epilogue::kFused},
    {Primitive::kConvWeight, with<build_library_conv, Pass::kWeightGradient>,
     with<conv_accepts_strides, Pass::kWeightGradient>, Epilogue::kFused},
    {Primitive::kReduceWindow, with<build_window, Pass::kForward>},
    {Primitive::kSpreadWindow, with<build_window, Pass::kInputGradient>},
    {Primitive::kAttention, with<build_attention, Pass::kForward>, any_strides, Epilogue::kNone,
     with<suits_attention, Pass::kForward>},
    {Primitive::kAttentionGradient, with<build_attention, Pass::kInputGradient>, any_strides,
     Epilogue::kNone, with<suits_attention, Pass::kInputGradient>},

    {Primitive::kConcatenate, with<build_transfers, concatenate_transfers>, any_strides},
    {Primitive::kPad, with<build_transfers, pad_transfers>, any_strides},
    {Primitive::kGather, with<build_gather, gather_indexing>, any_strides},
    {Primitive::kScatter, with<build_scatter, scatter_indexing>, any_strides},
    {Primitive::kDynamicSlice, with<build_gather, dynamic_slice_indexing>, any_strides},
    {Primitive::kDynamicUpdateSlice, with<build_scatter, dynamic_update_indexing>, any_strides},

    {Primitive::kArgReduce, build_arg_reduce},
    {Primitive::kScan, build_scan},
    {Primitive::kSort, build_sort},
    {Primitive::kSoftmax, with<build_softmax, false>, dense_inputs, Epilogue::kNone, suits_softmax},
    {Primitive::kLogSoftmax, with<build_softmax, true>, dense_inputs, Epilogue::kNone,
     suits_softmax},
    {Primitive::kLayerNorm, build_norm, dense_inputs, Epilogue::kNone, suits_norm},
    {Primitive::kRmsNorm, build_norm, dense_inputs, Epilogue::kNone, suits_norm},
};
// clang-format on

}  // namespace

const KernelRow<KernelBuilder<>, Properties>& kernel_for(Primitive primitive) {
  return kKernels[primitive];
}

}  // namespace tenon::cuda
