// Binary search in sorted tensors.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// How many elements along the last axis of `sequence` are below each value, or with `right` are not
// above it. NaN is the largest value, as in a sort. A vector serves values of any shape; otherwise
// the two differ only in their last axis.
Tensor searchsorted(const Tensor& sequence, const Tensor& values, bool right);

}  // namespace tenon::ops
