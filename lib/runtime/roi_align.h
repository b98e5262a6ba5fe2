// Pooling bilinear samples over boxes of x[batch, channels, height, width].
#pragma once

#include "graph/tensor.h"
#include "runtime/work.h"

namespace tenon::ops {

struct RoiPooling {
  Ints sizes;  // The bins along both axes, or along each. They may be symbolic.
  double spatial_scale = 1;
  // The samples along each axis of a bin. With 0 or -1 they are as many as the elements that it
  // spans, rounded up, and the amount of work is a size from data: see data_sizes.h.
  int64_t sampling_ratio = 0;
  // Whether a scaled box moves back half an element. Otherwise its sides are at least 1.
  bool aligned = false;
  // In place of the mean of the samples, the largest of their weighted corners, as in ONNX.
  bool takes_maximum = false;
};

// [count, channels, sizes...], from boxes[count, 4] of (x1, y1, x2, y2) and the integer index of
// each one's image. Only x has a gradient. The memory is a few times that of x and the result.
Tensor pool_boxes(const Work& work, const Tensor& x, const Tensor& boxes,
                  const Tensor& batch_indices, const RoiPooling& pooling);

// The same, where a row of boxes[count, 5] begins with the index.
Tensor roi_align(const Work& work, const Tensor& x, const Tensor& boxes, const Ints& sizes,
                 double spatial_scale, int64_t sampling_ratio, bool aligned);

}  // namespace tenon::ops
