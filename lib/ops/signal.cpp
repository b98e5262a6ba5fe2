#include "ops/signal.h"

#include <cmath>
#include <numbers>

#include "ops/arguments.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/fft.h"
#include "ops/shape.h"
#include "ops/special.h"

namespace tenon::ops {
namespace {

// How far each element lies from the nearer end, as a share of the whole. Counting from both ends
// makes a window exactly symmetric.
Tensor share_from_end(int64_t length, bool periodic) {
  Tensor index = require_at_least(arange(0, length, 1, DType::kF64), length, 0, "length");
  Tensor span = dim_value(length) - int{!periodic};
  return minimum(index, span - index) / span;
}

Tensor as_window(const Tensor& values, DType dtype) {
  require_float_type(dtype);
  return cast(where(eq(dim_value(values.shape()[0]), 1), 1, values), dtype);
}

// Slaney's scale is linear up to here, where it is 15 mels, and logarithmic above.
constexpr double kKneeHertz = 1000;
constexpr double kKneeMels = 15;
double log_of_a_mel() { return std::log(6.4) / 27; }

// HTK's mels lack their constant factor, which even spacing does not need.
double mels_of(double hertz, MelScale scale) {
  if (scale == MelScale::kHtk) return std::log1p(hertz / 700);
  return hertz < kKneeHertz ? hertz * (kKneeMels / kKneeHertz)
                            : kKneeMels + std::log(hertz / kKneeHertz) / log_of_a_mel();
}

Tensor hertz_of(const Tensor& mels, MelScale scale) {
  if (scale == MelScale::kHtk) return 700 * expm1(mels);
  return where(lt(mels, kKneeMels), mels * (kKneeHertz / kKneeMels),
               kKneeHertz * exp((mels - kKneeMels) * log_of_a_mel()));
}

}  // namespace

// In the square of the half angle's sine, which keeps the small values near the ends accurate.
Tensor cosine_window(int64_t length, bool periodic, std::array<double, 3> weights) {
  auto [first, second, third] = weights;
  Tensor rise = square(sin(std::numbers::pi * share_from_end(length, periodic)));
  return (first + third - second) + rise * ((2 * second - 8 * third) + 8 * third * rise);
}

Tensor hann_window(int64_t length, bool periodic, DType dtype) {
  return as_window(cosine_window(length, periodic, {0.5, 0.5, 0}), dtype);
}

Tensor hamming_window(int64_t length, bool periodic, DType dtype) {
  return as_window(cosine_window(length, periodic, {0.54, 0.46, 0}), dtype);
}

Tensor blackman_window(int64_t length, bool periodic, DType dtype) {
  return as_window(cosine_window(length, periodic, {0.42, 0.5, 0.08}), dtype);
}

Tensor bartlett_window(int64_t length, bool periodic, DType dtype) {
  return as_window(2 * share_from_end(length, periodic), dtype);
}

Tensor kaiser_window(int64_t length, bool periodic, double beta, DType dtype) {
  constexpr double kLargestBeta = 700;  // Before i0 overflows.
  if (!(std::abs(beta) <= kLargestBeta)) {
    fail(Code::kInvalidArgument, "beta is ", beta, ", but must be from -700 to 700");
  }
  Tensor share = share_from_end(length, periodic);
  return as_window(i0(2 * beta * sqrt(share * (1 - share))) / i0(beta), dtype);
}

Tensor triangles(const Tensor& corners, const Tensor& positions) {
  int64_t count = dims::sub(corners.shape()[0], 2);
  auto corner = [&](int64_t index) { return unsqueeze(narrow(corners, 0, index, count), 1); };
  Tensor foot = where(lt(positions, corner(1)), corner(0), corner(2));
  Tensor is_inside = logical_and(gt(positions, corner(0)), lt(positions, corner(2)));
  return where(eq(positions, corner(1)), 1,
               where(is_inside, (positions - foot) / (corner(1) - foot), 0));
}

Tensor mel_filters(int64_t count, int64_t length, double sample_rate, double low, double high,
                   MelScale scale, bool normalized, DType dtype) {
  require_float_type(dtype);
  if (!(sample_rate > 0 && std::isfinite(sample_rate))) {
    fail(Code::kInvalidArgument, "sample_rate is ", sample_rate,
         ", but must be finite and above 0");
  }
  if (!(0 <= low && low < high && std::isfinite(high))) {
    fail(Code::kInvalidArgument, "low is ", low, " and high is ", high,
         ", but they must be finite and ascend, from 0 or above");
  }
  Tensor positions = require_at_least(rfftfreq(length, 1, DType::kF64), count, 0, "count");
  Tensor corners = hertz_of(
      linspace(mels_of(low, scale), mels_of(high, scale), dims::add(count, 2), DType::kF64), scale);
  Tensor filters = triangles(corners, positions * sample_rate);
  if (normalized) {
    Tensor widths = narrow(corners, 0, 2, count) - narrow(corners, 0, 0, count);
    filters = filters * unsqueeze(2 / widths, 1);
  }
  return cast(filters, dtype);
}

}  // namespace tenon::ops
