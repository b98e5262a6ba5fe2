// Storing a tensor in blocks.
#pragma once

#include "graph/tensor.h"
#include "runtime/device.h"

namespace tenon::io {

// It works on the host, with as many threads as a CPU device has.
Tensor quantize(const Work& work, const Tensor& weight, BlockFormat format);

// A matrix of i8 `numbers`, which fit so many bits, times an f32 scale for each 32 along a row. The
// scales are rounded to f16.
Tensor quantized_from_numbers(const Work& work, const Tensor& numbers, const Tensor& scales,
                              int bits);

}  // namespace tenon::io
