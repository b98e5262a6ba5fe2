// Matrix products by cuBLASLt.
#pragma once

#include <memory>
#include <optional>

#include "backend/cuda/kernel.h"

namespace tenon::cuda {

// result = a b + bias + residual, for each matrix of a batch. The operands have one type. The
// other three have that type too, or are f32 when it is f16 or bf16.
struct Gemm {
  Operand a;       // [batch, rows, depth]
  Operand b;       // [batch, depth, columns]
  Operand result;  // [batch, rows, columns], and contiguous.
  std::optional<Operand> bias;
  std::optional<Operand> residual;
  Math math = Math::kFp32;
};

// Whether cuBLASLt can read a batch of matrices where it lies.
bool is_blas_layout(const Operand& matrices);

// Null if cuBLASLt has no algorithm for it. The kernel uses the workspace from `scratch` on.
std::unique_ptr<CudaKernel> plan_gemm(const Gemm& gemm, int64_t scratch, Builder& builder);

}  // namespace tenon::cuda
