#include "plan/geometry.h"

#include <algorithm>
#include <numeric>

#include "base/collapse.h"

namespace tenon {
namespace {

bool contains(const Axes& axes, int64_t axis) {
  return std::ranges::find(axes, axis) != axes.end();
}

Operand narrow(Operand operand, size_t axis, int64_t start, int64_t length) {
  operand.offset += start * operand.strides[axis] * size_of(operand.dtype);
  operand.shape[axis] = length;
  return operand;
}

std::vector<Transfer> concatenation(const Group& group) {
  std::vector<Transfer> transfers;
  int64_t axis = unpack<attr::Along>(group.attributes).axis;
  int64_t start = 0;
  for (const Operand& part : group.inputs) {
    transfers.push_back({narrow(group.results[0], axis, start, part.shape[axis]), part});
    start += part.shape[axis];
  }
  return transfers;
}

// Peels off the borders axis by axis.
std::vector<Transfer> padding(const Group& group) {
  std::vector<Transfer> transfers;
  auto fill = [&](const Operand& to) {
    const Operand& value = group.inputs[1];
    transfers.push_back(
        {to, {value.slot, value.offset, value.dtype, to.shape, Strides(to.shape.size(), 0)}});
  };
  auto widths = unpack<attr::Pad>(group.attributes);
  const Operand& x = group.inputs[0];
  Operand core = group.results[0];
  for (size_t axis = 0; axis < x.shape.size(); ++axis) {
    int64_t end = core.shape[axis] - widths.high[axis];
    fill(narrow(core, axis, 0, widths.low[axis]));
    fill(narrow(core, axis, end, widths.high[axis]));
    core = narrow(core, axis, widths.low[axis], end - widths.low[axis]);
  }
  if (core.shape != x.shape) fill(core);
  for (size_t axis = 0; axis < x.shape.size(); ++axis) {
    if (x.shape[axis] > 1) core.strides[axis] *= widths.interior[axis] + 1;
  }
  core.shape = x.shape;
  transfers.push_back({core, x});
  return transfers;
}

// A dynamic slice is a gather of one window, whose index vector has an entry for every axis.
attr::Gather one_window(const Shape& sizes) {
  Axes axes(sizes.size());
  std::iota(axes.begin(), axes.end(), 0);
  return {axes, {}, {}, {}, axes, sizes};
}

}  // namespace

Extent extent_along(IntSpan shape, int64_t axis) {
  return {element_count(shape.first(axis)), shape[axis], element_count(shape.subspan(axis + 1))};
}

std::optional<Operand> as_matrices(const attr::Dot& dot, size_t input, const Operand& x) {
  IntSpan shape = x.shape;
  Strides all = element_count(shape) == 0 ? Strides(shape.size(), 0) : x.strides;
  IntSpan strides = all;
  auto batch = static_cast<size_t>(dot.batch_axes);
  size_t cut = input == 0 ? shape.size() - dot.inner_axes : batch + dot.inner_axes;
  auto rows = as_one_axis(shape.first(cut).subspan(batch), strides.first(cut).subspan(batch));
  auto columns = as_one_axis(shape.subspan(cut), strides.subspan(cut));
  if (!rows || !columns) return std::nullopt;
  Operand matrices{x.slot, x.offset, x.dtype, shape.first(batch), strides.first(batch)};
  for (auto [size, stride] : {*rows, *columns}) {
    matrices.shape.push_back(size);
    matrices.strides.push_back(stride);
  }
  return matrices;
}

std::vector<Transfer> transfers_of(const Group& group) {
  auto transfers = group.primitive == Primitive::kPad ? padding(group) : concatenation(group);
  std::erase_if(transfers, [](const Transfer& each) { return element_count(each.to.shape) == 0; });
  return transfers;
}

Indexing indexing_of(const Group& group) {
  const std::vector<Operand>& inputs = group.inputs;
  const Operand& result = group.results[0];
  IndexLabel label = label_of(group.attributes);
  switch (group.primitive) {
    case Primitive::kGather:
      return {inputs[0], result, inputs[1], unpack<attr::Gather>(group.attributes), label};
    case Primitive::kDynamicSlice:
      return {inputs[0], result, inputs[1], one_window(result.shape), label};
    case Primitive::kDynamicUpdateSlice:
      return {result, inputs[1], inputs[2], one_window(inputs[1].shape), label};
    default:
      auto [combiner, windows] = unpack<attr::Scatter>(group.attributes);
      return {result, inputs[2], inputs[1], windows, label, combiner};
  }
}

std::vector<WindowAxis> window_axes(const Indexing& indexing) {
  const attr::Gather& windows = indexing.windows;
  const Strides& strides = indexing.whole.strides;
  std::vector<WindowAxis> axes;
  for (int64_t axis = 0; axis + 1 < std::ssize(indexing.indices.shape); ++axis) {
    axes.push_back(
        {indexing.indices.shape[axis], 0, 0, indexing.indices.strides[axis], axis, true});
  }
  for (size_t pair = 0; pair < windows.index_batch_axes.size(); ++pair) {
    WindowAxis& batch = axes[windows.index_batch_axes[pair]];
    batch.whole_stride = strides[windows.operand_batch_axes[pair]];
    batch.may_collide = false;
  }
  bool has_rivals = std::ranges::any_of(
      axes, [](const WindowAxis& axis) { return axis.may_collide && axis.size > 1; });
  const int64_t* place = windows.offset_axes.begin();
  for (int64_t axis = 0; axis < std::ssize(strides); ++axis) {
    if (contains(windows.collapsed_axes, axis) || contains(windows.operand_batch_axes, axis)) {
      continue;
    }
    bool overlaps = has_rivals && contains(windows.index_map, axis);
    axes.insert(axes.begin() + *place++,
                {windows.slice_sizes[axis], strides[axis], 0, 0, -1, overlaps});
  }
  for (size_t axis = 0; axis < axes.size(); ++axis)
    axes[axis].part_stride = indexing.parts.strides[axis];
  return axes;
}

}  // namespace tenon
