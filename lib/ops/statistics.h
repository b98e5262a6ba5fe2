// Sums of powers that neither overflow, vanish nor cancel, for the variances and the norms. Each is
// taken in a unit that suits the values, and that has no gradient, since any would do. All operands
// have a type that kernels compute in.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// A power of 2 that brings the f32 or f64 `size` near 1. It is 1 for 0 and for ordinary sizes.
Tensor unit_for(const Tensor& size);

// The mean and the uncorrected variance of a real `x` along some axes, in two passes over it.
class Moments {
 public:
  // `epsilon` joins the variance in `inverse_deviation` alone. Without `keepdims`, the axes must be
  // the leading ones.
  Moments(const Tensor& x, const Axes& axes, const Tensor& epsilon, bool keepdims);

  Tensor average() const;
  // Each is of the variance times `factor`, which may be none.
  Tensor variance(const Tensor& factor = {}) const;
  Tensor deviation(const Tensor& factor) const;
  // 1 / sqrt(variance + epsilon).
  Tensor inverse_deviation() const;
  // (x - mean) * inverse_deviation * weight + bias. Either may be none, or is shaped like the mean.
  Tensor standardized(const Tensor& weight = {}, const Tensor& bias = {}) const;

 private:
  Tensor estimate_;  // Of the mean.
  Tensor unit_;      // Of the rest.
  Tensor centered_;  // x less the estimate.
  Tensor miss_;      // The mean less the estimate.
  Tensor variance_;
  Tensor scale_;
};

// A vector norm as `value * unit`, which may be past the range of their type.
struct Length {
  Tensor value;
  Tensor unit;
};

// The axes stay, with size 1.
Length length_of(const Tensor& x, const Axes& axes, double order);

// For a function of the differences along `axes` alone: `x`, of any type, or if f32 would lose
// those differences, its distances from the largest.
Tensor with_exact_differences(const Tensor& x, const Axes& axes);

}  // namespace tenon::ops
