// Resampling along whole axes. The resizes take x[batch, channels, spatial...] to `sizes`, which
// has one entry or one for each spatial axis.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// How `resample` weighs the elements around a position. The weights are scaled to add up to 1.
struct Filter {
  bool is_cubic = false;  // Otherwise it is linear.
  double a = -0.75;       // The cubic's slope at a distance of 1.
  // Whether places past the ends have no weight. Otherwise they repeat the end elements.
  bool exclude_outside = false;
  // None, or the results for each element, of rank 0. Below 1, it widens the filter by its inverse.
  // The axis's size times this may fall short of the number of results by at most 1/2.
  Tensor antialias_scale = {};
};

// `x`, with `axis` replaced by its values at the vector `positions`, where element i lies at i.
// Halves, bool and integers give f32, so that a caller with several axes to resample rounds once.
Tensor resample(const Tensor& x, const Tensor& positions, int64_t axis, const Filter& filter);

// Keys's cubic convolution kernel, at a distance that is not negative.
Tensor cubic_weight(const Tensor& distance, double a);

// Element i comes from floor(i * scale), or if `centered` from floor((i + 0.5) * scale).
Tensor resize_nearest(const Tensor& x, const Ints& sizes, bool centered);
// Linear along each axis, so bilinear for images.
Tensor resize_linear(const Tensor& x, const Ints& sizes, bool align_corners, bool antialias);
Tensor resize_cubic(const Tensor& x, const Ints& sizes, bool align_corners, bool antialias);

}  // namespace tenon::ops
