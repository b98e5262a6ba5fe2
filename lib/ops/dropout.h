// Dropout, as it is applied in training.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// Zeroes each element with `probability`, and scales the rest to keep the mean. The elements along
// `shared_axes` are dropped together.
Tensor dropout(const Tensor& x, const Tensor& key, double probability, const Axes& shared_axes);

}  // namespace tenon::ops
