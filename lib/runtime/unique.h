// The distinct elements or slices of a tensor. Their number is a size from data: see data_sizes.h.
#pragma once

#include <optional>

#include "graph/tensor.h"
#include "runtime/work.h"

namespace tenon::ops {

// All but the values are vectors of i64.
struct Distinct {
  Tensor values;
  Tensor first;    // Where each value first appears.
  Tensor inverse;  // Which value each element or slice is.
  Tensor counts;
};

// The slices along `axis`, or with none the elements. If `sorted` they ascend, and slices compare
// in row-major order. Otherwise they come as they first appear. NaN equals nothing.
Distinct distinct(const Work& work, const Tensor& x, std::optional<int64_t> axis, bool sorted);

// The values, the inverse and the counts. `axes` holds the axis, or is empty, and the inverse then
// has x's shape.
Tensors unique(const Work& work, const Tensor& x, const Axes& axes, bool sorted);

}  // namespace tenon::ops
