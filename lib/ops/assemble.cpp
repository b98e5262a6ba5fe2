#include "ops/assemble.h"

#include <algorithm>

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/integers.h"
#include "ops/promotion.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

void require_parts(TensorSpan parts) {
  if (parts.empty()) fail(Code::kInvalidArgument, "there are no parts to join");
}

// Part `index`, required to have the first part's shape on every axis but `free_axis`.
Tensor match_first(TensorSpan parts, size_t index, int64_t free_axis) {
  Shape shape = parts[0].shape();
  if (free_axis >= 0 && parts[index].rank() == shape.size()) {
    shape[free_axis] = parts[index].shape()[free_axis];
  }
  Tensor part = require_shape(parts[index], shape);
  if (!part) {
    fail(Code::kShapeMismatch, "the parts' shapes differ: part 0 is ", parts[0], ", part ", index,
         " is ", parts[index]);
  }
  return part;
}

// Broadcasts along a new axis, just before or just after `axis`, and merges the two.
Tensor repeat(const Tensor& x, int64_t repeats, int64_t axis, int64_t new_axis) {
  if (repeats == 1) return x;
  Tensor column = unsqueeze(require_at_least(x, repeats, 0, "a count of repeats"), new_axis);
  Shape shape = column.shape();
  shape[new_axis] = repeats;
  return flatten(broadcast_to(column, shape), axis, axis + 1);
}

Tensor roll_axis(const Tensor& x, int64_t shift, int64_t axis) {
  int64_t size = x.shape()[axis];
  int64_t period = dims::max(size, 1);
  int64_t moved = dims::is_symbolic(shift) || dims::is_symbolic(size)
                      ? dims::sub(shift, dims::mul(dims::floor_divide(shift, period), period))
                      : (shift % period + period) % period;
  if (moved == 0) return x;
  int64_t stayed = dims::sub(size, moved);
  Tensors halves = {window(x, axis, stayed, moved), window(x, axis, 0, stayed)};
  return require_size(concatenate(halves, axis), axis, size);
}

// How far each element of the last two axes lies above the main diagonal.
Tensor height_above_diagonal(const Tensor& x) {
  if (x.rank() < 2) fail(Code::kShapeMismatch, "x is ", x, ", but needs two axes or more");
  return iota({x.shape().back()}, 0) - iota({x.shape()[x.rank() - 2], 1}, 0);
}

Tensor zero_unless(const Tensor& keep, const Tensor& x) {
  return where(keep, x, zeros({}, x.dtype()));
}

}  // namespace

Tensor concatenate(TensorSpan parts, int64_t axis) {
  require_parts(parts);
  axis = normalize_axis(axis, parts[0].rank());
  DType dtype = result_type(parts);
  Tensors inputs;
  for (size_t index = 0; index < parts.size(); ++index) {
    inputs.push_back(cast(match_first(parts, index, axis), dtype));
  }
  if (inputs.size() == 1) return inputs[0];
  return record(Primitive::kConcatenate, std::move(inputs), pack(attr::Along{axis}));
}

Tensor stack(TensorSpan parts, int64_t axis) {
  require_parts(parts);
  DType dtype = result_type(parts);
  if (std::ranges::all_of(parts, &Tensor::is_weak) && is_float(dtype)) dtype = DType::kF32;
  Tensors layers;
  for (size_t index = 0; index < parts.size(); ++index) {
    layers.push_back(unsqueeze(coerce(match_first(parts, index, /*free_axis=*/-1), dtype), axis));
  }
  return concatenate(layers, axis);
}

Tensor tile(const Tensor& x, const Ints& repeats) {
  Tensor tiled = strong(x);
  while (tiled.rank() < repeats.size()) tiled = unsqueeze(tiled, 0);
  auto first = static_cast<int64_t>(tiled.rank() - repeats.size());
  // From the last axis, so that the larger copies move whole rows.
  for (auto axis = static_cast<int64_t>(tiled.rank()) - 1; axis >= first; --axis) {
    tiled = repeat(tiled, repeats[axis - first], axis, axis);
  }
  return tiled;
}

Tensor repeat_interleave(const Tensor& x, int64_t repeats, int64_t axis) {
  axis = normalize_axis(axis, x.rank());
  return repeat(x, repeats, axis, axis + 1);
}

Tensor roll(const Tensor& x, const Ints& shifts, const Axes& axes) {
  if (shifts.size() != axes.size()) {
    fail(Code::kInvalidArgument, "shifts ", shifts, " and axes ", axes, " differ in length");
  }
  Tensor rolled = strong(x);
  for (size_t index = 0; index < axes.size(); ++index) {
    rolled = roll_axis(rolled, shifts[index], normalize_axis(axes[index], x.rank()));
  }
  return rolled;
}

Tensor tril(const Tensor& x, int64_t offset) {
  return zero_unless(le(height_above_diagonal(x), dim_value(offset)), x);
}

Tensor triu(const Tensor& x, int64_t offset) {
  return zero_unless(ge(height_above_diagonal(x), dim_value(offset)), x);
}

Tensor embed_diag(const Tensor& x, int64_t a, int64_t b) {
  Axes axes = normalize_axes(Axes{a, b}, x.rank() + 1);
  Tensor column = unsqueeze(x, axes[1]);
  Shape shape = column.shape();
  shape[axes[1]] = shape[axes[0]];
  return zero_unless(eq(iota(shape, axes[0]), iota(shape, axes[1])), column);
}

}  // namespace tenon::ops
