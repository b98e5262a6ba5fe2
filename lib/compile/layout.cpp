#include "compile/layout.h"

#include <algorithm>
#include <numeric>

#include "base/collapse.h"

namespace tenon::layout {
namespace {

void zero_unit_axes(IntSpan shape, Strides& strides) {
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) strides[axis] = 0;
  }
}

Operand with_strides(const Operand& x, IntSpan shape, Strides strides) {
  zero_unit_axes(shape, strides);
  return {x.slot, x.offset, x.dtype, shape, std::move(strides)};
}

Operand broadcast_in_dim(const Operand& x, IntSpan shape, IntSpan axes) {
  Strides strides(shape.size(), 0);
  for (size_t axis = 0; axis < axes.size(); ++axis) strides[axes[axis]] = x.strides[axis];
  return with_strides(x, shape, std::move(strides));
}

Operand slice(const Operand& x, IntSpan shape, const attr::Slice& bounds) {
  Operand result = with_strides(x, shape, x.strides);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    result.offset += bounds.starts[axis] * x.strides[axis] * size_of(x.dtype);
    // A step that is never taken may be large enough to overflow.
    if (shape[axis] > 1) result.strides[axis] *= bounds.steps[axis];
  }
  return result;
}

Operand diagonal(const Operand& x, IntSpan shape, const attr::Diagonal& axes) {
  Strides strides = x.strides;
  strides[axes.kept] += strides[axes.dropped];
  strides.erase(axes.dropped);
  return with_strides(x, shape, std::move(strides));
}

Operand strided(const Operand& x, IntSpan shape, attr::Strided window) {
  Operand result = with_strides(x, shape, std::move(window.strides));
  result.offset += window.offset * size_of(x.dtype);
  return result;
}

struct ViewRow {
  Primitive primitive;
  Operand (*apply)(const Operand& x, const Node& view);
};

// clang-format off
constexpr PrimitiveTable<ViewRow, trait::kView> kViews = {
  {Primitive::kReshape, nullptr},  // It may need a copy, so the builder does it.
  {Primitive::kPermute, [](const Operand& x, const Node& view) {
    return permute(x, view.get<attr::Permute>().axes); }},
  {Primitive::kBroadcast, [](const Operand& x, const Node& view) {
    return broadcast_in_dim(x, view.type.shape, view.get<attr::Broadcast>().axes); }},
  {Primitive::kSlice, [](const Operand& x, const Node& view) {
    return slice(x, view.type.shape, view.get<attr::Slice>()); }},
  {Primitive::kDiagonal, [](const Operand& x, const Node& view) {
    return diagonal(x, view.type.shape, view.get<attr::Diagonal>()); }},
  {Primitive::kPart, [](const Operand& x, const Node& view) {
    return part(x, view.get<attr::Part>().imaginary); }},
  {Primitive::kStrided, [](const Operand& x, const Node& view) {
    return strided(x, view.type.shape, view.get<attr::Strided>()); }},
};
// clang-format on

}  // namespace

Operand whole(uint32_t slot, const Type& type) {
  return {slot, 0, type.dtype, type.shape, whole_strides(type.shape)};
}

Strides whole_strides(IntSpan shape) {
  Strides strides = contiguous_strides(shape);
  zero_unit_axes(shape, strides);
  return strides;
}

std::optional<Operand> reshape(const Operand& x, IntSpan shape) {
  auto runs = collapse(x.shape, x.strides).axes;
  Strides strides(shape.size(), 0);
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (shape[axis] == 1) continue;
    auto& [size, stride] = runs.back();
    if (size % shape[axis] != 0) return std::nullopt;
    strides[axis] = stride;
    stride *= shape[axis];
    size /= shape[axis];
    if (size == 1) runs.pop_back();
  }
  return with_strides(x, shape, std::move(strides));
}

Operand permute(const Operand& x, IntSpan axes) {
  Operand result = x;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    result.shape[axis] = x.shape[axes[axis]];
    result.strides[axis] = x.strides[axes[axis]];
  }
  return result;
}

Operand broadcast(const Operand& x, IntSpan shape) {
  return {x.slot, x.offset, x.dtype, shape, broadcast_strides(x.strides, shape)};
}

Strides broadcast_strides(IntSpan strides, IntSpan shape) {
  Strides all(shape.size() - strides.size(), 0);
  all.append(strides);
  zero_unit_axes(shape, all);
  return all;
}

Operand part(const Operand& x, bool imaginary) {
  Operand result = x;
  result.dtype = real_type(x.dtype);
  if (imaginary) result.offset += size_of(result.dtype);
  for (int64_t& stride : result.strides) stride *= 2;
  return result;
}

Operand view(const Operand& x, const Node& node) { return kViews[node.primitive].apply(x, node); }

Ints places(const Operand& x) {
  Ints all(element_count(x.shape), x.offset / size_of(x.dtype));
  for (int64_t i = 0; i < std::ssize(all); ++i) {
    int64_t rest = i;
    for (size_t axis = x.shape.size(); axis-- > 0; rest /= x.shape[axis]) {
      all[i] += rest % x.shape[axis] * x.strides[axis];
    }
  }
  return all;
}

Ints cuts(IntSpan shape, IntSpan strides) {
  Ints cuts;
  for (auto runs = collapse(shape, strides).axes; runs.size() > 1; runs.pop_back()) {
    cuts.push_back(runs.back().size * (cuts.empty() ? 1 : cuts.back()));
  }
  return cuts;
}

std::optional<Axes> memory_order(const Operand& x) {
  Axes order(x.shape.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](int64_t a, int64_t b) {
    return x.strides[a] != x.strides[b] ? x.strides[a] > x.strides[b] : a < b;
  });
  if (!is_contiguous(permute(x, order))) return std::nullopt;
  return order;
}

bool fits(const Operand& x, int64_t bytes) {
  __extension__ using Wide = __int128;
  Wide lowest = x.offset;
  Wide highest = x.offset;
  for (size_t axis = 0; axis < x.shape.size(); ++axis) {
    Wide reach = Wide{x.shape[axis] - 1} * x.strides[axis] * size_of(x.dtype);
    (reach < 0 ? lowest : highest) += reach;
  }
  return lowest >= 0 && highest + size_of(x.dtype) <= bytes;
}

}  // namespace tenon::layout
