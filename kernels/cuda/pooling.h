// The parameters of the pooling kernels. Both sides include this.
#pragma once

#include "geometry.h"

namespace tenon::cuda {

// See attr::Window.
struct PoolAxis {
  Divisor length;
  Divisor windows;
  Divisor stride;
  Divisor dilation;
  long long size;  // 0 for windows that share the axis evenly.
  long long low;
};

// Of images laid out as [batch, depth, height, width, channels].
struct Pooling {
  static constexpr int kAxes = 3;

  long long count;   // Of the result's vectors.
  Divisor channels;  // In vectors.
  PoolAxis axes[kAxes];
};

}  // namespace tenon::cuda
