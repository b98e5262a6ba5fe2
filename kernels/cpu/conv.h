// What depthwise convolutions need beyond matmul.h.
#pragma once

#include "kernels/cpu/matmul.h"

namespace tenon::cpu {

// As MatmulKernels::multiply, but with a vector of `a` for each vector of the panel. `dtype` is f32
// or f64.
decltype(MatmulKernels::multiply) lanewise_multiplier(DType dtype, Simd level);

}  // namespace tenon::cpu
