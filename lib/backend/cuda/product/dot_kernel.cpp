// Products: by cuBLASLt, or by a kernel of our own where one launch is worth more than a faster
// one.
#include <algorithm>
#include <optional>

#include "backend/cuda/kernels.h"
#include "backend/cuda/loop/simple_epilogue.h"
#include "backend/cuda/loop/stages.h"
#include "backend/cuda/product/cublas.h"
#include "backend/cuda/product/direct_sums.h"
#include "base/collapse.h"

namespace tenon::cuda {
namespace {

// A large device does this many multiply-adds from its caches in about the time of a launch.
constexpr double kMostDirectTerms = 1 << 22;
// One block at most works on a direct sum, where cuBLASLt can split a long one.
constexpr int64_t kLongestDirectSum = 1 << 14;
// Bias epilogues read whole vectors.
constexpr int64_t kBiasAlignment = 16;

// As [batch, rows, columns], if one stride walks each of those.
std::optional<Operand> as_batch(const attr::Dot& dot, size_t input, const Operand& x) {
  std::optional<Operand> matrices = as_matrices(dot, input, x);
  if (!matrices) return std::nullopt;
  IntSpan shape = matrices->shape;
  IntSpan strides = matrices->strides;
  auto axes = static_cast<size_t>(dot.batch_axes);
  auto batch = as_one_axis(shape.first(axes), strides.first(axes));
  if (!batch) return std::nullopt;
  return Operand{x.slot,
                 x.offset,
                 x.dtype,
                 {batch->size, shape[axes], shape.back()},
                 {batch->stride, strides[axes], strides.back()}};
}

// Whether our own kernel runs it. That reads halves as they are, and fuses any epilogue.
bool is_direct(const attr::Dot& dot, DType dtype, IntSpan a_shape, IntSpan result_shape) {
  size_t first_inner = a_shape.size() - dot.inner_axes;
  int64_t rows = element_count(a_shape.first(first_inner).subspan(dot.batch_axes));
  int64_t depth = element_count(a_shape.subspan(first_inner));
  int64_t columns = element_count(result_shape.subspan(first_inner));
  bool is_small = static_cast<double>(element_count(result_shape)) * depth <= kMostDirectTerms;
  bool is_thin = std::min({rows, depth, columns}) <= kDirectRows;
  return dtype == DType::kI64 || ((is_small || is_thin) && depth <= kLongestDirectSum);
}

// Keeps the order that it is stored in.
Operand widened(const Operand& matrices, Stages& stages) {
  if (!is_half(matrices.dtype)) return matrices;
  if (matrices.strides[1] != 1) return stages.copy(matrices, DType::kF32);
  return transposed(stages.copy(transposed(matrices), DType::kF32));
}

Gemm with_result(Gemm gemm, const Operand& result) {
  Shape shape = {gemm.a.shape[0], gemm.a.shape[1], gemm.b.shape[2]};
  gemm.result = {result.slot, result.offset, result.dtype, shape, contiguous_strides(shape)};
  return gemm;
}

// The product with all its epilogue, if cuBLASLt can do that. Its ReLU does not promise to keep
// NaN.
std::optional<Gemm> with_epilogue(const Gemm& gemm, const Group& group) {
  Extent columns{gemm.a.shape[0] * gemm.a.shape[1], gemm.b.shape[2], 1};
  std::optional<SimpleEpilogue> epilogue = match_simple_epilogue(group, columns);
  if (!epilogue || epilogue->relu) return std::nullopt;
  const auto& [bias, residual, relu, output] = *epilogue;
  if ((is_half(output.dtype) && output.dtype != gemm.a.dtype) ||
      (bias && (bias->dtype != output.dtype || alignment_of(*bias) < kBiasAlignment)) ||
      (residual && residual->dtype != output.dtype)) {
    return std::nullopt;
  }
  Gemm fused = with_result(gemm, output);
  fused.bias = bias;
  fused.residual = residual;
  return fused;
}

std::unique_ptr<CudaKernel> build_by_cublas(const Group& group, Gemm gemm, Builder& builder) {
  Stages stages(group, builder);
  bool lacks_type = gemm.a.dtype == DType::kBf16 && builder.properties.capability < 80;
  if (gemm.a.dtype != gemm.b.dtype || lacks_type) {
    gemm.a = widened(gemm.a, stages);
    gemm.b = widened(gemm.b, stages);
  }
  std::optional<Gemm> fused = group.has_loop() ? with_epilogue(gemm, group) : std::nullopt;
  if (auto kernel = fused ? plan_gemm(*fused, stages.scratch(), builder) : nullptr) {
    return std::move(stages).finish(std::move(kernel));
  }
  Operand anchor = stages.place_anchor();
  auto kernel = plan_gemm(with_result(gemm, anchor), stages.scratch(), builder);
  return kernel ? std::move(stages).finish(std::move(kernel), anchor) : nullptr;
}

}  // namespace

std::unique_ptr<CudaKernel> build_dot(const Group& group, Builder& builder) {
  auto dot = unpack<attr::Dot>(group.attributes);
  Operand a = as_batch(dot, 0, group.inputs[0]).value();
  Operand b = as_batch(dot, 1, group.inputs[1]).value();
  const Operand& result = group.results[0];
  if (!is_direct(dot, result.dtype, group.inputs[0].shape, result.shape)) {
    if (auto kernel = build_by_cublas(group, {a, b, {}, {}, {}, dot.math}, builder)) return kernel;
  }
  return build_direct_product(group, std::move(a), std::move(b), builder);
}

bool dot_accepts_strides(const Node& dot, size_t input, IntSpan strides) {
  auto axes = dot.get<attr::Dot>();
  const Type& type = dot.inputs[input].type();
  std::optional<Operand> matrices = as_batch(axes, input, {0, 0, type.dtype, type.shape, strides});
  return matrices && (is_direct(axes, dot.type.dtype, dot.inputs[0].shape(), dot.type.shape) ||
                      is_blas_layout(*matrices));
}

}  // namespace tenon::cuda
