// Reshaping and slicing.
#include <algorithm>

#include "graph/sizes.h"
#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

// The sizes of 0 cancel, so that a -1 beside one is what it would be if the tensor were not empty.
int64_t count_without_zeros(Shape shape) {
  std::ranges::replace(shape, 0, 1);
  return element_count(shape);
}

// A 0 copies x's size, unless the node says that it means 0.
Results reshape(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  Shape shape = node.list("shape", 1);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    bool copies = !node.flag("allowzero") && axis < x.rank();
    if (copies && shape[axis] == 0) shape[axis] = x.shape()[axis];
    if (!dims::is_symbolic(shape[axis]) || (axis < x.rank() && shape[axis] == x.shape()[axis]))
      continue;
    node.recorder().assume_at_most(int{copies}, shape[axis]);
  }
  int64_t* inferred = std::ranges::find(shape, -1);
  if (inferred != shape.end() && std::ranges::count(shape, 0) > 0 &&
      element_count(x.shape()) == 0) {
    *inferred = 1;
    validate_shape(x.dtype(), shape);
    *inferred = dims::floor_divide(OnnxNode::fixed(count_without_zeros(x.shape())),
                                   OnnxNode::fixed(count_without_zeros(shape)));
  }
  return ops::reshape(x, shape);
}

Results flatten(const OnnxNode& node) {
  IntSpan shape = node.input(0).shape();
  int64_t axis = node.integer("axis", 1);
  if (axis != std::ssize(shape)) axis = normalize_axis(axis, shape.size());
  return ops::reshape(node.input(0),
                      {element_count(shape.first(axis)), element_count(shape.subspan(axis))});
}

Results squeeze(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  Axes axes = listed_axes(node);
  if (!axes.empty()) return ops::squeeze(x, axes);
  for (int64_t axis : ops::all_axes(x)) {
    if (OnnxNode::fixed(x.shape()[axis]) == 1) axes.push_back(axis);
  }
  return ops::squeeze(x, axes);
}

Results unsqueeze(const OnnxNode& node) {
  Shape shape = node.input(0).shape();
  Axes axes = OnnxNode::fixed(node.list("axes", 1));
  validate_shape(DType::kBool, Shape(shape.size() + axes.size(), 1));
  axes = normalize_axes(axes, shape.size() + axes.size());
  std::ranges::sort(axes);
  for (int64_t axis : axes) shape.insert(axis, 1);
  return ops::reshape(node.input(0), shape);
}

Results transpose(const OnnxNode& node) {
  Axes reversed = ops::all_axes(node.input(0));
  std::ranges::reverse(reversed);
  return ops::permute(node.input(0), node.integers("perm", reversed));
}

Results expand(const OnnxNode& node) {
  Shape wanted = node.dims(1);
  validate_shape(DType::kBool, wanted);
  std::optional<Shape> shape = broadcast_shapes(wanted, node.input(0).shape());
  if (!shape) fail(Code::kShapeMismatch, "it does not broadcast with the shape ", wanted);
  for (size_t back = 1; back <= wanted.size(); ++back) {
    int64_t size = wanted[wanted.size() - back];
    if (size != 1) node.recorder().assume_equal(size, (*shape)[shape->size() - back]);
  }
  return ops::broadcast_to(node.input(0), *shape);
}

// `ops::slice` counts only a number from the end.
int64_t slice_bound(Recorder& recorder, int64_t bound, int64_t size, int64_t step) {
  if (!dims::is_symbolic(bound) || !dims::surely_at_most(bound, 0)) return bound;
  recorder.assume_at_most(bound, -1);
  if (step < 0) throw Undecided();
  return dims::max(dims::add(size, bound), 0);
}

