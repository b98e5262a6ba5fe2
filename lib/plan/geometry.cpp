#include "plan/geometry.h"

#include <algorithm>
#include <numeric>

#include "base/collapse.h"
#include "base/error.h"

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

std::vector<Transfer> without_empty(std::vector<Transfer> transfers) {
  std::erase_if(transfers, [](const Transfer& each) { return element_count(each.to.shape) == 0; });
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

std::vector<Transfer> concatenate_transfers(const Group& group) {
  std::vector<Transfer> transfers;
  int64_t axis = unpack<attr::Along>(group.attributes).axis;
  int64_t start = 0;
  for (const Operand& part : group.inputs) {
    transfers.push_back({narrow(group.results[0], axis, start, part.shape[axis]), part});
    start += part.shape[axis];
  }
  return without_empty(std::move(transfers));
}

// Peels off the borders axis by axis.
std::vector<Transfer> pad_transfers(const Group& group) {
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
  bool has_interior = core.shape != x.shape;
  if (has_interior) fill(core);
  for (size_t axis = 0; axis < x.shape.size(); ++axis) {
    if (x.shape[axis] > 1) core.strides[axis] *= widths.interior[axis] + 1;
  }
  core.shape = x.shape;
  transfers.push_back({core, x, has_interior});
  return without_empty(std::move(transfers));
}

Indexing gather_indexing(const Group& group) {
  return {group.inputs[0], group.results[0], group.inputs[1],
          unpack<attr::Gather>(group.attributes), label_of(group.attributes)};
}

Indexing scatter_indexing(const Group& group) {
  auto [combiner, windows] = unpack<attr::Scatter>(group.attributes);
  return {group.results[0],           group.inputs[2], group.inputs[1], windows,
          label_of(group.attributes), combiner};
}

Indexing dynamic_slice_indexing(const Group& group) {
  return {group.inputs[0], group.results[0], group.inputs[1], one_window(group.results[0].shape),
          label_of(group.attributes)};
}

Indexing dynamic_update_indexing(const Group& group) {
  return {group.results[0], group.inputs[1], group.inputs[2], one_window(group.inputs[1].shape),
          label_of(group.attributes)};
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

std::string describe_conv(const Group& group) {
  auto conv = unpack<attr::Conv>(group.attributes);
  const Operand& x = group.inputs[0];
  const Operand& weight = group.inputs[1];
  Shape image(IntSpan(x.shape).first(x.shape.size() - 1));
  image.insert(1, x.shape.back());
  return concat("x is ", x.dtype, image, ", weight is ", weight.dtype, weight.shape, ", stride ",
                conv.strides, ", batch ", image[0], ", math ",
                conv.math == Math::kTf32 ? "tf32" : "fp32");
}

}  // namespace tenon
