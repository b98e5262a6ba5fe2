// Every formula computes in f64, so an f32 result loses nothing to cancellation, and only needs
// shorter polynomials. That of digamma and the slopes are differentiated, so each of their branches
// gets a harmless argument where it is not taken.
#include "ops/special_definition.h"

#include <cmath>
#include <numbers>
#include <vector>

#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/shape.h"
#include "ops/special.h"
#include "ops/special_coefficients.h"

namespace tenon::ops {
namespace {

using std::numbers::pi;

// From here on, the gamma functions have their asymptotic forms.
constexpr int kStirlingStart = 8;
// And beyond here, i0 has its own.
constexpr double kBesselTailStart = 12;

const SpecialCoefficients& coefficients_for(DType dtype) {
  return dtype == DType::kF32 ? kSingleCoefficients : kDoubleCoefficients;
}

Tensor polynomial(const Tensor& x, std::span<const double> coefficients) {
  Tensor sum = coefficients.back();
  for (size_t i = coefficients.size() - 1; i-- > 0;) sum = sum * x + coefficients[i];
  return sum;
}

// The derivative of x^power times a polynomial, over x^(power - 1).
Tensor polynomial_slope(const Tensor& x, std::span<const double> coefficients, double power) {
  std::vector<double> weighted;
  for (double coefficient : coefficients) weighted.push_back(coefficient * power++);
  return polynomial(x, weighted);
}

// A small argument moves in whole steps to within 1/2 of 2, and a negative one is reflected.
Tensor spell_lgamma(const Tensor& x, const SpecialCoefficients& fits) {
  Tensor is_reflected = lt(x, -0.5);
  Tensor y = where(is_reflected, -x, x);
  Tensor whole = round(y);
  Tensor rest = y - whole;
  Tensor is_below = lt(whole, 2);
  Tensor is_large = ge(y, kStirlingStart);

  Tensor steps = where(is_below, abs(y) * where(eq(whole, 0), 1 + y, 1), 1);
  for (int step = 1; step + 2 <= kStirlingStart; ++step) {
    steps = steps * where(ge(whole, step + 2), y - step, 1);
  }
  Tensor logarithm = log(where(is_large, y, steps));
  Tensor small = rest * polynomial(rest, fits.lgamma) + where(is_below, -logarithm, logarithm);
  Tensor inverse = 1 / y;
  Tensor large =
      (y - 0.5) * (logarithm - 1) +
      (0.5 * std::log(2 * pi) - 0.5 + inverse * polynomial(square(inverse), fits.stirling));
  Tensor direct = where(is_large, large, small);
  Tensor reflected = log(pi / (y * sin(pi * abs(rest)))) - direct;
  return where(is_reflected, where(eq(y, whole), HUGE_VAL, reflected), direct);
}

// A small argument moves in whole steps to between 1 and 2, where the root is.
Tensor spell_digamma(const Tensor& x, const SpecialCoefficients& fits) {
  Tensor is_reflected = lt(x, 0);
  Tensor y = where(is_reflected, 1 - x, x);
  Tensor is_large = ge(y, kStirlingStart);

  Tensor near = where(is_large, 1, y);
  Tensor whole = floor(near);
  Tensor base = near - whole + 1;
  Tensor small = (base - kDigammaRoot[0] - kDigammaRoot[1]) * polynomial(base - 1.5, fits.digamma);
  small = small / base - where(eq(whole, 0), 1 / near, 0);
  for (int step = 0; step + 2 < kStirlingStart; ++step) {
    small = small + where(ge(whole, step + 2), 1 / (base + step), 0);
  }

  Tensor far = where(is_large, y, kStirlingStart);
  Tensor inverse = 1 / far;
  Tensor large =
      log(far) - inverse * (0.5 + inverse * polynomial(square(inverse), fits.digamma_tail));

  Tensor rest = where(is_reflected, x - round(x), 0.5);
  Tensor direct = where(is_large, large, small);
  // The cotangent may cancel the rest, so its largest term comes last.
  Tensor reflected = direct - rest * polynomial(square(rest), fits.cotangent) - 1 / rest;
  return where(is_reflected, where(eq(rest, 0), NAN, reflected), direct);
}

Tensor spell_erfc(const Tensor& x, const SpecialCoefficients& fits, bool is_single) {
  constexpr double kVanishes = 28;
  Tensor y = minimum(abs(x), kVanishes);
  Tensor share = y / (y + 3.75);
  Tensor scaled = (1 + share * polynomial(share - 0.5, fits.erfc)) / (1 + 2 * y);
  // The square of an f32 is exact, and the exponential would magnify any rounding of it.
  Tensor head = cast(cast(y, DType::kF32), DType::kF64);
  if (!is_single) scaled = scaled * exp((head - y) * (head + y));
  Tensor tail = scaled * exp(-square(head));
  return where(lt(x, 0), 2 - tail, tail);
}

// Giles's form.
Tensor spell_erfinv(const Tensor& x, const SpecialCoefficients& fits) {
  Tensor depth = -log((1 - x) * (1 + x));
  Tensor ratio = where(lt(depth, 6.25), polynomial(depth - 3.125, fits.erfinv),
                       polynomial(sqrt(depth) - 4.25, fits.erfinv_tail));
  return x * where(eq(abs(x), 1), HUGE_VAL, ratio);
}

Tensor spell_i0(const Tensor& x, const SpecialCoefficients& fits) {
  Tensor far = abs(x);
  Tensor squared = square(x);
  // In two halves, since the exponential overflows before the result does.
  Tensor half = exp(0.5 * far);
  Tensor large = half * (polynomial(1 / far, fits.i0_tail) / sqrt(far)) * half;
  return where(gt(far, kBesselTailStart), where(isinf(x), HUGE_VAL, large),
               1 + squared * polynomial(squared, fits.i0));
}

}  // namespace

Tensor spell_special(attr::Special::Function function, TensorSpan inputs) {
  using enum attr::Special::Function;
  if (function == kGammaDraw) return inputs[1];
  bool is_single = inputs[0].dtype() == DType::kF32;
  const SpecialCoefficients& fits = coefficients_for(inputs[0].dtype());
  Tensor x = cast(inputs[0], DType::kF64);
  Tensor y = function == kLgamma    ? spell_lgamma(x, fits)
             : function == kDigamma ? spell_digamma(x, fits)
             : function == kErfc    ? spell_erfc(x, fits, is_single)
             : function == kErfinv  ? spell_erfinv(x, fits)
                                    : spell_i0(x, fits);
  return cast(y, inputs[0].dtype());
}

// The tail's is a multiple of the value, and so overflows only with that.
Tensor i0_slope(const Tensor& x, const Tensor& value) {
  const SpecialCoefficients& fits = coefficients_for(x.dtype());
  Tensor wide = cast(x, DType::kF64);
  Tensor is_large = gt(abs(wide), kBesselTailStart);
  Tensor near = where(is_large, 0, wide);
  Tensor inverse = 1 / where(is_large, abs(wide), kBesselTailStart);
  Tensor ratio = 1 - inverse * polynomial_slope(inverse, fits.i0_tail, 0.5) /
                         polynomial(inverse, fits.i0_tail);
  return where(is_large, cast(value, DType::kF64) * (sign(wide) * ratio),
               2 * near * polynomial_slope(square(near), fits.i0, 1));
}

// With P the distribution function and p the density, the slope at (a, x) is -(dP/da) / p. That is
// x / a * (the slope at (b, x) - gap), where b = a + 1 and gap = log(x) - digamma(b). And that
// slope is x times the integral of (gap + s) exp(b s - x expm1(s)) from 0 to either infinity. On
// the side of the gap nothing cancels, and the double-exponential rule needs the same few points
// for any b. Once the gap drowns in its own rounding, the normal limit is exact to the last place.
Tensor gamma_draw_slope(const Tensor& concentration, const Tensor& draw) {
  constexpr int64_t kPoints = 80;
  constexpr double kFirst = -3.25;
  constexpr double kSpacing = 0.088;
  constexpr double kNormalStart = 1e15;
  Tensor a = cast(concentration, DType::kF64);
  // Under vmap, an example that a branch leaves out has a draw of 0, whose slope is 0.
  Tensor x = cast(where(eq(draw, 0), 1, draw), DType::kF64);
  Tensor b = a + 1;
  Tensor gap = log(x) - digamma(b);
  Tensor reach = stop_gradient(copysign(1 / (abs(x - b) + sqrt(x) + 0.3), gap));

  Shape shape(x.rank() + 1, 1);
  shape[0] = kPoints;
  Tensor t = cast(iota(shape, 0), DType::kF64) * kSpacing + kFirst;
  Tensor points = exp(t - exp(-t));
  Tensor weights = points * (1 + exp(-t)) * kSpacing;
  Tensor s = points * reach;
  Tensor integral = sum(weights * (gap + s) * exp(b * s - x * expm1(s)), {0}) * reach;
  return cast(draw, DType::kF64) / a * where(gt(a, kNormalStart), rsqrt(x / a), x * integral - gap);
}

}  // namespace tenon::ops
