// Order statistics along one axis, which must have elements. A line that holds NaN gives NaN.
#pragma once

#include "graph/tensor.h"
#include "ops/enums.h"

namespace tenon::ops {

// The middle element, or the lower of two, and its i64 index.
Tensors median(const Tensor& x, int64_t axis, bool keepdims);
// The result has the axes of `fraction`, and then those of x that remain.
Tensor quantile(const Tensor& x, const Tensor& fraction, int64_t axis, bool keepdims,
                QuantileMethod method);

}  // namespace tenon::ops
