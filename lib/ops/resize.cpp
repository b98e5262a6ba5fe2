#include "ops/resize.h"

#include "ops/arguments.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/promotion.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

// Applies `resample(image, axis, size)` to each spatial axis. The channels go last, where
// convolution leaves them, so that each index moves a run of elements.
template <class Resample>
Tensor resize(const Tensor& x, const Ints& sizes, const Resample& resample) {
  Ints wanted = for_each_spatial_axis(sizes, x, "sizes");
  Tensor image = move_axis(x, 1, -1);
  for (auto axis = static_cast<int64_t>(wanted.size()); axis > 0; --axis) {
    int64_t size = wanted[axis - 1];
    image = require_at_least(image, image.shape()[axis], 1, "the size of a spatial axis");
    image = require_at_least(image, size, 1, "a size");
    if (size != image.shape()[axis]) image = resample(image, axis, size);
  }
  return move_axis(image, -1, 1);
}

Tensor nearest_along(const Tensor& image, int64_t axis, int64_t size, bool centered) {
  Tensor halves = 2 * iota({size}, 0) + (centered ? 1 : 0);
  Tensor source = floor_divide(halves * shape_of(image, axis), 2 * dim_value(size));
  return index_select(image, source, axis);
}

Tensor linear_along(const Tensor& image, int64_t axis, int64_t size, bool align_corners) {
  Shape column(image.rank() - axis, 1);
  column[0] = size;
  Tensor index = cast(iota({size}, 0), DType::kF64);
  Tensor last = shape_of(image, axis) - 1;
  Tensor position = align_corners
                        ? index * last / maximum(dim_value(size) - 1, 1)
                        : maximum((index + 0.5) * shape_of(image, axis) / dim_value(size) - 0.5, 0);
  Tensor before = cast(position, DType::kI64);
  Tensor weight = reshape(cast(position - before, image.dtype()), column);
  return index_select(image, before, axis) * (1 - weight) +
         index_select(image, minimum(before + 1, last), axis) * weight;
}

}  // namespace

Tensor resize_nearest(const Tensor& x, const Ints& sizes, bool centered) {
  return resize(x, sizes, [centered](const Tensor& image, int64_t axis, int64_t size) {
    return nearest_along(image, axis, size, centered);
  });
}

Tensor resize_linear(const Tensor& x, const Ints& sizes, bool align_corners) {
  require_float(x, "x");
  auto resample = [align_corners](const Tensor& image, int64_t axis, int64_t size) {
    return linear_along(image, axis, size, align_corners);
  };
  return cast(resize(cast(x, compute_type(x.dtype())), sizes, resample), x.dtype());
}

}  // namespace tenon::ops
