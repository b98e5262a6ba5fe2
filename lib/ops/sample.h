// Reading x[batch, channels, spatial...] at points that lie between its elements. Any number of
// spatial axes will do. The result has x's type, which is a float unless the mode is kNearest.
#pragma once

#include "graph/tensor.h"
#include "ops/enums.h"

namespace tenon::ops {

struct Sampling {
  Interpolation mode = Interpolation::kLinear;
  GridPadding padding = GridPadding::kZeros;
  // Whether a reflection turns at the centres of the end elements, or at their outer edges.
  bool align_corners = false;
};

// `positions` has a float tensor for each spatial axis, in the axes' order, where element i lies at
// i. They broadcast to [batch, points...], and the result is [batch, channels, points...].
Tensor sample_at(const Tensor& x, TensorSpan positions, const Sampling& sampling = {});

// The last axis of `grid` holds coordinates from -1 to 1, for the last spatial axis first.
Tensor grid_sample(const Tensor& x, const Tensor& grid, Interpolation mode, GridPadding padding,
                   bool align_corners);

}  // namespace tenon::ops
