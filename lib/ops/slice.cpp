// The views that choose elements. shape.h declares them.
#include <algorithm>

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

attr::Slice whole(const Tensor& x) { return {Ints(x.rank(), 0), Ints(x.rank(), 1)}; }

// A Python bound as a position in [lowest, size + lowest]. `lowest` is -1 for a backward step.
int64_t clamp_bound(int64_t bound, int64_t size, int64_t lowest) {
  int64_t highest = dims::add(size, lowest);
  if (bound == 0 && lowest == 0) return 0;
  if (bound >= kMaxTensorBytes) return highest;
  if (bound >= 0 || dims::is_symbolic(bound)) return dims::min(bound, highest);
  if (!dims::is_symbolic(size)) return std::max(size + bound, lowest);
  return bound < dims::kFirstId ? lowest : dims::max(dims::add(size, bound), lowest);
}

// `x`, on condition that a symbolic bound will not turn out to count from the end.
Tensor require_from_start(const Tensor& x, int64_t bound) {
  return dims::is_symbolic(bound) ? require_at_least(x, bound, 0, "a bound") : x;
}

// Counts a negative position from the end.
int64_t from_start(int64_t position, int64_t size) {
  bool counts_back = position < 0 && !dims::is_symbolic(position);
  return counts_back ? dims::add(size, position) : position;
}

// `x`, on condition that [start, start + length) lies inside the axis. None if it evidently does
// not.
Tensor require_inside(const Tensor& x, int64_t axis, int64_t start, int64_t length) {
  int64_t size = x.shape()[axis];
  if (evidently_above(0, start) || evidently_above(length, size)) return {};
  int64_t last_start = dims::sub(size, length);
  if (evidently_above(start, last_start)) return {};
  return require_at_most(require_at_most(x, 0, start), start, last_start);
}

}  // namespace

Tensor window(const Tensor& x, const attr::Slice& slice, const Shape& shape) {
  attr::Slice plain = slice;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    // A step that is never taken may be large enough to overflow a stride.
    if (shape[axis] == 0 || shape[axis] == 1) plain.steps[axis] = 1;
    if (shape[axis] == 0) plain.starts[axis] = 0;
  }
  attr::Slice identity = whole(x);
  if (shape == x.shape() && plain.fields() == identity.fields()) return strong(x);
  return record(Primitive::kSlice, {x}, pack(plain, shape));
}

Tensor window(const Tensor& x, int64_t axis, int64_t start, int64_t length, int64_t step) {
  attr::Slice slice = whole(x);
  Shape shape = x.shape();
  slice.starts[axis] = start;
  slice.steps[axis] = step;
  shape[axis] = length;
  return window(x, slice, shape);
}

Tensor slice(const Tensor& x, const Ints& starts, const Ints& stops, const Ints& steps) {
  size_t count = starts.size();
  if (count > x.rank() || stops.size() != count || (!steps.empty() && steps.size() != count)) {
    fail(Code::kInvalidArgument, "starts ", starts, ", stops ", stops, " and steps ", steps,
         " need as many entries as each other, and no more than ", x, " has axes");
  }
  Tensor source = x;
  attr::Slice cut = whole(x);
  Shape shape = x.shape();
  for (size_t axis = 0; axis < count; ++axis) {
    int64_t step = steps.empty() ? 1 : steps[axis];
    require_step(step);
    source = require_from_start(require_from_start(source, starts[axis]), stops[axis]);
    int64_t start = clamp_bound(starts[axis], shape[axis], step > 0 ? 0 : -1);
    int64_t stop = clamp_bound(stops[axis], shape[axis], step > 0 ? 0 : -1);
    auto [low, high] = step > 0 ? std::pair(start, stop) : std::pair(stop, start);
    int64_t distance = low == 0 && step > 0 ? high : dims::sub(dims::max(high, low), low);
    cut.starts[axis] = start;
    cut.steps[axis] = std::clamp(step, -kMaxTensorBytes, kMaxTensorBytes);
    shape[axis] = steps_within(distance, step);
  }
  return window(source, cut, shape);
}

Tensor slice_axis(const Tensor& x, int64_t axis, int64_t start, int64_t stop, int64_t step) {
  size_t count = normalize_axis(axis, x.rank()) + 1;
  Ints starts(count, 0);
  Ints stops(count, INT64_MAX);
  Ints steps(count, 1);
  starts.back() = start;
  stops.back() = stop;
  steps.back() = step;
  return slice(x, starts, stops, steps);
}

Tensor narrow(const Tensor& x, int64_t axis, int64_t start, int64_t length) {
  axis = normalize_axis(axis, x.rank());
  int64_t first = from_start(start, x.shape()[axis]);
  Tensor source = require_inside(require_at_least(x, length, 0, "length"), axis, first, length);
  if (!source) {
    fail(Code::kIndexOutOfRange, spell(length), " elements from ", spell(start),
         " do not lie inside axis ", axis, " of ", x);
  }
  return window(source, axis, first, length);
}

Tensor select(const Tensor& x, int64_t axis, int64_t index) {
  axis = normalize_axis(axis, x.rank());
  int64_t position = from_start(index, x.shape()[axis]);
  Tensor source = require_inside(x, axis, position, 1);
  if (!source) {
    fail(Code::kIndexOutOfRange, "index ", spell(index), " is out of range for axis ", axis, " of ",
         x);
  }
  return squeeze(window(source, axis, position, 1), {axis});
}

Tensors split(const Tensor& x, const Ints& sizes, int64_t axis) {
  axis = normalize_axis(axis, x.rank());
  int64_t size = x.shape()[axis];
  Tensor source = x;
  int64_t total = 0;
  bool has_rest = false;
  for (int64_t length : sizes) {
    if (length == -1 && !std::exchange(has_rest, true)) continue;
    source = require_at_least(source, length, 0, "a size");
    total = dims::add(total, length);
  }
  if (has_rest ? evidently_above(total, size) : differ(total, size)) {
    fail(Code::kShapeMismatch, "the sizes ", sizes, " do not add up to axis ", axis, " of ", x);
  }
  source = has_rest ? require_at_most(source, total, size) : require_equal(source, total, size);
  Tensors parts;
  int64_t start = 0;
  for (int64_t given : sizes) {
    int64_t length = given == -1 ? dims::sub(size, total) : given;
    parts.push_back(window(source, axis, start, length));
    start = dims::add(start, length);
  }
  return parts;
}

Tensor reverse(const Tensor& x, const Axes& axes) {
  attr::Slice backward = whole(x);
  for (int64_t axis : normalize_axes(axes, x.rank())) {
    backward.starts[axis] = dims::sub(x.shape()[axis], 1);
    backward.steps[axis] = -1;
  }
  return window(x, backward, x.shape());
}

}  // namespace tenon::ops
