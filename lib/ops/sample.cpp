#include "ops/sample.h"

#include <cmath>

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/operation.h"
#include "ops/reduce.h"
#include "ops/resize.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

// The elements that points read. Each tensor is [taps, batch, points].
struct Taps {
  Tensor index;
  Tensor weight;
  Tensor is_inside;
};

Tensor reflected_position(const Tensor& position, const Tensor& length, bool align_corners) {
  double edge = align_corners ? 0 : -0.5;
  Tensor span = align_corners ? maximum(length - 1, 1) : length;
  Tensor phase = remainder(abs(position - edge), 2 * span);
  return edge + where(gt(phase, span), 2 * span - phase, phase);
}

Tensor reflected_index(const Tensor& index, const Tensor& length, bool align_corners) {
  Tensor period = align_corners ? maximum(2 * length - 2, 1) : 2 * length;
  Tensor phase = remainder(index, period);
  return minimum(phase, period - phase - (align_corners ? 0 : 1));
}

Taps taps_along(Tensor position, const Tensor& length, const Sampling& sampling) {
  auto [mode, padding, align_corners] = sampling;
  bool is_cubic = mode == Interpolation::kCubic;
  bool reflects = padding == GridPadding::kReflection;
  if (reflects) position = reflected_position(position, length, align_corners);
  // As in PyTorch, a point on the edge has the slope of the padding, which is 0.
  if (padding != GridPadding::kZeros && !is_cubic) position = where(le(position, 0), 0, position);
  // No tap reaches the image from further out, and an infinity has no fraction.
  position = unsqueeze(clamp(position, -3, length + 2), 0);

  Tensor wanted;
  Tensor weight;
  if (mode == Interpolation::kNearest) {
    wanted = cast(round(position), DType::kI64);
    weight = where(isnan(position), stop_gradient(position), 1);
  } else {
    Tensor offset = is_cubic ? iota({4, 1, 1}, 0) - 1 : iota({2, 1, 1}, 0);
    Tensor before = floor(stop_gradient(position));
    Tensor fraction = position - before;
    Tensor distance = where(gt(offset, 0), offset - fraction, fraction - offset);
    wanted = cast(before, DType::kI64) + offset;
    weight = is_cubic ? cubic_weight(distance, Filter().a) : 1 - distance;
  }
  Tensor index = reflects && is_cubic ? reflected_index(wanted, length, align_corners)
                                      : clamp(wanted, 0, length - 1);
  return {index, weight, eq(index, wanted)};
}

// Each of `outer` with each of `inner`, whose axis has `length` elements.
Taps every_pair(const Taps& outer, const Taps& inner, const Tensor& length) {
  auto apart = [](const Tensor& x) { return unsqueeze(x, 1); };
  return {flatten(apart(outer.index) * length + inner.index, 0, 1),
          flatten(apart(outer.weight) * inner.weight, 0, 1),
          flatten(logical_and(apart(outer.is_inside), inner.is_inside), 0, 1)};
}

// [batch, channels, points], from taps whose indices count the elements of one channel of a batch.
Tensor read_taps(const Tensor& x, const Taps& taps, const Sampling& sampling) {
  // Many channels are copied in runs. A few would make the innermost loops too short.
  constexpr int64_t kManyChannels = 16;
  bool is_last = x.shape()[1] >= kManyChannels;
  auto spread = [&](const Tensor& table) { return unsqueeze(table, is_last ? -1 : 0); };
  Tensor values = is_last ? index_select(flatten(move_axis(x, 1, -1), 0, -2), taps.index, 0)
                          : index_select(flatten(move_axis(x, 1, 0), 1, -1), taps.index, 1);
  Tensor zero = zeros({}, x.dtype());
  if (sampling.padding == GridPadding::kZeros) values = where(spread(taps.is_inside), values, zero);
  Tensor weight = spread(taps.weight);
  int64_t axis = is_last ? 0 : 1;
  if (sampling.mode == Interpolation::kNearest) {
    Tensor nowhere = is_differentiable(x.dtype()) ? full({}, std::nan(""), x.dtype()) : zero;
    values = select(where(isnan(weight), nowhere, values), axis, 0);
  } else {
    values = cast(sum(cast(values, weight.dtype()) * weight, {axis}), x.dtype());
  }
  return move_axis(values, is_last ? -1 : 0, 1);
}

}  // namespace

Tensor sample_at(const Tensor& x, TensorSpan positions, const Sampling& sampling) {
  if (positions.empty() || x.rank() != positions.size() + 2) {
    fail(Code::kShapeMismatch, "x is ", x, ", but there are positions for ", positions.size(),
         " spatial axes");
  }
  DType dtype = compute_type(floating(result_type(positions), false));
  if (sampling.mode != Interpolation::kNearest) {
    require_float(x, "x");
    dtype = promote(dtype, x.dtype());
  }
  Shape shape = positions[0].shape();
  for (const Tensor& each : positions) shape = broadcast_shape(zeros(shape, dtype), each);
  if (shape.empty()) fail(Code::kShapeMismatch, "the positions need a batch axis");
  int64_t batch = shape[0] = x.shape()[0];
  Shape points(IntSpan(shape).subspan(1));
  Shape flat = {batch, element_count(points)};

  Tensor image = x;
  Taps taps;
  for (int64_t axis = 2; std::cmp_less(axis, x.rank()); ++axis) {
    image = require_at_least(image, x.shape()[axis], 1, "the size of a spatial axis");
    Tensor length = shape_of(x, axis);
    Tensor position = reshape(broadcast_to(cast(positions[axis - 2], dtype), shape), flat);
    Taps own = taps_along(position, length, sampling);
    taps = axis == 2 ? Taps{iota({batch, 1}, 0) * length + own.index, own.weight, own.is_inside}
                     : every_pair(taps, own, length);
  }
  Shape result = {batch, x.shape()[1]};
  result.append(points);
  return reshape(read_taps(image, taps, sampling), result);
}

Tensor grid_sample(const Tensor& x, const Tensor& grid, Interpolation mode, GridPadding padding,
                   bool align_corners) {
  require_float(grid, "grid");
  int64_t count = std::ssize(for_each_spatial_axis({0}, x, "grid"));
  if (grid.rank() != x.rank() || differ(grid.shape()[0], x.shape()[0]) ||
      differ(grid.shape().back(), count)) {
    fail(Code::kShapeMismatch, "grid is ", grid, ", but needs the rank and the batch of ", x,
         ", and a last axis of size ", count);
  }
  Tensor points = require_size(require_size(grid, 0, x.shape()[0]), grid.rank() - 1, count);
  points = cast(points, x.dtype() == DType::kF64 ? x.dtype() : compute_type(grid.dtype()));
  Tensors positions;
  for (int64_t index = 0; index < count; ++index) {
    Tensor length = shape_of(x, index + 2);
    Tensor share = (select(points, -1, count - 1 - index) + 1) * 0.5;
    positions.push_back(align_corners ? share * (length - 1) : share * length - 0.5);
  }
  return sample_at(x, positions, {mode, padding, align_corners});
}

}  // namespace tenon::ops
