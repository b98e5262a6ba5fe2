// Sizes that come from tensor data: computed when recorded or, in a program, first at each run.
#pragma once

#include "graph/tensor.h"
#include "runtime/device.h"

namespace tenon {

// The prefix of `x` along `axis` whose length is `size`, rounded and clamped.
Tensor dynamic_truncate(const Work& work, const Tensor& x, const Tensor& size, int64_t axis);

// The value of a rank-0 f64 that has been rounded and clamped. Throws if it is NaN.
int64_t read_size(const Work& work, const Tensor& size);

}  // namespace tenon
