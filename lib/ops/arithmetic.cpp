// Casts, arithmetic and rounding.
#include <functional>

#include "ops/complex.h"
#include "ops/elementwise.h"
#include "ops/integers.h"
#include "ops/operation.h"

namespace tenon::ops {
namespace {

template <class Formula>
[[gnu::noinline]] Tensor on_parts(Formula formula, const Tensor& a, const Tensor& b, DType dtype) {
  broadcast_shape(a, b);  // So that an error names the operands, and not their parts.
  return parts::join(formula(parts::split(a, dtype), parts::split(b, dtype)));
}

// Multiplies or divides each part of `z` by a real number.
Tensor scale_parts(Opcode opcode, const Tensor& z, const Tensor& factor, DType dtype) {
  broadcast_shape(z, factor);
  return complex(binary(opcode, real(z), factor, real_type(dtype)),
                 binary(opcode, imag(z), factor, real_type(dtype)));
}

DType number_type(const Tensor& a, const Tensor& b, DType dtype) {
  if (dtype == DType::kBool) {
    fail(Code::kTypeMismatch, "an operand must be a number, but they are ", a, " and ", b);
  }
  return dtype;
}

// For an op whose result would be wrong, and not merely wrapped, if a number wrapped first.
Tensor checked_binary(Opcode opcode, const Tensor& a, const Tensor& b, DType dtype) {
  if (!is_integer(dtype)) return binary(opcode, a, b, dtype);
  return binary(opcode, require_held(a, dtype), require_held(b, dtype), dtype);
}

Tensor rounding(Opcode opcode, const Tensor& x) {
  require_real(x, "x");
  return is_float(x.dtype()) ? unary(opcode, x, x.dtype()) : x;
}

// Unlike `maximum`, this gives `x` the whole gradient where it equals the bound.
Tensor limit(const Tensor& x, const Tensor& bound, const Tensor& is_past) {
  return where(is_float(bound.dtype()) ? logical_or(is_past, isnan(bound)) : is_past, bound, x);
}

Tensor raised_to(const Tensor& x, const Tensor& min) {
  return limit(x, as_lower_bound(min, real_result_type(x, min)), lt(x, min));
}

Tensor lowered_to(const Tensor& x, const Tensor& max) {
  return limit(x, as_upper_bound(max, real_result_type(x, max)), gt(x, max));
}

}  // namespace

Tensor cast(const Tensor& x, DType dtype) { return convert(x, dtype, false); }

Tensor add(const Tensor& a, const Tensor& b) {
  DType dtype = result_type(a, b);
  if (is_complex(dtype)) return on_parts(std::plus(), a, b, dtype);
  return binary(Opcode::kAdd, a, b, dtype);
}

Tensor sub(const Tensor& a, const Tensor& b) {
  DType dtype = number_type(a, b, result_type(a, b));
  if (is_complex(dtype)) return on_parts(std::minus(), a, b, dtype);
  return binary(Opcode::kSub, a, b, dtype);
}

Tensor mul(const Tensor& a, const Tensor& b) {
  DType dtype = result_type(a, b);
  if (!is_complex(dtype)) return binary(Opcode::kMul, a, b, dtype);
  if (!is_complex(a.dtype())) return scale_parts(Opcode::kMul, b, a, dtype);
  if (!is_complex(b.dtype())) return scale_parts(Opcode::kMul, a, b, dtype);
  return on_parts(std::multiplies(), a, b, dtype);
}

Tensor div(const Tensor& a, const Tensor& b) {
  DType dtype = floating(result_type(a, b), a.is_weak() && b.is_weak());
  if (!is_complex(dtype)) return binary(Opcode::kDiv, a, b, dtype);
  if (!is_complex(b.dtype())) return scale_parts(Opcode::kDiv, a, b, dtype);
  return on_parts(std::divides(), a, b, dtype);
}

Tensor floor_divide(const Tensor& a, const Tensor& b) {
  return checked_binary(Opcode::kFloorDivide, a, b, number_type(a, b, real_result_type(a, b)));
}

Tensor remainder(const Tensor& a, const Tensor& b) {
  return checked_binary(Opcode::kRemainder, a, b, number_type(a, b, real_result_type(a, b)));
}

Tensor fmod(const Tensor& a, const Tensor& b) {
  if (is_float(real_result_type(a, b))) {
    auto formula = [](const Tensor& dividend, const Tensor& divisor) {
      Tensor side = unit_sign(dividend);
      return remainder(dividend * side, abs(divisor)) * side;
    };
    return in_full_precision(formula, a, b);
  }
  Tensor floored = remainder(a, b);
  return where(logical_and(floored, ne(lt(a, 0), lt(floored, 0))), floored - b, floored);
}

Tensor pow(const Tensor& base, const Tensor& exponent) {
  DType dtype = number_type(base, exponent, result_type(base, exponent));
  if (is_complex(dtype)) return on_parts(parts::pow, base, exponent, dtype);
  return checked_binary(Opcode::kPow, base, exponent, dtype);
}

Tensor neg(const Tensor& x) {
  if (is_complex(x.dtype())) return parts::join(-parts::split(x));
  if (x.dtype() == DType::kBool) fail(Code::kTypeMismatch, "x must be a number, but is ", x);
  return unary(Opcode::kNeg, x, x.dtype());
}

Tensor abs(const Tensor& x) {
  if (is_complex(x.dtype())) return parts::abs(parts::split(x));
  return info(x.dtype()).is_signed ? unary(Opcode::kAbs, x, x.dtype()) : x;
}

Tensor sign(const Tensor& x) {
  if (is_complex(x.dtype())) {
    Tensor zero = eq(x, 0);
    return where(zero, 0, x / where(zero, 1, abs(x)));
  }
  if (x.dtype() == DType::kBool) return x;
  Tensor rest = stop_gradient(x);
  return where(gt(x, 0), 1, info(x.dtype()).is_signed ? where(lt(x, 0), -1, rest) : rest);
}

Tensor copysign(const Tensor& magnitude, const Tensor& sign) {
  DType dtype = floating(real_result_type(magnitude, sign), magnitude.is_weak() && sign.is_weak());
  return binary(Opcode::kCopySign, magnitude, sign, dtype);
}

Tensor square(const Tensor& x) { return x * x; }

Tensor reciprocal(const Tensor& x) { return 1 / x; }

Tensor maximum(const Tensor& a, const Tensor& b) {
  DType dtype = real_result_type(a, b);
  return checked_binary(Opcode::kMaximum, as_lower_bound(a, dtype), as_lower_bound(b, dtype),
                        dtype);
}

Tensor minimum(const Tensor& a, const Tensor& b) {
  DType dtype = real_result_type(a, b);
  return checked_binary(Opcode::kMinimum, as_upper_bound(a, dtype), as_upper_bound(b, dtype),
                        dtype);
}

Tensor clamp(const Tensor& x, const Tensor& min, const Tensor& max) {
  if (!min && !max) fail(Code::kInvalidArgument, "min and max are both absent");
  Tensor raised = min ? raised_to(x, min) : x;
  Tensor result = max ? lowered_to(raised, max) : raised;
  if (x.node().lineage.absent_gradient)
    result.node().lineage.absent_gradient = true;  // Clipping by value.
  return result;
}

// Measuring from the nearer end makes both ends exact.
Tensor lerp(const Tensor& start, const Tensor& end, const Tensor& weight) {
  auto formula = [](const Tensor& from, const Tensor& to, const Tensor& fraction) {
    Tensor near_start = lt(real(fraction), 0.5);
    return where(near_start, from, to) + where(near_start, fraction, fraction - 1) * (to - from);
  };
  return in_full_precision(formula, start, end, weight);
}

Tensor floor(const Tensor& x) { return rounding(Opcode::kFloor, x); }
Tensor ceil(const Tensor& x) { return rounding(Opcode::kCeil, x); }
Tensor round(const Tensor& x) { return rounding(Opcode::kRound, x); }
Tensor trunc(const Tensor& x) { return rounding(Opcode::kTrunc, x); }

}  // namespace tenon::ops
