#include "backend/cuda/product/dot_kernel.h"

#include <algorithm>
#include <optional>

#include "backend/cuda/loop/simple_epilogue.h"
#include "backend/cuda/loop/stages.h"
#include "backend/cuda/product/cublas.h"
#include "backend/cuda/product/direct_sums.h"

namespace tenon::cuda {
namespace {

// A large device does this many multiply-adds from its caches in about the time of a launch.
constexpr double kMostDirectTerms = 1 << 22;
// One block at most works on a direct sum, where cuBLASLt can split a long one.
constexpr int64_t kLongestDirectSum = 1 << 14;
// Bias epilogues read whole vectors.
constexpr int64_t kBiasAlignment = 16;

// The axes of an input that make up its batch, its rows and its columns.
std::array<size_t, 4> cuts_of(const attr::Dot& dot, size_t input, size_t rank) {
  auto batch = static_cast<size_t>(dot.batch_axes);
  return {0, batch, input == 0 ? rank - dot.inner_axes : batch + dot.inner_axes, rank};
}

// As [batch, rows, columns], if one stride walks each of those.
std::optional<Operand> as_matrices(const attr::Dot& dot, size_t input, const Operand& x) {
  std::array cuts = cuts_of(dot, input, x.shape.size());
  Operand matrices{x.slot, x.offset, x.dtype, {1, 1, 1}, {0, 0, 0}};
  bool is_empty = element_count(x.shape) == 0;
  for (size_t part = 0; part < 3; ++part) {
    int64_t& size = matrices.shape[part];
    int64_t& stride = matrices.strides[part];
    for (size_t axis = cuts[part + 1]; axis-- > cuts[part]; size *= x.shape[axis]) {
      if (x.shape[axis] == 1 || is_empty) continue;
      if (size == 1) stride = x.strides[axis];
      if (x.strides[axis] != stride * size) return std::nullopt;
    }
  }
  return matrices;
}

// Whether our own kernel runs it. That reads halves as they are, and fuses any epilogue.
bool is_direct(const attr::Dot& dot, DType dtype, IntSpan a_shape, IntSpan result_shape) {
  std::array cuts = cuts_of(dot, 0, a_shape.size());
  int64_t rows = element_count(a_shape.subspan(cuts[1], cuts[2] - cuts[1]));
  int64_t depth = element_count(a_shape.subspan(cuts[2]));
  int64_t columns = element_count(result_shape.subspan(cuts[2]));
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
  std::optional<SimpleEpilogue> epilogue = match_simple_epilogue(group);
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
  Operand a = as_matrices(dot, 0, group.inputs[0]).value();
  Operand b = as_matrices(dot, 1, group.inputs[1]).value();
  const Operand& result = group.results[0];
  if (!is_direct(dot, result.dtype, group.inputs[0].shape, result.shape)) {
    if (auto kernel = build_by_cublas(group, {a, b, {}, {}, {}, dot.math}, builder)) return kernel;
  }
  return build_direct_product(group, std::move(a), std::move(b), builder);
}

bool dot_accepts_strides(const Node& dot, size_t input, IntSpan strides) {
  auto axes = dot.get<attr::Dot>();
  const Type& type = dot.inputs[input].type();
  std::optional<Operand> matrices =
      as_matrices(axes, input, {0, 0, type.dtype, type.shape, strides});
  return matrices && (is_direct(axes, dot.type.dtype, dot.inputs[0].shape(), dot.type.shape) ||
                      is_blas_layout(*matrices));
}

}  // namespace tenon::cuda
