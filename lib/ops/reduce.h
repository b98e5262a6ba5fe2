// Reductions. Axes may be negative and in any order, and an empty list reduces nothing. With
// `keepdims` the reduced axes stay, with size 1.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

inline constexpr bool kKeepDims = true;

// 0, 1 and so on, for each axis of `x`.
Axes all_axes(const Tensor& x);
// `x`, on condition that it is real and has elements along each axis.
Tensor require_elements(Tensor x, const Axes& axes);

// Combines elements of a real type without changing it. No elements give the combiner's identity.
Tensor reduce(const Tensor& x, Combiner combiner, const Axes& axes, bool keepdims = false);

// Bool and integers give i64, but u64 stays.
Tensor sum(const Tensor& x, const Axes& axes, bool keepdims = false);
Tensor prod(const Tensor& x, const Axes& axes, bool keepdims = false);
Tensor amax(const Tensor& x, const Axes& axes, bool keepdims = false);
Tensor amin(const Tensor& x, const Axes& axes, bool keepdims = false);
Tensor any(const Tensor& x, const Axes& axes, bool keepdims = false);
Tensor all(const Tensor& x, const Axes& axes, bool keepdims = false);
Tensor mean(const Tensor& x, const Axes& axes, bool keepdims = false);
Tensor logsumexp(const Tensor& x, const Axes& axes, bool keepdims = false);
// Both divide by the count less `correction`.
Tensor var(const Tensor& x, const Axes& axes, double correction, bool keepdims = false);
Tensor std_dev(const Tensor& x, const Axes& axes, double correction, bool keepdims = false);
Tensor vector_norm(const Tensor& x, const Axes& axes, double order, bool keepdims = false);

Tensor sum_all(const Tensor& x);
Tensor prod_all(const Tensor& x);
Tensor amax_all(const Tensor& x);
Tensor amin_all(const Tensor& x);
Tensor any_all(const Tensor& x);
Tensor all_all(const Tensor& x);
Tensor mean_all(const Tensor& x);

// The i64 index of the first extreme. NaN wins.
Tensor argmax(const Tensor& x, int64_t axis, bool keepdims = false);
Tensor argmin(const Tensor& x, int64_t axis, bool keepdims = false);

// Undoes broadcasting: sums `x` over the axes along which `shape` would be stretched to reach x's.
// It is `x` itself if there are none.
Tensor sum_to_shape(const Tensor& x, const Shape& shape);

}  // namespace tenon::ops
