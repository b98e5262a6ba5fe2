// Requirements on dimensions, checked when recording if they can be, and otherwise when a program
// binds its sizes.
#pragma once

#include <optional>

#include "graph/tensor.h"

namespace tenon {

// Whether two dimensions are evidently different, so that an op can report the mistake in its own
// words before it calls `require_size`.
constexpr bool differ(int64_t a, int64_t b) {
  return a != b && !dims::is_symbolic(a) && !dims::is_symbolic(b);
}

// The shape that both broadcast to, if they may. A symbolic dimension is taken to equal any that it
// meets but 1, which the caller must then require.
std::optional<Shape> broadcast_shapes(IntSpan a, IntSpan b);

// `x`, with its dimension at `axis` required to be `size`, and restated as that.
Tensor require_size(const Tensor& x, size_t axis, int64_t size);
// The same for every axis. None if the ranks or any two sizes evidently differ.
Tensor require_shape(Tensor x, IntSpan shape);
// `x`, on condition that a == b, or that a <= b.
Tensor require_equal(const Tensor& x, int64_t a, int64_t b);
Tensor require_at_most(const Tensor& x, int64_t a, int64_t b);

// Throws unless the requirement holds, naming the symbols.
void check_size(const attr::CheckSize& check, dims::Sizes& sizes);

}  // namespace tenon
