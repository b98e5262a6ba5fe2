#include "ops/resize.h"

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/promotion.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

// Whether x is likely to be a convolution's result, and so to have its channels last, with enough
// of them to fill vectors. Only speed depends on the answer.
bool suits_channels_last(const Tensor& x) {
  constexpr int64_t kManyChannels = 16;
  return x.shape()[1] >= kManyChannels && !is_leaf(x.node().primitive);
}

// Applies `resample(image, axis, size)` to each spatial axis. Inner axes move the shortest runs, so
// they have their turn while the image is smallest.
template <class Resample>
Tensor resize(const Tensor& x, const Ints& sizes, DType dtype, const Resample& resample) {
  Ints wanted = for_each_spatial_axis(sizes, x, "sizes");
  bool is_last = suits_channels_last(x);
  Tensor image = cast(is_last ? move_axis(x, 1, -1) : x, dtype);
  auto visit = [&](int64_t index, bool shrinking) {
    int64_t axis = index + (is_last ? 1 : 2);
    int64_t length = x.shape()[index + 2];
    int64_t size = wanted[index];
    if (shrinking != evidently_above(length, size)) return;
    image = require_at_least(image, length, 1, "the size of a spatial axis");
    image = require_at_least(image, size, 1, "a size");
    if (size != length) image = resample(image, axis, size);
  };
  for (int64_t index = 0; index < std::ssize(wanted); ++index) visit(index, true);
  for (int64_t index = std::ssize(wanted); index-- > 0;) visit(index, false);
  return cast(is_last ? move_axis(image, -1, 1) : image, x.dtype());
}

// Shapes a vector to broadcast along `axis` of a tensor of `rank` axes.
Tensor along(const Tensor& vector, int64_t axis, size_t rank) {
  Shape column(rank - axis, 1);
  column[0] = vector.shape()[0];
  return reshape(vector, column);
}

Tensor nearest_along(const Tensor& image, int64_t axis, int64_t size, bool centered) {
  Tensor halves = 2 * iota({size}, 0) + (centered ? 1 : 0);
  Tensor source = floor_divide(halves * shape_of(image, axis), 2 * dim_value(size));
  return index_select(image, source, axis);
}

// Each element becomes `factor` blends of itself with one neighbour or the other. Those are all
// views, so nothing of the result's size is gathered.
Tensor multiply_along(const Tensor& image, int64_t axis, int64_t factor) {
  int64_t length = image.shape()[axis];
  Tensor edged = index_select(image, clamp(arange(-1, length + 1), 0, length - 1), axis);
  auto shifted = [&](int64_t start) {
    return unsqueeze(window(edged, axis, start, length), axis + 1);
  };
  Tensor offsets = (arange(0, factor, 1, DType::kF64) + 0.5) / factor - 0.5;
  offsets = along(cast(offsets, image.dtype()), axis, image.rank());
  Tensor weight = abs(offsets);
  Tensor neighbour = where(lt(offsets, 0), shifted(0), shifted(2));
  return flatten(shifted(1) * (1 - weight) + neighbour * weight, axis, axis + 1);
}

Tensor linear_along(const Tensor& image, int64_t axis, int64_t size, bool align_corners) {
  int64_t length = image.shape()[axis];
  bool moves_runs = axis + 1 < std::ssize(image.shape());
  if (!align_corners && moves_runs && differ(size, length) && size % length == 0) {
    return multiply_along(image, axis, size / length);
  }
  Tensor index = cast(iota({size}, 0), DType::kF64);
  Tensor last = shape_of(image, axis) - 1;
  Tensor position = align_corners
                        ? index * last / maximum(dim_value(size) - 1, 1)
                        : maximum((index + 0.5) * shape_of(image, axis) / dim_value(size) - 0.5, 0);
  Tensor before = cast(position, DType::kI64);
  Tensor weight = along(cast(position - before, image.dtype()), axis, image.rank());
  return index_select(image, before, axis) * (1 - weight) +
         index_select(image, minimum(before + 1, last), axis) * weight;
}

// Each result is a mean of the elements, weighted by a triangle that reaches to the next result or
// to the next element, whichever is further. The weights are a table of `size` by `taps`.
Tensor antialiased_along(const Tensor& image, int64_t axis, int64_t size) {
  int64_t length = image.shape()[axis];
  int64_t taps = dims::max(dims::add(dims::floor_divide(dims::mul(2, length), size), 1), 2);
  Tensor spacing = dim_value(length) / dim_value(size);
  Tensor reach = maximum(spacing, 1);
  Tensor position = (cast(iota({size, 1}, 0), DType::kF64) + 0.5) * spacing - 0.5;
  Tensor wanted = cast(floor(position - reach), DType::kI64) + 1 + iota({taps}, 0);
  Tensor source = clamp(wanted, 0, dim_value(length) - 1);
  Tensor weight = where(eq(source, wanted), maximum(1 - abs(source - position) / reach, 0), 0);
  weight = cast(weight / sum(weight, {1}, kKeepDims), image.dtype());
  Tensor gathered = index_select(image, source, axis);
  return sum(gathered * broadcast_in_dim(weight, gathered.shape(), {axis, axis + 1}), {axis + 1});
}

}  // namespace

Tensor resize_nearest(const Tensor& x, const Ints& sizes, bool centered) {
  return resize(x, sizes, x.dtype(), [centered](const Tensor& image, int64_t axis, int64_t size) {
    return nearest_along(image, axis, size, centered);
  });
}

Tensor resize_linear(const Tensor& x, const Ints& sizes, bool align_corners, bool antialias) {
  require_float(x, "x");
  if (align_corners && antialias) {
    fail(Code::kInvalidArgument, "antialias cannot be combined with align_corners");
  }
  auto resample = [=](const Tensor& image, int64_t axis, int64_t size) {
    bool grows = evidently_above(size, image.shape()[axis]);
    return antialias && !grows ? antialiased_along(image, axis, size)
                               : linear_along(image, axis, size, align_corners);
  };
  return resize(x, sizes, compute_type(x.dtype()), resample);
}

}  // namespace tenon::ops
