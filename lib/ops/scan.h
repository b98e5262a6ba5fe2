// Running totals and orderings along one axis. Sorts are stable, and NaN is the largest value.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// Bool and narrow integers give i64, as `sum` does.
Tensor cumsum(const Tensor& x, int64_t axis);
Tensor cumprod(const Tensor& x, int64_t axis);
// y[i] = factors[i] * y[i - 1] + x[i], from y[0] = x[0]. The operands broadcast.
Tensor linear_recurrence(const Tensor& x, const Tensor& factors, int64_t axis);

Tensor sort(const Tensor& x, int64_t axis = -1, bool descending = false);
Tensor argsort(const Tensor& x, int64_t axis = -1, bool descending = false);
// The k largest or smallest values, in order, and their i64 indices.
Tensors top_k(const Tensor& x, int64_t k, int64_t axis = -1, bool largest = true);

}  // namespace tenon::ops
