// Roots, exponentials, logarithms and trigonometry.
#include <cmath>
#include <numbers>

#include "ops/complex.h"
#include "ops/elementwise.h"
#include "ops/operation.h"

namespace tenon::ops {
namespace {

using ComplexFormula = parts::Complex (*)(const parts::Complex&);

// Past this, x * x + 1 is x * x even in f64.
constexpr double kHuge = 0x1p28;

Tensor elementary(Opcode opcode, ComplexFormula on_parts, const Tensor& x) {
  if (is_complex(x.dtype())) return parts::join(on_parts(parts::split(x)));
  return unary(opcode, x, floating(x.dtype(), x.is_weak()));
}

Tensor composed(Tensor (*on_reals)(const Tensor&), ComplexFormula on_parts, const Tensor& x) {
  if (is_complex(x.dtype())) return parts::join(on_parts(parts::split(x)));
  return in_full_precision(on_reals, x);
}

// Dividing by the nearest whole power of the base first makes those powers come out exact.
Tensor logarithm(const Tensor& x, double base) {
  auto formula = [base](const Tensor& wide) {
    double scale = 1 / std::log(base);
    if (is_complex(wide.dtype())) return log(wide) * scale;
    double bound = std::floor(std::log(largest(wide.dtype())) * scale) - 2;
    Tensor power = clamp(round(stop_gradient(log(wide) * scale)), -bound, bound);
    return power + log(wide / pow(base, power)) * scale;
  };
  return in_full_precision(formula, x);
}

// expm1(x / 2). Below -40 that is -1 even in f64, and is held flat, or its slope of 0 would meet
// the infinite gradient of an overflow.
Tensor half_expm1(const Tensor& x) {
  Tensor half = 0.5 * x;
  return expm1(where(lt(half, -40), -40, half));
}

// From the half angle, so that these overflow only when their results do.
Tensor real_sinh(const Tensor& x) {
  Tensor up = half_expm1(x);
  Tensor down = half_expm1(-x);
  return (up - down) * (0.5 * (up + down) + 1);
}

Tensor real_cosh(const Tensor& x) {
  Tensor gap = half_expm1(x) - half_expm1(-x);
  return 1 + 0.5 * gap * gap;
}

// log(1 + excess), where `excess` is known only while `x` is not huge, and 2x - 1 after that.
Tensor log_of_nearly_twice(const Tensor& x, const Tensor& is_huge, const Tensor& excess) {
  Tensor logarithm = log1p(where(is_huge, x - 1, excess));
  return where(is_huge, logarithm + std::numbers::ln2, logarithm);
}

Tensor real_asinh(const Tensor& x) {
  Tensor side = unit_sign(x);
  Tensor size = x * side;
  Tensor is_huge = gt(size, kHuge);
  Tensor modest = where(is_huge, 0, size);
  Tensor squared = square(modest);
  return side * log_of_nearly_twice(size, is_huge, modest + squared / (1 + sqrt(1 + squared)));
}

Tensor real_acosh(const Tensor& x) {
  Tensor is_huge = gt(x, kHuge);
  Tensor above_one = where(is_huge, 1, x - 1);
  return log_of_nearly_twice(x, is_huge, above_one + sqrt(above_one) * sqrt(above_one + 2));
}

Tensor real_atanh(const Tensor& x) { return 0.5 * (log1p(x) - log1p(-x)); }

}  // namespace

Tensor sqrt(const Tensor& x) { return elementary(Opcode::kSqrt, parts::sqrt, x); }
Tensor exp(const Tensor& x) { return elementary(Opcode::kExp, parts::exp, x); }
Tensor expm1(const Tensor& x) { return elementary(Opcode::kExpm1, parts::expm1, x); }
Tensor log(const Tensor& x) { return elementary(Opcode::kLog, parts::log, x); }
Tensor log1p(const Tensor& x) { return elementary(Opcode::kLog1p, parts::log1p, x); }
Tensor sin(const Tensor& x) { return elementary(Opcode::kSin, parts::sin, x); }
Tensor cos(const Tensor& x) { return elementary(Opcode::kCos, parts::cos, x); }
Tensor tan(const Tensor& x) { return elementary(Opcode::kTan, parts::tan, x); }
Tensor asin(const Tensor& x) { return elementary(Opcode::kAsin, parts::asin, x); }
Tensor acos(const Tensor& x) { return elementary(Opcode::kAcos, parts::acos, x); }
Tensor atan(const Tensor& x) { return elementary(Opcode::kAtan, parts::atan, x); }
Tensor tanh(const Tensor& x) { return elementary(Opcode::kTanh, parts::tanh, x); }

Tensor sinh(const Tensor& x) { return composed(real_sinh, parts::sinh, x); }
Tensor cosh(const Tensor& x) { return composed(real_cosh, parts::cosh, x); }
Tensor asinh(const Tensor& x) { return composed(real_asinh, parts::asinh, x); }
Tensor acosh(const Tensor& x) { return composed(real_acosh, parts::acosh, x); }
Tensor atanh(const Tensor& x) { return composed(real_atanh, parts::atanh, x); }

Tensor rsqrt(const Tensor& x) {
  return in_full_precision([](const Tensor& wide) { return 1 / sqrt(wide); }, x);
}

Tensor exp2(const Tensor& x) { return pow(2.0, x); }
Tensor log2(const Tensor& x) { return logarithm(x, 2); }
Tensor log10(const Tensor& x) { return logarithm(x, 10); }

Tensor erf(const Tensor& x) {
  require_real(x, "x");
  return unary(Opcode::kErf, x, floating(x.dtype(), x.is_weak()));
}

Tensor atan2(const Tensor& a, const Tensor& b) {
  return binary(Opcode::kAtan2, a, b, floating(real_result_type(a, b), a.is_weak() && b.is_weak()));
}

Tensor hypot(const Tensor& a, const Tensor& b) {
  real_result_type(a, b);
  return in_full_precision(
      [](const Tensor& x, const Tensor& y) {
        return parts::abs({x, y});
      },
      a, b);
}

Tensor logaddexp(const Tensor& a, const Tensor& b) {
  real_result_type(a, b);
  auto formula = [](const Tensor& x, const Tensor& y) {
    Tensor rising = lt(x, y);
    Tensor high = where(rising, y, x);
    Tensor gap = where(logical_and(eq(x, y), isinf(x)), 0, where(rising, x, y) - high);
    return high + log1p(exp(gap));
  };
  return in_full_precision(formula, a, b);
}

}  // namespace tenon::ops
