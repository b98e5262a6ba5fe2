// Norms, which scale `x` by a statistic of some of its axes.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// Over the axes from `first_axis` on. `weight` and `bias` have those axes' shape, or are none.
Tensor layer_norm(const Tensor& x, const Tensor& weight, const Tensor& bias, int64_t first_axis,
                  double epsilon);
Tensor rms_norm(const Tensor& x, const Tensor& weight, int64_t first_axis, double epsilon);

Tensor normalize(const Tensor& x, const Axes& axes, double order, double epsilon);

}  // namespace tenon::ops
