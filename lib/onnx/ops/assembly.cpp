// Joining, repeating and padding.
#include <algorithm>

#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

// Parts with no elements may have other shapes, as ONNX Runtime allows.
Results concat_parts(const OnnxNode& node) {
  int64_t axis = node.opset() < 4 ? node.integer("axis", 1) : node.integer("axis");
  Tensors parts;
  for (const Tensor& part : node.inputs()) {
    if (element_count(part.shape()) != 0) parts.push_back(part);
  }
  if (parts.empty()) return ops::concatenate(node.inputs(), axis);
  if (parts.size() < node.input_count()) {
    node.recorder().assume_at_most(1, element_count(parts[0].shape()));
  }
  return ops::concatenate(parts, axis);
}

Results tile(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  Ints repeats = node.opset() < 6 ? Ints(x.rank(), 1) : node.dims(1);
  if (node.opset() < 6) repeats[normalize_axis(node.number(2), x.rank())] = node.dim(1);
  if (repeats.size() != x.rank())
    malformed("the repeats are ", repeats, ", and not one for each axis");
  return ops::tile(x, repeats);
}

// For any widths, even several times the size.
Tensor pad_periodic(const Tensor& x, int64_t axis, int64_t low, int64_t high, bool reflects) {
  int64_t size = x.shape()[axis];
  Tensor period = dim_value(reflects ? dims::max(dims::mul(dims::sub(size, 1), 2), 1) : size);
  Tensor place = ops::remainder(ops::arange(dims::sub(0, low), dims::add(size, high)), period);
  return ops::index_select(x, reflects ? ops::minimum(place, period - place) : place, axis);
}

// A negative width crops, and does so first.
Tensor pad_from_itself(Tensor x, Ints low, Ints high, std::string_view mode) {
  Ints low_cuts = low;
  Ints high_cuts = high;
  bool is_narrow = true;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    low_cuts[axis] = dims::min(low[axis], 0);
    high_cuts[axis] = dims::min(high[axis], 0);
    low[axis] = dims::max(low[axis], 0);
    high[axis] = dims::max(high[axis], 0);
  }
  x = ops::pad(x, {}, low_cuts, high_cuts);
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    int64_t width = dims::max(low[axis], high[axis]);
    if (x.shape()[axis] == 0) OnnxNode::fixed(width);  // It may be 0, which needs no border.
    is_narrow &= width == 0 || !dims::surely_at_most(x.shape()[axis], width);
  }
  if (mode == "edge") return ops::pad_edge(x, low, high);
  if (mode == "reflect" && is_narrow) return ops::pad_reflect(x, low, high);
  for (int64_t axis : ops::all_axes(x)) {
    if (low[axis] == 0 && high[axis] == 0) continue;
    x = pad_periodic(x, axis, low[axis], high[axis], mode == "reflect");
  }
  return x;
}

Results pad(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  Ints widths = node.list(node.opset() == 1 ? "paddings" : "pads", 1);
  Axes axes = node.has(3) ? normalize_axes(node.numbers(3), x.rank()) : ops::all_axes(x);
  if (widths.size() != 2 * axes.size()) malformed("the pads are ", widths, " for the axes ", axes);
  Ints low(x.rank(), 0);
  Ints high(x.rank(), 0);
  for (size_t i = 0; i < axes.size(); ++i) {
    low[axes[i]] = widths[i];
    high[axes[i]] = widths[axes.size() + i];
  }
  std::string_view mode = node.choice("mode", {"constant", "reflect", "edge", "wrap"});
  if (mode != "constant") return pad_from_itself(x, low, high, mode);
  bool has_value = node.has(2) && element_count(node.input(2).shape()) != 0;
  return ops::pad(x, has_value ? node.optional_scalar(2) : Tensor(node.real("value", 0)), low,
                  high);
}

// An odd element is added or dropped at the end.
Results center_crop_pad(const OnnxNode& node) {
  Tensor x = node.input(0);
  Axes axes = normalize_axes(node.integers("axes", ops::all_axes(x)), x.rank());
  Ints sizes = node.numbers(1);
  validate_shape(x.dtype(), sizes);
  if (sizes.size() != axes.size()) malformed("the shape is ", sizes, " for the axes ", axes);
  for (size_t i = 0; i < axes.size(); ++i) {
    int64_t growth = sizes[i] - OnnxNode::fixed(x.shape()[axes[i]]);
    x = pad_axis(x, axes[i], growth / 2, growth - growth / 2);
  }
  return x;
}

Results triangle(const OnnxNode& node) {
  return (node.flag("upper", true) ? ops::triu : ops::tril)(node.input(0),
                                                            node.has(1) ? node.dim(1) : 0);
}

Results reverse_sequence(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  Axes axes =
      normalize_axes(Axes{node.integer("time_axis", 0), node.integer("batch_axis", 1)}, x.rank());
  Tensor time = on_axis(ops::arange(0, x.shape()[axes[0]]), axes[0], x.rank());
  Tensor lengths = on_axis(node.input(1, 1), axes[1], x.rank());
  return ops::take_along_axis(x, ops::where(ops::lt(time, lengths), lengths - 1 - time, time),
                              axes[0]);
}

constexpr Operator kAssembly[] = {
    {"CenterCropPad", center_crop_pad},    {"Concat", concat_parts}, {"Pad", pad},
    {"ReverseSequence", reverse_sequence}, {"Tile", tile},           {"Trilu", triangle},
};

}  // namespace

Family assembly_family() { return kAssembly; }

}  // namespace tenon::onnx
