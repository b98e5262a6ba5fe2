// Ops that build a tensor out of others and padding. Sizes and widths may be symbolic.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// The parts are promoted to one type.
Tensor concatenate(TensorSpan parts, int64_t axis = 0);
Tensor stack(TensorSpan parts, int64_t axis = 0);
// NumPy's: the shorter of `repeats` and the shape gains leading ones.
Tensor tile(const Tensor& x, const Ints& repeats);
// Repeats each element where it stands.
Tensor repeat_interleave(const Tensor& x, int64_t repeats, int64_t axis);
Tensor roll(const Tensor& x, const Ints& shifts, const Axes& axes);

// StableHLO's pad. Each list has a width for every axis, or is empty for zeros; a negative `low` or
// `high` crops. `value` has rank 0, and none means 0.
Tensor pad(const Tensor& x, const Tensor& value, const Ints& low, const Ints& high,
           const Ints& interior = {});
// Mirrors about the edge element, which is not repeated.
Tensor pad_reflect(const Tensor& x, const Ints& low, const Ints& high);
Tensor pad_edge(const Tensor& x, const Ints& low, const Ints& high);
// Appends zeros until the axis is as long as `reference`'s. Never shrinks.
Tensor pad_to_match(const Tensor& x, const Tensor& reference, int64_t axis);

// Zero above, or below, a diagonal of the last two axes. A positive offset is above the main one.
Tensor tril(const Tensor& x, int64_t offset = 0);
Tensor triu(const Tensor& x, int64_t offset = 0);
// The adjoint of extract_diag. Both axes count the result's, whose new one is `b`.
Tensor embed_diag(const Tensor& x, int64_t a, int64_t b);

// The adjoint of `window`: zeros of `shape`, with x where the window lies.
Tensor embed_window(const Tensor& x, const attr::Slice& slice, const Shape& shape);

}  // namespace tenon::ops
