// Views: ops that rearrange or choose elements and copy nothing. Sizes and bounds may be symbolic.
// An op that would change nothing returns its operand, except that a weak scalar comes out strong.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// `x`, unless it is a weak scalar, which takes its settled_type.
Tensor strong(const Tensor& x);

// One size may be -1, and is then worked out from the rest.
Tensor reshape(const Tensor& x, const Shape& shape);
// Merges the axes from `first` to `last`, both included.
Tensor flatten(const Tensor& x, int64_t first = 0, int64_t last = -1);
// Splits one axis into `sizes`, of which one may be -1.
Tensor unflatten(const Tensor& x, int64_t axis, const Ints& sizes);
// Each of `axes` must have size 1.
Tensor squeeze(const Tensor& x, const Axes& axes);
// `axis` counts the result's axes.
Tensor unsqueeze(const Tensor& x, int64_t axis);

// The result's axis i is x's axes[i].
Tensor permute(const Tensor& x, const Axes& axes);
Tensor transpose(const Tensor& x, int64_t a = -2, int64_t b = -1);
Tensor move_axis(const Tensor& x, int64_t source, int64_t destination);

Tensor broadcast_to(const Tensor& x, const Shape& shape);
// x's axis i becomes the result's axes[i].
Tensor broadcast_in_dim(const Tensor& x, const Shape& shape, const Axes& axes);

// Python's start:stop:step on each leading axis: a negative bound counts from the end, and bounds
// are clamped. A symbolic bound must not be negative. No steps means steps of 1.
Tensor slice(const Tensor& x, const Ints& starts, const Ints& stops, const Ints& steps = {});
Tensor slice_axis(const Tensor& x, int64_t axis, int64_t start, int64_t stop, int64_t step = 1);
// Exactly `length` elements from `start`, or an error.
Tensor narrow(const Tensor& x, int64_t axis, int64_t start, int64_t length);
// The elements at `index` along an axis, which the result lacks.
Tensor select(const Tensor& x, int64_t axis, int64_t index);
// Consecutive parts of the given sizes, of which one may be -1.
Tensors split(const Tensor& x, const Ints& sizes, int64_t axis = 0);
Tensor reverse(const Tensor& x, const Axes& axes);
// Leaves the diagonal at axis `a` and drops axis `b`, which has the same size.
Tensor extract_diag(const Tensor& x, int64_t a, int64_t b);

// The size of an axis, as a weak i64.
Tensor shape_of(const Tensor& x, int64_t axis);

// kSlice itself, for callers that know the window to lie inside x.
Tensor window(const Tensor& x, const attr::Slice& slice, const Shape& shape);
// The same, cutting one axis only.
Tensor window(const Tensor& x, int64_t axis, int64_t start, int64_t length, int64_t step = 1);

}  // namespace tenon::ops
