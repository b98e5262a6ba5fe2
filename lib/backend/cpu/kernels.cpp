// The table of kernels. A short builder may stand here, and a long one goes in its family's folder.
#include "backend/cpu/kernels.h"

#include "graph/attention.h"
#include "plan/custom_group.h"

namespace tenon::cpu {
namespace {

std::unique_ptr<CpuKernel> build_custom(const Group& group, Simd /*simd*/) {
  size_t heap = heap_bytes_of(group.inputs, group.results, group.attributes);
  return kernel_from({.heap = heap}, [group](const Launch& launch) {
    Turn::Stall stall(launch.bindings.turn, Turn::Stall::Cause::kCallback);
    compute_custom(group, [&](const Operand& operand) { return Pointer(operand).in(launch); });
  });
}

bool all_but_weight(const Node& /*conv*/, size_t input, IntSpan /*strides*/) { return input == 0; }

bool is_along_rows(const Node& softmax) {
  return extent_along(softmax.type.shape, softmax.get<attr::Along>().axis).inner == 1;
}

bool has_elements(const Node& attention) { return !is_empty_attention(attention); }

bool rounds(const Node& product) { return product.get<attr::BlockProduct>().rounds; }

// clang-format off
constexpr KernelTable<KernelRow<KernelBuilder<>>> kKernels = {
    {Primitive::kElementwise, build_loop},
    {Primitive::kRandomBits, build_random_bits, dense_inputs, Epilogue::kFused},
    {Primitive::kCustom, build_custom},
    {Primitive::kScanLoop, build_control},
    {Primitive::kWhileLoop, build_control},
    {Primitive::kCond, build_control},
    {Primitive::kRecompute, kDecompose},

    {Primitive::kDot, build_dot, dot_accepts_strides, Epilogue::kFused},
    {Primitive::kQuantized, kDecompose},
    {Primitive::kDequantize, build_dequantize},
    {Primitive::kBlockProduct, build_block_product, dense_inputs, Epilogue::kFused, rounds},
    {Primitive::kByteProduct, build_byte_product, dense_inputs, Epilogue::kFused},
    {Primitive::kConv, with<build_conv, Pass::kForward>, all_but_weight, Epilogue::kFused},
    {Primitive::kConvInput, with<build_conv, Pass::kInputGradient>, all_but_weight,
     Epilogue::kFused},
    {Primitive::kConvWeight, build_conv_weight, any_strides, Epilogue::kFused},
    {Primitive::kReduceWindow, with<build_window, Pass::kForward>},
    {Primitive::kSpreadWindow, with<build_window, Pass::kInputGradient>},
    {Primitive::kAttention, build_attention, any_strides, Epilogue::kNone, has_elements},
    {Primitive::kAttentionGradient, build_attention_gradient, any_strides, Epilogue::kNone,
     has_elements},

    {Primitive::kCholesky, build_linalg},
    {Primitive::kLu, build_linalg},
    {Primitive::kTriangularSolve, build_linalg},
    {Primitive::kQr, build_linalg},
    {Primitive::kEigh, build_linalg},
    {Primitive::kEig, build_linalg},
    {Primitive::kSvd, build_linalg},
    {Primitive::kLuSolve, kDecompose},
    {Primitive::kSvdSolve, kDecompose},
    {Primitive::kDeterminant, kDecompose},
    {Primitive::kMatrixExp, kDecompose},

    {Primitive::kConcatenate, with<build_transfers, concatenate_transfers>, any_strides},
    {Primitive::kPad, with<build_transfers, pad_transfers>, any_strides},
    {Primitive::kGather, with<build_gather, gather_indexing>, any_strides},
    {Primitive::kScatter, with<build_scatter, scatter_indexing>, any_strides},
    {Primitive::kDynamicSlice, with<build_gather, dynamic_slice_indexing>, any_strides},
    {Primitive::kDynamicUpdateSlice, with<build_scatter, dynamic_update_indexing>, any_strides},

    {Primitive::kArgReduce, build_arg_reduce},
    {Primitive::kScan, build_scan},
    {Primitive::kSort, build_sort},
    {Primitive::kFft, build_fft, any_strides},
    {Primitive::kSpecial, kDecompose},
    {Primitive::kSoftmax, with<build_softmax, false>, dense_inputs, Epilogue::kNone, is_along_rows},
    {Primitive::kLogSoftmax, with<build_softmax, true>, dense_inputs, Epilogue::kNone,
     is_along_rows},
    {Primitive::kLayerNorm, build_norm},
    {Primitive::kRmsNorm, build_norm},
};
// clang-format on

}  // namespace

const KernelRow<KernelBuilder<>>& kernel_for(Primitive primitive) { return kKernels[primitive]; }

}  // namespace tenon::cpu
