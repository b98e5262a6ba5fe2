#include "ops/resize.h"

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/operation.h"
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

// Applies `one_axis(image, axis, size)` to each spatial axis. Inner axes move the shortest runs, so
// they have their turn while the image is smallest.
template <class OneAxis>
Tensor resize(const Tensor& x, const Ints& sizes, DType dtype, const OneAxis& one_axis) {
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
    if (size != length) image = one_axis(image, axis, size);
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

// Where each of `size` results lies among the elements.
Tensor source_positions(const Tensor& image, int64_t axis, int64_t size, bool align_corners) {
  Tensor index = cast(iota({size}, 0), DType::kF64);
  Tensor length = shape_of(image, axis);
  return align_corners ? index * (length - 1) / maximum(dim_value(size) - 1, 1)
                       : (index + 0.5) * length / dim_value(size) - 0.5;
}

Tensor linear_along(const Tensor& image, int64_t axis, int64_t size, bool align_corners) {
  int64_t length = image.shape()[axis];
  bool moves_runs = axis + 1 < std::ssize(image.shape());
  if (!align_corners && moves_runs && differ(size, length) && size % length == 0) {
    return multiply_along(image, axis, size / length);
  }
  Tensor last = shape_of(image, axis) - 1;
  Tensor position = source_positions(image, axis, size, align_corners);
  if (!align_corners) position = maximum(position, 0);
  Tensor before = cast(position, DType::kI64);
  Tensor weight = along(cast(position - before, image.dtype()), axis, image.rank());
  return index_select(image, before, axis) * (1 - weight) +
         index_select(image, minimum(before + 1, last), axis) * weight;
}

// How far a filter reaches to each side, in elements, before it is stretched.
int64_t radius_of(const Filter& filter) { return filter.is_cubic ? 2 : 1; }

// The elements that each result reads, and their weights, as tables of results by taps.
struct FilterTable {
  Tensor sources;
  Tensor weights;
};

// The filter is `stretch` times as wide as usual, and then covers at most `taps` elements.
FilterTable tabulate(const Tensor& image, int64_t axis, const Tensor& positions,
                     const Filter& filter, const Tensor& stretch, int64_t taps) {
  Tensor last = shape_of(image, axis) - 1;
  Tensor reach = radius_of(filter) * stretch;
  Tensor position = unsqueeze(clamp(positions, -reach, last + reach), 1);
  Tensor wanted = cast(floor(position - reach), DType::kI64) + 1 + iota({taps}, 0);
  Tensor source = clamp(wanted, 0, last);
  Tensor distance = abs(wanted - position) / stretch;
  Tensor weight = filter.is_cubic ? cubic_weight(distance, filter.a) : maximum(1 - distance, 0);
  if (filter.exclude_outside) weight = where(eq(source, wanted), weight, 0);
  Tensor total = sum(weight, {1}, kKeepDims);
  return {source, cast(weight / where(eq(total, 0), 1, total), real_type(image.dtype()))};
}

// A filter of its usual width has so few taps that each is gathered apart, and their sum fuses.
Tensor filtered_along(const Tensor& image, int64_t axis, const Tensor& positions,
                      const Filter& filter) {
  int64_t taps = 2 * radius_of(filter);
  FilterTable table = tabulate(image, axis, positions, filter, 1, taps);
  auto term = [&](int64_t tap) {
    return index_select(image, select(table.sources, 1, tap), axis) *
           along(select(table.weights, 1, tap), axis, image.rank());
  };
  Tensor total = term(0);
  for (int64_t tap = 1; tap < taps; ++tap) total = total + term(tap);
  return total;
}

// The filter's unit is `spacing`, the distance between results, or one element if that is further.
// The spacing is at most `numerator / denominator`, which are dimensions.
Tensor stretched_along(const Tensor& image, int64_t axis, const Tensor& positions,
                       const Filter& filter, const Tensor& spacing, int64_t numerator,
                       int64_t denominator) {
  int64_t width = 2 * radius_of(filter);
  int64_t taps = dims::add(dims::floor_divide(dims::mul(width, numerator), denominator), 1);
  auto [sources, weights] =
      tabulate(image, axis, positions, filter, maximum(spacing, 1), dims::max(taps, width));
  Tensor gathered = index_select(image, sources, axis);
  return sum(gathered * broadcast_in_dim(weights, gathered.shape(), {axis, axis + 1}), {axis + 1});
}

Tensor antialiased_along(const Tensor& image, int64_t axis, int64_t size, const Filter& filter) {
  int64_t length = image.shape()[axis];
  Tensor spacing = dim_value(length) / dim_value(size);
  Tensor positions = (cast(iota({size}, 0), DType::kF64) + 0.5) * spacing - 0.5;
  if (evidently_above(size, length)) return filtered_along(image, axis, positions, filter);
  return stretched_along(image, axis, positions, filter, spacing, length, size);
}

void require_one_alignment(bool align_corners, bool antialias) {
  if (align_corners && antialias) {
    fail(Code::kInvalidArgument, "antialias cannot be combined with align_corners");
  }
}

}  // namespace

Tensor cubic_weight(const Tensor& distance, double a) {
  Tensor near = ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  Tensor beyond = minimum(distance, 2) - 2;
  return where(le(distance, 1), near, a * (beyond + 1) * beyond * beyond);
}

Tensor resample(const Tensor& x, const Tensor& positions, int64_t axis, const Filter& filter) {
  axis = normalize_axis(axis, x.rank());
  if (positions.rank() != 1) {
    fail(Code::kShapeMismatch, "positions is ", positions, ", but must be a vector");
  }
  int64_t length = x.shape()[axis];
  int64_t size = positions.shape()[0];
  Tensor image = require_at_least(cast(x, compute_type(floating(x.dtype(), false))), length,
                                  size == 0 ? 0 : 1, "the size of the resampled axis");
  Tensor exact = cast(positions, DType::kF64);
  if (!filter.antialias_scale) return filtered_along(image, axis, exact, filter);
  return stretched_along(image, axis, exact, filter, 1 / cast(filter.antialias_scale, DType::kF64),
                         dims::mul(2, length), dims::max(dims::sub(dims::mul(2, size), 1), 1));
}

Tensor resize_nearest(const Tensor& x, const Ints& sizes, bool centered) {
  return resize(x, sizes, x.dtype(), [centered](const Tensor& image, int64_t axis, int64_t size) {
    return nearest_along(image, axis, size, centered);
  });
}

Tensor resize_linear(const Tensor& x, const Ints& sizes, bool align_corners, bool antialias) {
  require_float(x, "x");
  require_one_alignment(align_corners, antialias);
  auto one_axis = [=](const Tensor& image, int64_t axis, int64_t size) {
    bool grows = evidently_above(size, image.shape()[axis]);
    return antialias && !grows ? antialiased_along(image, axis, size, {.exclude_outside = true})
                               : linear_along(image, axis, size, align_corners);
  };
  return resize(x, sizes, compute_type(x.dtype()), one_axis);
}

Tensor resize_cubic(const Tensor& x, const Ints& sizes, bool align_corners, bool antialias) {
  require_float(x, "x");
  require_one_alignment(align_corners, antialias);
  auto one_axis = [=](const Tensor& image, int64_t axis, int64_t size) {
    if (antialias) {
      return antialiased_along(image, axis, size,
                               {.is_cubic = true, .a = -0.5, .exclude_outside = true});
    }
    return resample(image, source_positions(image, axis, size, align_corners), axis,
                    {.is_cubic = true});
  };
  return resize(x, sizes, compute_type(x.dtype()), one_axis);
}

}  // namespace tenon::ops
