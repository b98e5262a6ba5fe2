// Norms over the axes from `first_axis` on. `weight` and `bias` have those axes' shape, or are
// none.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

Tensor layer_norm(const Tensor& x, const Tensor& weight, const Tensor& bias, int64_t first_axis,
                  double epsilon);
Tensor rms_norm(const Tensor& x, const Tensor& weight, int64_t first_axis, double epsilon);

}  // namespace tenon::ops
