// Shapes and axes: counting, checking and printing them.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/dims.h"
#include "base/dtype.h"
#include "base/small_vector.h"

namespace tenon {

inline constexpr size_t kMaxRank = 32;
inline constexpr int64_t kMaxTensorBytes = int64_t{1} << 56;

using Ints = SmallVector<int64_t, 6>;
using IntSpan = std::span<const int64_t>;
using Shape = Ints;    // Dimensions, which may be symbolic.
using Axes = Ints;     // Counted from 0.
using Strides = Ints;  // In elements.

bool is_symbolic(IntSpan shape);

// The product of the dimensions: symbolic if one of them is.
int64_t element_count(IntSpan shape);
// For a shape that `validate_shape` accepts and that has no symbols.
int64_t byte_count(DType dtype, IntSpan shape);
Strides contiguous_strides(IntSpan shape);

// Throws for a negative size, or past the limits on rank and bytes. Sizes of 0 count as 1 against
// the byte limit, so that no product of a valid shape's sizes overflows.
void validate_shape(DType dtype, IntSpan shape);

// Counts a negative axis from the end, and throws if it is out of range.
int64_t normalize_axis(int64_t axis, size_t rank);
// The same for each, keeping their order. Throws if one is repeated.
Axes normalize_axes(IntSpan axes, size_t rank);
// The permutation that undoes `axes`.
Axes inverse(IntSpan axes);

// "[2,n]"
void append(std::string& text, const Ints& shape);
// "f32[2,n]"
std::string describe(DType dtype, IntSpan shape);

}  // namespace tenon
