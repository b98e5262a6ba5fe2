// Storing a tensor in blocks.
#pragma once

#include "graph/tensor.h"
#include "runtime/device.h"

namespace tenon::io {

// It works on the host, with as many threads as a CPU device has.
Tensor quantize(const Work& work, const Tensor& weight, BlockFormat format);

}  // namespace tenon::io
