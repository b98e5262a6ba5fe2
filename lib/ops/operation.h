// What the elementwise ops are built from: recording one operation, and running a formula of
// several so that it rounds as one would.
#pragma once

#include <array>

#include "graph/tensor.h"
#include "ops/promotion.h"

namespace tenon::ops {

// One node of `dtype`, on operands of any real types. It is weak if they all are.
Tensor unary(Opcode opcode, const Tensor& x, DType dtype);
Tensor binary(Opcode opcode, const Tensor& a, const Tensor& b, DType dtype);

// The shape that `a` and `b` broadcast to. Throws if there is none.
Shape broadcast_shape(const Tensor& a, const Tensor& b);
// `result_type`, for ops that refuse complex operands.
DType real_result_type(const Tensor& a, const Tensor& b);

// The type of a float op whose operands promote to `dtype`.
constexpr DType floating(DType dtype, bool weak) {
  if (is_differentiable(dtype)) return dtype;
  return weak ? DType::kF64 : DType::kF32;
}

// A cast, after which `x` is weak if `weak` says so.
Tensor convert(const Tensor& x, DType dtype, bool weak);

// The largest finite f32 or f64.
double largest(DType dtype);

// 1 or -1, by the sign bit, with no gradient. `x * unit_sign(x)` is a magnitude whose derivatives
// at 0 are those of one side, where `abs` has 0.
Tensor unit_sign(const Tensor& x);

// Calls `formula` on the operands as one float or complex type. Halves go through it as f32, so
// that the result rounds once.
template <class Formula, class... Operands>
Tensor in_full_precision(Formula formula, const Operands&... operands) {
  bool weak = (operands.is_weak() && ...);
  DType dtype = floating(result_type(std::array{operands...}), weak);
  return convert(formula(convert(operands, compute_type(dtype), weak)...), dtype, weak);
}

// The same, for a formula of one real operand.
template <class Formula>
Tensor real_function(const Tensor& x, Formula formula) {
  require_real(x, "x");
  return in_full_precision(formula, x);
}

}  // namespace tenon::ops
