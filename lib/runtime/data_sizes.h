// Sizes that come from tensor data: computed when recorded or, in a program, first at each run.
#pragma once

#include "graph/tensor.h"
#include "runtime/device.h"

namespace tenon {

// The prefix of `x` along `axis` whose length is `size`, rounded and clamped.
Tensor dynamic_truncate(const Work& work, const Tensor& x, const Tensor& size, int64_t axis);
// The same along axis 0, for an op that goes on to read `sources`. If the size is computed now,
// they are computed in the same plan, so that the work that they share with it is done once.
Tensor truncate_with_sources(const Work& work, const Tensor& x, const Tensor& size,
                             TensorSpan sources);

// The value of a rank-0 f64 that has been rounded and clamped. Throws if it is NaN.
int64_t read_size(const Work& work, const Tensor& size);

}  // namespace tenon
