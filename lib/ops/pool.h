// Pooling of float x[batch, channels, 1 to 3 spatial axes], as PyTorch defines it. A list has one
// entry, or one for each spatial axis; `padding` may instead have a (low, high) pair for each. No
// strides means the window's sizes.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// The gradient goes to the first maximum in each window.
Tensor max_pool(const Tensor& x, const Ints& window, const Ints& stride, const Ints& padding,
                const Ints& dilation, bool ceil_mode);
// A `divisor` of 0 stands for the number of elements in each window.
Tensor avg_pool(const Tensor& x, const Ints& window, const Ints& stride, const Ints& padding,
                bool ceil_mode, bool count_include_pad, int64_t divisor);

// These choose their windows so that the spatial axes come out with `sizes`.
Tensor adaptive_max_pool(const Tensor& x, const Ints& sizes);
Tensor adaptive_avg_pool(const Tensor& x, const Ints& sizes);

}  // namespace tenon::ops
