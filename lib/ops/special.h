// Special functions of real numbers. They are elementwise, and turn bool and integers into f32.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// Of the gamma function's magnitude.
Tensor lgamma(const Tensor& x);
Tensor digamma(const Tensor& x);
Tensor erfc(const Tensor& x);
Tensor erfinv(const Tensor& x);
Tensor i0(const Tensor& x);

}  // namespace tenon::ops
