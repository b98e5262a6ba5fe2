// The forms of gathers and scatters. ONNX has nothing as general as their windows, so most work out
// each element's place in the flattened operand.
#include <algorithm>

#include "graph/infer.h"
#include "onnx/save/forms.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

// 0, 1 and so on along one axis of `shape`, with size 1 along the others.
Tensor counting(const Shape& shape, int64_t axis) {
  Shape thin(shape.size(), 1);
  thin[axis] = shape[axis];
  return ops::reshape(ops::arange(0, shape[axis]), thin);
}

// The places, in `shape`, of the elements of `x` that have these coordinates.
Tensor flat_places(const Tensor& x, TensorSpan coordinates, const Shape& shape) {
  Tensor places = 0;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    places = axis == 0 ? coordinates[0] : places * dim_value(x.shape()[axis]) + coordinates[axis];
  }
  return ops::broadcast_to(ops::cast(places, DType::kI64), shape);
}

// The axes of a gather's result that come from its indices.
Axes index_axes(const attr::Gather& windows, size_t rank) {
  Axes axes;
  for (int64_t axis = 0; std::cmp_less(axis, rank); ++axis) {
    if (std::ranges::count(windows.offset_axes, axis) == 0) axes.push_back(axis);
  }
  return axes;
}

Tensor window_places(const Tensor& x, const Tensor& indices, const attr::Gather& windows) {
  Shape shape = gathered_shape(indices, windows);
  Axes outer = index_axes(windows, shape.size());
  Shape thin = shape;
  for (int64_t axis : windows.offset_axes) thin[axis] = 1;
  Tensors coordinates(x.rank(), Tensor(0));
  for (int64_t i = 0; i < std::ssize(windows.index_map); ++i)
    coordinates[windows.index_map[i]] = ops::reshape(ops::select(indices, -1, i), thin);
  for (size_t i = 0; i < windows.operand_batch_axes.size(); ++i) {
    coordinates[windows.operand_batch_axes[i]] =
        counting(shape, outer[windows.index_batch_axes[i]]);
  }
  const int64_t* offset_axis = windows.offset_axes.begin();
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (windows.keeps(axis))
      coordinates[axis] = coordinates[axis] + counting(shape, *offset_axis++);
  }
  return flat_places(x, coordinates, shape);
}

// Whether each index chooses a whole slice across one axis, as those of Gather do.
bool selects_slices(const Tensor& x, const Tensor& indices, const attr::Gather& windows) {
  if (windows.index_map.size() != 1 || windows.collapsed_axes != windows.index_map ||
      !windows.operand_batch_axes.empty())
    return false;
  int64_t axis = windows.index_map[0];
  Axes offset_axes;
  for (int64_t other : ops::all_axes(x)) {
    if (other == axis) continue;
    if (windows.slice_sizes[other] != x.shape()[other]) return false;
    offset_axes.push_back(other < axis ? other : other + std::ssize(indices.shape()) - 2);
  }
  return offset_axes == windows.offset_axes;
}

Tensor scatter_at(Translator& onnx, const Tensor& x, const Tensor& places, const Tensor& updates,
                  Combiner combiner) {
  constexpr std::array<std::string_view, 5> kReductions = {"add", "mul", "max", "min", "none"};
  Tensor flat = ops::flatten(x);
  std::string reduction = message::attribute("reduction", message::AttributeType::kString,
                                             kReductions[static_cast<size_t>(combiner)]);
  return ops::reshape(
      onnx.op("ScatterElements", {flat, ops::flatten(places), ops::flatten(updates)}, flat.type(),
              reduction),
      x.shape());
}

}  // namespace

Tensor diagonal_form(Translator& /*onnx*/, const Node& node) {
  auto [kept, dropped] = node.get<attr::Diagonal>();
  const Tensor& x = node.inputs[0];
  int64_t axis = kept - int64_t{dropped < kept};
  int64_t size = x.shape()[kept];
  Tensor merged = ops::flatten(ops::move_axis(x, dropped, axis + 1), axis, axis + 1);
  return ops::index_select(merged, ops::arange(0, size) * dim_value(dims::add(size, 1)), axis);
}

Tensor strided_form(Translator& /*onnx*/, const Node& node) {
  auto [offset, strides] = node.get<attr::Strided>();
  Tensor places = ops::cast(dim_value(offset), DType::kI64);
  for (int64_t axis = 0; axis < std::ssize(strides); ++axis)
    places = places + counting(node.type.shape, axis) * dim_value(strides[axis]);
  return ops::index_select(ops::flatten(node.inputs[0]), places);
}

Tensor gather_form(Translator& onnx, const Node& node) {
  auto windows = node.get<attr::Gather>();
  const Tensor& x = node.inputs[0];
  const Tensor& indices = node.inputs[1];
  if (!selects_slices(x, indices, windows))
    return ops::index_select(ops::flatten(x), window_places(x, indices, windows));
  return onnx.op("Gather", {x, ops::squeeze(indices, {-1})}, node.type,
                 message::attribute("axis", windows.index_map[0]));
}

// Updates apply in the order of their indices, so those axes go first.
Tensor scatter_form(Translator& onnx, const Node& node) {
  auto [combiner, windows] = node.get<attr::Scatter>();
  Axes order = index_axes(windows, node.inputs[2].rank());
  order.append(windows.offset_axes);
  Tensor places = window_places(node.inputs[0], node.inputs[1], windows);
  return scatter_at(onnx, node.inputs[0], ops::permute(places, order),
                    ops::permute(node.inputs[2], order), combiner);
}

// Slice would leave the result's sizes to a run.
Tensor dynamic_slice_form(Translator& /*onnx*/, const Node& node) {
  Tensor x = node.inputs[0];
  for (int64_t axis : ops::all_axes(x)) {
    int64_t size = node.type.shape[axis];
    if (size != x.shape()[axis])
      x = ops::index_select(x, ops::arange(0, size) + ops::select(node.inputs[1], 0, axis), axis);
  }
  return x;
}

Tensor dynamic_update_slice_form(Translator& onnx, const Node& node) {
  const Tensor& x = node.inputs[0];
  const Tensor& update = node.inputs[1];
  Tensors coordinates;
  for (int64_t axis : ops::all_axes(x))
    coordinates.push_back(counting(update.shape(), axis) + ops::select(node.inputs[2], 0, axis));
  return scatter_at(onnx, x, flat_places(x, coordinates, update.shape()), update,
                    Combiner::kReplace);
}

}  // namespace tenon::onnx
