#include "ops/statistics.h"

#include <cmath>
#include <numbers>

#include "ops/elementwise.h"
#include "ops/integers.h"
#include "ops/operation.h"
#include "ops/reduce.h"

namespace tenon::ops {
namespace {

// A root of a length, whose gradient at 0 is 0 and not infinite.
template <class Root>
Tensor guarded(Root root, const Tensor& x) {
  Tensor zero = eq(x, 0);
  return where(zero, 0, root(where(zero, 1, x)));
}

Tensor times(const Tensor& x, const Tensor& factor) { return factor ? x * factor : x; }

// The root of the sum of squares, computed in f64.
Tensor euclidean(const Tensor& x, const Axes& axes) {
  auto squared = [](const Tensor& part) { return binary(Opcode::kMul, part, part, DType::kF64); };
  Tensor squares = is_complex(x.dtype()) ? squared(real(x)) + squared(imag(x)) : squared(x);
  return guarded(sqrt, sum(squares, axes, kKeepDims));
}

Length euclidean_length(const Tensor& x, const Axes& axes) {
  if (real_type(x.dtype()) == DType::kF64) {
    Tensor unit = unit_for(reduce(abs(stop_gradient(x)), Combiner::kMax, axes, kKeepDims));
    return {euclidean(x * (1 / unit), axes), unit};
  }
  // An f64 holds the square of any f32, so no pass has to look for a unit first.
  Tensor length = euclidean(x, axes);
  Tensor unit = where(gt(length, largest(DType::kF32)), 0x1p32, 1.0);
  return {cast(length / unit, DType::kF32), unit};
}

Tensor raised(const Tensor& size, double power) {
  if (power == 1) return size;
  if (power < 0) return pow(size, power);
  return guarded([&](const Tensor& positive) { return pow(positive, power); }, size);
}

}  // namespace

Tensor unit_for(const Tensor& size) {
  constexpr double kStep = 16;  // Between the exponents that are used.
  double most_steps = size.dtype() == DType::kF64 ? 63 : 7;
  Tensor steps = trunc(log(stop_gradient(size)) * (std::numbers::log2e / kStep));
  return where(gt(size, 0), exp2(clamp(steps, -most_steps, most_steps) * kStep), 1);
}

// The first pass finds the range and an estimate of the mean. Any estimate gives the same function,
// so it needs no gradient, and that saves the backward pass a sum over x. Kept within the range, it
// is exact if the values are equal.
Moments::Moments(const Tensor& x, const Axes& axes, const Tensor& epsilon, bool keepdims) {
  // The range of halves cannot overflow, and reductions of one computed value share a pass.
  Tensor halves = stop_gradient(x) * 0.5;
  Tensor low = reduce(halves, Combiner::kMin, axes, keepdims);
  Tensor high = reduce(halves, Combiner::kMax, axes, keepdims);
  Tensor rough = mean(halves, axes, keepdims);
  estimate_ = 2 * where(isfinite(rough), clamp(rough, low, high), 0.5 * low + 0.5 * high);
  unit_ = unit_for(where(eq(low, high), 0, maximum(high - low, sqrt(epsilon))));

  Tensor shrink = 1 / unit_;
  centered_ = x * shrink - estimate_ * shrink;
  miss_ = mean(centered_, axes, keepdims);
  variance_ = clamp(mean(square(centered_), axes, keepdims) - square(miss_), 0, {});
  scale_ = rsqrt(variance_ + epsilon * shrink * shrink);
}

Tensor Moments::average() const { return estimate_ + miss_ * unit_; }

Tensor Moments::variance(const Tensor& factor) const {
  return times(variance_, factor) * unit_ * unit_;
}

Tensor Moments::deviation(const Tensor& factor) const {
  return guarded(sqrt, times(variance_, factor)) * unit_;
}

Tensor Moments::inverse_deviation() const { return scale_ / unit_; }

Tensor Moments::standardized(const Tensor& weight, const Tensor& bias) const {
  Tensor scale = times(scale_, weight);
  return centered_ * scale + (bias ? bias - miss_ * scale : -miss_ * scale);
}

Length length_of(const Tensor& x, const Axes& axes, double order) {
  if (std::isnan(order)) fail(Code::kInvalidArgument, "order must be a number, but is ", order);
  if (order == 2) return euclidean_length(x, axes);
  if (order == 0) return {cast(sum(ne(x, 0), axes, kKeepDims), real_type(x.dtype())), 1};
  Tensor sizes = abs(x);
  if (std::isinf(order)) return {(order > 0 ? amax : amin)(sizes, axes, kKeepDims), 1};

  // Only the size with the largest power is a unit that suits every order. A root needs none.
  Tensor unit = 1;
  if (std::abs(order) >= 1) {
    Combiner extreme = order > 0 ? Combiner::kMax : Combiner::kMin;
    Tensor peak = reduce(stop_gradient(sizes), extreme, axes, kKeepDims);
    unit = where(logical_and(gt(peak, 0), isfinite(peak)), peak, 1);
  }
  return {raised(sum(raised(sizes / unit, order), axes, kKeepDims), 1 / order), unit};
}

Tensor with_exact_differences(const Tensor& x, const Axes& axes) {
  return is_wide_integer(x) ? rounded_difference(x, reduce(x, Combiner::kMax, axes, kKeepDims)) : x;
}

}  // namespace tenon::ops
