#include "ops/complex.h"

#include <numbers>

#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/operation.h"

namespace tenon::ops {
namespace {

Tensor part(const Tensor& z, bool imaginary) {
  return record(Primitive::kPart, {z}, pack(attr::Part{imaginary}));
}

}  // namespace

Tensor complex(const Tensor& real, const Tensor& imag) {
  DType dtype = floating(real_result_type(real, imag), real.is_weak() && imag.is_weak());
  return binary(Opcode::kComplex, real, imag, compute_type(dtype));
}

Tensor real(const Tensor& x) { return is_complex(x.dtype()) ? part(x, false) : x; }

Tensor imag(const Tensor& x) { return is_complex(x.dtype()) ? part(x, true) : zeros_like(x); }

Tensor conj(const Tensor& x) { return is_complex(x.dtype()) ? complex(real(x), -imag(x)) : x; }

// The angle of 0 gets a gradient of 0, and that of -0.0 is 0 unless it is complex.
Tensor angle(const Tensor& x) {
  if (!is_complex(x.dtype())) return atan2(0, stop_gradient(x) + 0);
  return atan2(imag(x), real(x));
}

namespace parts {
namespace {

// z as `unit * scale`, where the larger part of `unit` is 1 or -1, so that its squares neither
// overflow nor vanish. Any constant would do as `scale`, so it has no gradient.
struct Scaled {
  Complex unit;
  Tensor scale;
};

Tensor larger_size(const Complex& z) {
  return stop_gradient(maximum(ops::abs(z.re), ops::abs(z.im)));
}

Scaled rescale(const Complex& z) {
  Tensor scale = larger_size(z);
  Tensor zero = eq(scale, 0);
  Tensor divisor = where(zero, 1, minimum(scale, largest(scale.dtype())));
  auto shrink = [&](const Tensor& x) { return where(isinf(x), unit_sign(x), x / divisor); };
  return {{where(zero, 1, shrink(z.re)), shrink(z.im)}, scale};
}

Tensor squared_abs(const Complex& z) { return square(z.re) + square(z.im); }

Tensor is_zero(const Complex& z) { return logical_and(eq(z.re, 0), eq(z.im, 0)); }

Complex choose(const Tensor& condition, const Complex& a, const Complex& b) {
  return {where(condition, a.re, b.re), where(condition, a.im, b.im)};
}

Complex times_i(const Complex& z) { return {-z.im, z.re}; }
Complex over_i(const Complex& z) { return {z.im, -z.re}; }

// A product that is 0 where `factor` is, even if `growth` has overflowed.
Tensor grow(const Tensor& factor, const Tensor& growth) {
  return factor * where(logical_and(eq(factor, 0), isinf(growth)), 1, growth);
}

}  // namespace

Complex split(const Tensor& x, DType dtype) { return split(cast(x, dtype)); }
Complex split(const Tensor& x) { return {real(x), imag(x)}; }
Tensor join(const Complex& z) { return complex(z.re, z.im); }

Complex operator+(const Complex& a, const Complex& b) { return {add(a.re, b.re), add(a.im, b.im)}; }
Complex operator-(const Complex& a, const Complex& b) { return {sub(a.re, b.re), sub(a.im, b.im)}; }
Complex operator-(const Complex& z) { return {neg(z.re), neg(z.im)}; }

Complex operator*(const Complex& a, const Complex& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

Complex operator/(const Complex& a, const Complex& b) {
  auto [unit, scale] = rescale(b);
  Tensor norm = squared_abs(unit);
  Complex product = a * Complex{unit.re / norm, -unit.im / norm};
  return {product.re / scale, product.im / scale};
}

// A gradient is multiplied by the scale before it is divided by it, so the scale keeps clear of the
// ends of the range. Infinite parts take a sum of their own, whose gradient is the limit.
Tensor abs(const Complex& z) {
  Tensor size = larger_size(z);
  double reach = size.dtype() == DType::kF64 ? 0x1p900 : 0x1p90;
  Tensor scale = clamp(size, 1 / reach, reach);
  Tensor is_infinite = logical_or(isinf(z.re), isinf(z.im));
  Tensor is_special = logical_or(is_infinite, eq(size, 0));
  Complex unit = choose(is_special, {1, 0}, {z.re / scale, z.im / scale});

  auto if_infinite = [](const Tensor& x) { return where(isinf(x), x * unit_sign(x), 0); };
  Tensor total = if_infinite(z.re) + if_infinite(z.im);
  Tensor limit = where(logical_and(isinf(z.re), isinf(z.im)), total / std::numbers::sqrt2, total);
  return where(is_special, limit, scale * ops::sqrt(squared_abs(unit)));
}

// The larger part comes from a sum with no cancellation, and the smaller from the larger.
Complex sqrt(const Complex& z) {
  Tensor is_left = lt(z.re, 0);
  Tensor larger = ops::sqrt(0.5 * where(is_left, -z.re, z.re) + abs({0.5 * z.re, 0.5 * z.im}));
  Tensor smaller = z.im / where(logical_or(eq(larger, 0), isinf(z.im)), 1, 2 * larger);
  Tensor side = unit_sign(z.im);
  return choose(is_left, {smaller * side, larger * side}, {larger, smaller});
}

Complex exp(const Complex& z) {
  Tensor length = ops::exp(z.re);
  return {length * ops::cos(z.im), grow(ops::sin(z.im), length)};
}

Complex expm1(const Complex& z) {
  return {ops::expm1(z.re) * ops::cos(z.im) - 2 * square(ops::sin(0.5 * z.im)), exp(z).im};
}

Complex log(const Complex& z) {
  auto [unit, scale] = rescale(z);
  Tensor excess = (unit.re - 1) * (unit.re + 1) + square(unit.im);
  return {ops::log(scale) + 0.5 * ops::log1p(excess), atan2(z.im, z.re)};
}

// Adding 1 would lose the low bits of a small real part.
Complex log1p(const Complex& z) {
  Complex direct = log({z.re + 1, z.im});
  Tensor is_small = lt(squared_abs(z), 0.25);
  Complex small = choose(is_small, z, {0, 0});
  Tensor careful = 0.5 * ops::log1p(small.re * (small.re + 2) + square(small.im));
  return {where(is_small, careful, direct.re), direct.im};
}

Complex pow(const Complex& base, const Complex& exponent) {
  Tensor zero = is_zero(base);
  Complex of_zero = choose(is_zero({exponent.re - 1, exponent.im}), base,
                           {ops::pow(0, stop_gradient(exponent.re)), 0});
  return choose(zero, of_zero, exp(exponent * log(choose(zero, {1, 0}, base))));
}

Complex sinh(const Complex& z) {
  return {ops::sinh(z.re) * ops::cos(z.im), grow(ops::sin(z.im), ops::cosh(z.re))};
}

Complex cosh(const Complex& z) {
  return {ops::cosh(z.re) * ops::cos(z.im), grow(ops::sin(z.im), ops::sinh(z.re))};
}

// Kahan's form, which keeps its accuracy near the poles. Past 20, tanh is 1 even in f64.
Complex tanh(const Complex& z) {
  Tensor x = clamp(z.re, -20, 20);
  Tensor tangent = ops::tan(z.im);
  Tensor sine = ops::sinh(x);
  Tensor weighted = (1 + square(tangent)) * sine;
  Tensor divisor = 1 + weighted * sine;
  return {weighted * ops::cosh(x) / divisor, tangent / divisor};
}

Complex sin(const Complex& z) { return over_i(sinh(times_i(z))); }
Complex cos(const Complex& z) { return cosh(times_i(z)); }
Complex tan(const Complex& z) { return over_i(tanh(times_i(z))); }

// The inverses are Kahan's too. The sign of a zero chooses the side of a branch cut.
Complex asin(const Complex& z) {
  Complex below = sqrt({1 - z.re, -z.im});
  Complex above = sqrt({1 + z.re, z.im});
  return {atan2(z.re, (below * above).re), ops::asinh(below.re * above.im - below.im * above.re)};
}

Complex acos(const Complex& z) {
  Complex below = sqrt({1 - z.re, -z.im});
  Complex above = sqrt({1 + z.re, z.im});
  return {2 * atan2(below.re, above.re), ops::asinh(above.re * below.im - above.im * below.re)};
}

Complex acosh(const Complex& z) {
  Complex below = sqrt({z.re - 1, z.im});
  Complex above = sqrt({z.re + 1, z.im});
  return {ops::asinh(below.re * above.re + below.im * above.im), 2 * atan2(below.im, above.re)};
}

Complex atanh(const Complex& z) {
  Complex twice = log1p(z) - log1p(-z);
  return {0.5 * twice.re, 0.5 * twice.im};
}

Complex asinh(const Complex& z) { return over_i(asin(times_i(z))); }
Complex atan(const Complex& z) { return over_i(atanh(times_i(z))); }

}  // namespace parts
}  // namespace tenon::ops
