// Resampling the spatial axes of x[batch, channels, spatial...] to `sizes`, which has one entry or
// one for each of them.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// Element i comes from floor(i * scale), or if `centered` from floor((i + 0.5) * scale).
Tensor resize_nearest(const Tensor& x, const Ints& sizes, bool centered);
// Linear along each axis, so bilinear for images.
Tensor resize_linear(const Tensor& x, const Ints& sizes, bool align_corners, bool antialias);

}  // namespace tenon::ops
