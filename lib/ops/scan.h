// Running totals and orderings along one axis. Sorts are stable, and NaN is the largest value.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// Bool and narrow integers give i64, as `sum` does.
Tensor cumsum(const Tensor& x, int64_t axis);
Tensor cumprod(const Tensor& x, int64_t axis);
// y[i] = factors[i] * y[i - 1] + x[i], from y[0] = x[0]. The operands broadcast.
Tensor linear_recurrence(const Tensor& x, const Tensor& factors, int64_t axis);
// The running extreme, and the i64 index at which it last stood. NaN wins.
Tensors cummax(const Tensor& x, int64_t axis);
Tensors cummin(const Tensor& x, int64_t axis);
Tensor logcumsumexp(const Tensor& x, int64_t axis);

// The indices of `cummax`, given its values. The axis is counted from 0.
Tensor places_of_maxima(const Tensor& x, const Tensor& maxima, int64_t axis);
// Each element's predecessor along such an axis, and `first` for the one that has none.
Tensor previous(const Tensor& x, int64_t axis, const Tensor& first);

Tensor sort(const Tensor& x, int64_t axis = -1, bool descending = false);
Tensor argsort(const Tensor& x, int64_t axis = -1, bool descending = false);
// The k largest or smallest values, in order, and their i64 indices.
Tensors top_k(const Tensor& x, int64_t k, int64_t axis = -1, bool largest = true);

}  // namespace tenon::ops
