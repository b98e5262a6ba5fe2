// The table of kernels. A short builder may stand here, and a long one goes in its family's folder.
#include "backend/cuda/kernels.h"

namespace tenon::cuda {
namespace {

void build_random_bits(const Group& group, Launches& launches) {
  constexpr int64_t kBlockBytes = 16;
  const Operand& result = group.results[0];
  int64_t keys = element_count(group.inputs[0].shape) / 2;
  int64_t bytes = byte_count(result.dtype, result.shape) / keys;
  int64_t blocks = divide_up(bytes, kBlockBytes);
  launches.add(instance("philox.cuh", "RandomBits"), threads_for(keys * blocks),
               Parameter({result, group.inputs[0]}, bytes, blocks, keys));
}

// The kernel that is the launches that `kBuild` lists.
template <auto kBuild, auto... kDifference>
std::unique_ptr<CudaKernel> listed(const Group& group, Builder& builder) {
  Launches launches(builder);
  kBuild(group, launches, kDifference...);
  return launches.finish();
}

// clang-format off
constexpr KernelTable<KernelRow<KernelBuilder<>, Properties>> kKernels = {
    {Primitive::kElementwise, listed<build_loop>},
    {Primitive::kRandomBits, listed<build_random_bits>},
    {Primitive::kCustom, build_custom},
    {Primitive::kScanLoop, build_control},
    {Primitive::kWhileLoop, build_control},
    {Primitive::kCond, build_control},
    {Primitive::kRecompute, kDecompose},

    {Primitive::kDot, build_dot, dot_accepts_strides, Epilogue::kFused},
    {Primitive::kQuantized, kDecompose},
    {Primitive::kDequantize, listed<build_dequantize>},
    {Primitive::kBlockProduct, listed<build_block_product>, dense_inputs, Epilogue::kNone,
     suits_block_product},
    {Primitive::kByteProduct, kDecompose},
    {Primitive::kConv, build_conv, with<conv_accepts_strides, Pass::kForward>, Epilogue::kFused},
    {Primitive::kConvInput, with<build_library_conv, Pass::kInputGradient>,
     with<conv_accepts_strides, Pass::kInputGradient>, Epilogue::kFused},
    {Primitive::kConvWeight, with<build_library_conv, Pass::kWeightGradient>,
     with<conv_accepts_strides, Pass::kWeightGradient>, Epilogue::kFused},
    {Primitive::kReduceWindow, listed<build_window, Pass::kForward>},
    {Primitive::kSpreadWindow, listed<build_window, Pass::kInputGradient>},
    {Primitive::kAttention, listed<build_attention, Pass::kForward>, any_strides, Epilogue::kNone,
     with<suits_attention, Pass::kForward>},
    {Primitive::kAttentionGradient, listed<build_attention, Pass::kInputGradient>, any_strides,
     Epilogue::kNone, with<suits_attention, Pass::kInputGradient>},

    {Primitive::kCholesky, build_on_host},
    {Primitive::kLu, build_on_host},
    {Primitive::kTriangularSolve, build_on_host},
    {Primitive::kQr, build_on_host},
    {Primitive::kEigh, build_on_host},
    {Primitive::kEig, build_on_host},
    {Primitive::kSvd, build_on_host},
    {Primitive::kLuSolve, kDecompose},
    {Primitive::kSvdSolve, kDecompose},
    {Primitive::kDeterminant, kDecompose},
    {Primitive::kMatrixExp, kDecompose},

    {Primitive::kConcatenate, listed<build_transfers, concatenate_transfers>, any_strides},
    {Primitive::kPad, listed<build_transfers, pad_transfers>, any_strides},
    {Primitive::kGather, listed<build_gather, gather_indexing>, any_strides},
    {Primitive::kScatter, listed<build_scatter, scatter_indexing>, any_strides},
    {Primitive::kDynamicSlice, listed<build_gather, dynamic_slice_indexing>, any_strides},
    {Primitive::kDynamicUpdateSlice, listed<build_scatter, dynamic_update_indexing>, any_strides},

    {Primitive::kArgReduce, listed<build_arg_reduce>},
    {Primitive::kScan, listed<build_scan>},
    {Primitive::kSort, listed<build_sort>},
    {Primitive::kFft, build_on_host},
    {Primitive::kSpecial, kDecompose},
    {Primitive::kSoftmax, listed<build_softmax, false>, dense_inputs, Epilogue::kNone,
     suits_softmax},
    {Primitive::kLogSoftmax, listed<build_softmax, true>, dense_inputs, Epilogue::kNone,
     suits_softmax},
    {Primitive::kLayerNorm, listed<build_norm>, dense_inputs, Epilogue::kNone, suits_norm},
    {Primitive::kRmsNorm, listed<build_norm>, dense_inputs, Epilogue::kNone, suits_norm},
};
// clang-format on

}  // namespace

const KernelRow<KernelBuilder<>, Properties>& kernel_for(Primitive primitive) {
  return kKernels[primitive];
}

}  // namespace tenon::cuda