Tensor sliced(Recorder& recorder, const Tensor& x, int64_t axis, int64_t start, int64_t stop,
              int64_t step) {
  int64_t size = x.shape()[axis];
  // As in ONNX Runtime, these stand for the end in either direction.
  if (step < 0 && (stop == INT32_MAX || stop == INT64_MAX)) stop = INT64_MIN;
  // Exporters write the largest i32 for the end, too.
  if (dims::is_symbolic(size) && stop >= INT32_MAX && step > 0) {
    recorder.assume_at_most(size, INT32_MAX);
    stop = INT64_MAX;
  }
  // Taking the axis not to be empty gives its first or last element a size that can broadcast.
  if (dims::is_symbolic(size) && step == 1 &&
      ((start == 0 && stop == 1) || (start == -1 && stop == INT64_MAX))) {
    return ops::narrow(x, axis, start, 1);
  }
  // Going backwards, a start before the axis is moved onto its first element.
  if (step < 0 && !dims::is_symbolic(start) && start < -1 && OnnxNode::fixed(size) + start < 0)
    start = 0;
  return ops::slice_axis(x, axis, slice_bound(recorder, start, size, step),
                         slice_bound(recorder, stop, size, step), step);
}

Results slice(const OnnxNode& node) {
  Tensor x = node.input(0);
  Ints starts = node.list("starts", 1);
  Ints stops = node.list("ends", 2);
  Axes axes = OnnxNode::fixed(node.list("axes", 3));
  Ints steps = node.has(4) ? node.numbers(4) : Ints(starts.size(), 1);
  if (axes.empty()) {
    while (axes.size() < starts.size()) axes.push_back(std::ssize(axes));
  }
  if (stops.size() != starts.size() || axes.size() != starts.size() ||
      steps.size() != starts.size()) {
    malformed("starts ", starts, ", ends ", stops, ", axes ", axes, " and steps ", steps,
              " differ in length");
  }
  axes = normalize_axes(axes, x.rank());
  for (size_t i = 0; i < axes.size(); ++i) {
    x = sliced(node.recorder(), x, axes[i], starts[i], stops[i], steps[i]);
  }
  return x;
}

// With no sizes, the parts are equal but for a shorter last one.
Results split(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  int64_t axis = normalize_axis(node.integer("axis", 0), x.rank());
  Ints sizes = node.list("split", 1);
  auto count = static_cast<int64_t>(node.output_count());
  if (sizes.empty()) {
    sizes.resize(count, dims::floor_divide(dims::add(x.shape()[axis], count - 1), count));
    sizes.back() = -1;
  }
  if (std::ssize(sizes) != count)
    malformed("it has ", count, " outputs, but the sizes are ", sizes);
  return ops::split(x, sizes, axis);
}

Results depth_to_space(const OnnxNode& node) {
  const Tensor& x = node.input(0, 4);
  int64_t block = node.count("blocksize");
  bool depth_first = node.choice("mode", {"DCR", "CRD"}) == "DCR";
  Tensor parts = depth_first
                     ? ops::permute(ops::unflatten(x, 1, {block, block, -1}), {0, 3, 4, 1, 5, 2})
                     : ops::permute(ops::unflatten(x, 1, {-1, block, block}), {0, 1, 4, 2, 5, 3});
  return ops::flatten(ops::flatten(parts, 4, 5), 2, 3);
}

Results space_to_depth(const OnnxNode& node) {
  int64_t block = node.count("blocksize");
  Tensor parts = ops::unflatten(ops::unflatten(node.input(0, 4), 3, {-1, block}), 2, {-1, block});
  return ops::flatten(ops::permute(parts, {0, 3, 5, 1, 2, 4}), 1, 3);
}

constexpr Operator kViews[] = {
    {"DepthToSpace", depth_to_space},
    {"Expand", expand},
    {"Flatten", flatten},
    {"Reshape", reshape},
    {"Slice", slice},
    {"SpaceToDepth", space_to_depth},
    {"Split", split},
    {"Squeeze", squeeze},
    {"Transpose", transpose},
    {"Unsqueeze", unsqueeze},
};

}  // namespace

Family views_family() { return kViews; }

}  // namespace tenon::onnx
