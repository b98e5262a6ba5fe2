// Checks on the arguments of ops that are not tensors. An integer may be a symbolic dimension, and
// `name` goes into the error.
#pragma once

#include <string_view>
#include <utility>

#include "graph/sizes.h"
#include "graph/tensor.h"

namespace tenon::ops {

inline constexpr size_t kMostSpatialAxes = 3;

// Whether a > b, of two numbers. False if either is symbolic.
constexpr bool evidently_above(int64_t a, int64_t b) { return differ(a, b) && a > b; }

// `x`, on condition that `value` is at least `least`.
Tensor require_at_least(const Tensor& x, int64_t value, int64_t least, std::string_view name);

// Throws if `value` is symbolic, or outside [least, most].
void require_between(int64_t value, int64_t least, int64_t most, std::string_view name);

// Throws unless the argument `dtype` is a float.
void require_float_type(DType dtype);

// Throws unless a norm's `epsilon` is finite and not negative.
void require_epsilon(double epsilon);

// Throws if `step` is symbolic or 0.
void require_step(int64_t step);

// Throws unless `list` has an entry for each axis of `x`.
void require_one_for_each_axis(const Ints& list, const Tensor& x, std::string_view name);

// A list with an entry for each spatial axis of x[batch, channels, spatial...], from one that has
// those or a single entry for them all.
Ints for_each_spatial_axis(const Ints& list, const Tensor& x, std::string_view name);

// The same, of numbers from `least` to 2^31 - 1, so that no product of two overflows.
Ints spatial_steps(const Ints& list, const Tensor& x, int64_t least, std::string_view name);
// The low and the high widths, from such a list or from a (low, high) pair for each spatial axis.
std::pair<Ints, Ints> spatial_padding(const Ints& padding, const Tensor& x);

// How many steps it takes to cover `distance`, which is not negative.
int64_t steps_within(int64_t distance, int64_t step);

// A size as messages show it: "7" or "(n + 1)".
inline std::string spell(int64_t dim) { return dims::to_string(dim); }

}  // namespace tenon::ops
