// Keeps integers exact where they meet a type that may not hold them.
#pragma once

#include <optional>

#include "graph/tensor.h"

namespace tenon::ops {

// The value of a weak integer, if it is known without computing anything.
std::optional<int64_t> known_integer(const Tensor& x);

// Whether the integer type `dtype` is sure to hold `x`, which is an integer or bool.
bool surely_holds(DType dtype, const Tensor& x);

// `x`, on condition that `dtype` holds it, if that is an integer type and `x` has rank 0. A number
// is checked at once, and anything else when it is computed.
Tensor require_held(const Tensor& x, DType dtype);
// A cast that the caller did not ask for, and so must not wrap a number.
Tensor coerce(const Tensor& x, DType dtype);

// A bound on values of `dtype`. One that none of them can pass becomes the end of their range.
Tensor as_lower_bound(const Tensor& bound, DType dtype);
Tensor as_upper_bound(const Tensor& bound, DType dtype);

// Whether f32 may lose the difference between two elements of `x`.
bool is_wide_integer(const Tensor& x);
// a - b of integers, as f32 and rounded once.
Tensor rounded_difference(const Tensor& a, const Tensor& b);

}  // namespace tenon::ops
