// What the host tells the kernels of direct_sums.cuh. Both sides include this.
#pragma once

#include "geometry.h"

namespace tenon::cuda {

// A team takes one column of a tile of rows. The strides are in elements.
struct DirectProductSizes {
  long long rows;
  Divisor tiles;
  Divisor columns;
  long long a[3];       // Along the batch, the rows, and a step of the sum.
  long long b[3];       // Along the batch, the columns, and a step of the sum.
  long long result[3];  // Along the batch, the rows and the columns.
};

// [batch, channels, axes...] or [outputs, channels / groups, taps...].
struct DirectImage {
  static constexpr int kAxes = 3;
  static constexpr int kRank = kAxes + 2;

  long long shape[kRank];
  long long strides[kRank];
};

struct DirectConvSizes {
  DirectImage x;
  DirectImage weight;
  DirectImage y;
  long long group_outputs;
  long long strides[DirectImage::kAxes] = {};
  long long dilations[DirectImage::kAxes] = {};
  long long low[DirectImage::kAxes] = {};
  Divisor terms[DirectImage::kAxes + 1] = {};  // The axes that each sum runs over.
};

}  // namespace tenon::cuda
