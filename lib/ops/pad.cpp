// Padding. assemble.h declares it.
#include <algorithm>

#include "graph/infer.h"
#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

Ints widths_or_zeros(const Ints& widths, const Tensor& x, std::string_view name) {
  if (widths.empty()) return Ints(x.rank(), 0);
  require_one_for_each_axis(widths, x, name);
  return widths;
}

Tensor record_pad(const Tensor& x, const Tensor& value, const attr::Pad& widths,
                  const Shape& shape) {
  if (shape == x.shape()) return x;
  return require_shape(record(Primitive::kPad, {x, full({}, value, x.dtype())}, pack(widths)),
                       shape);
}

// Pads axis by axis with `border(x, axis, width, at_end)`, whose elements come from x.
template <class Border>
Tensor pad_with_own(const Tensor& x, const Ints& low, const Ints& high, const Border& border) {
  Ints before = widths_or_zeros(low, x, "low");
  Ints after = widths_or_zeros(high, x, "high");
  Tensor padded = strong(x);
  for (int64_t axis = 0; std::cmp_less(axis, x.rank()); ++axis) {
    padded = require_at_least(padded, before[axis], 0, "a width");
    padded = require_at_least(padded, after[axis], 0, "a width");
    Tensors parts;
    if (before[axis] != 0) parts.push_back(border(padded, axis, before[axis], false));
    parts.push_back(padded);
    if (after[axis] != 0) parts.push_back(border(padded, axis, after[axis], true));
    padded = concatenate(parts, axis);
  }
  return padded;
}

Tensor mirrored_border(const Tensor& x, int64_t axis, int64_t width, bool at_end) {
  int64_t size = x.shape()[axis];
  if (!dims::is_symbolic(size) && width >= size) {
    fail(Code::kShapeMismatch, "the width ", width, " must be less than the size ", size,
         " of axis ", axis);
  }
  Tensor source = require_at_most(x, width, dims::sub(size, 1));
  return window(source, axis, at_end ? dims::sub(size, 2) : width, width, -1);
}

Tensor repeated_edge(const Tensor& x, int64_t axis, int64_t width, bool at_end) {
  int64_t size = x.shape()[axis];
  if (size == 0) fail(Code::kShapeMismatch, "axis ", axis, " has size 0, and so no edge");
  Shape shape = x.shape();
  shape[axis] = width;
  Tensor source = require_at_most(x, 1, size);
  return broadcast_to(window(source, axis, at_end ? dims::sub(size, 1) : 0, 1), shape);
}

}  // namespace

// Pads by the widths that are positive, and then crops by those that are negative.
Tensor pad(const Tensor& x, const Tensor& value, const Ints& low, const Ints& high,
           const Ints& interior) {
  if (value && value.rank() != 0) {
    fail(Code::kShapeMismatch, "value is ", value, ", but must have rank 0");
  }
  attr::Pad widths{widths_or_zeros(low, x, "low"), widths_or_zeros(high, x, "high"),
                   widths_or_zeros(interior, x, "interior")};
  Tensor source = strong(x);
  Shape padded;
  Shape cropped;
  attr::Slice crop;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    int64_t& before = widths.low[axis];
    int64_t& after = widths.high[axis];
    source = require_at_least(source, widths.interior[axis], 0, "an interior width");
    int64_t span = dilated(x.shape()[axis], widths.interior[axis]);
    cropped.push_back(dims::add(dims::add(span, before), after));
    source = require_at_least(source, cropped.back(), 0, "a padded size");
    crop.starts.push_back(dims::max(dims::sub(0, before), 0));
    crop.steps.push_back(1);
    before = dims::max(before, 0);
    after = dims::max(after, 0);
    padded.push_back(dims::add(dims::add(span, before), after));
  }
  return window(record_pad(source, value ? value : Tensor(0), widths, padded), crop, cropped);
}

Tensor pad_reflect(const Tensor& x, const Ints& low, const Ints& high) {
  return pad_with_own(x, low, high, mirrored_border);
}

Tensor pad_edge(const Tensor& x, const Ints& low, const Ints& high) {
  return pad_with_own(x, low, high, repeated_edge);
}

Tensor pad_to_match(const Tensor& x, const Tensor& reference, int64_t axis) {
  int64_t wanted = reference.shape()[normalize_axis(axis, reference.rank())];
  axis = normalize_axis(axis, x.rank());
  Shape shape = x.shape();
  shape[axis] = dims::max(shape[axis], wanted);
  return embed_window(x, {Ints(x.rank(), 0), Ints(x.rank(), 1)}, shape);
}

Tensor embed_window(const Tensor& x, const attr::Slice& slice, const Shape& shape) {
  attr::Pad widths;
  Axes backward;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    int64_t interior = dims::is_symbolic(slice.steps[axis]) ? dims::sub(slice.steps[axis], 1)
                                                            : std::abs(slice.steps[axis]) - 1;
    int64_t span = dilated(x.shape()[axis], interior);
    int64_t low = slice.starts[axis];
    if (slice.steps[axis] < 0 && !dims::is_symbolic(slice.steps[axis])) {
      backward.push_back(static_cast<int64_t>(axis));
      low = dims::sub(dims::add(low, 1), span);
    }
    int64_t end = dims::add(low, span);
    widths.low.push_back(low);
    widths.high.push_back(end == shape[axis] ? 0 : dims::sub(shape[axis], end));
    widths.interior.push_back(interior);
  }
  return record_pad(reverse(x, backward), 0, widths, shape);
}

}  // namespace tenon::ops
