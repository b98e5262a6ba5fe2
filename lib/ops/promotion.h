// What type and shape several operands give together: PyTorch's promotion, NumPy's broadcasting.
#pragma once

#include <string_view>

#include "graph/sizes.h"

namespace tenon::ops {

// The narrowest type of the higher category that holds both. Throws for u64 with a signed integer.
DType promote(DType a, DType b);

// What a weak scalar becomes when no operand gives it a type: f32 for an f64, and i64 for an i64.
DType settled_type(const Tensor& x);

// The type of an op on `operands`. A weak scalar counts only if its category is the highest, and a
// rank-0 tensor only if its category is above those of the tensors that have axes.
DType result_type(TensorSpan operands);
DType result_type(const Tensor& a, const Tensor& b);

// The type in which sums and products of `dtype` accumulate: f32 for halves, i64 for bool and the
// integers but u64, and otherwise `dtype`.
DType accumulator_type(DType dtype);

// `x`, with each dimension that is not 1 required to equal that of `shape`, counting from the end.
Tensor conform(const Tensor& x, IntSpan shape);

// Each throws if the argument called `name` has a type outside its kinds.
void require_real(const Tensor& x, std::string_view name);
void require_float(const Tensor& x, std::string_view name);

}  // namespace tenon::ops
