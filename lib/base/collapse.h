// Axis collapsing: adjacent axes become one wherever a single stride walks them.
#pragma once

#include <cstdint>
#include <optional>

#include "base/shape.h"

namespace tenon {

// A Stride is an integer, or a struct of several for arrays that are walked together.
template <class Stride = int64_t>
struct StridedAxis {
  int64_t size = 1;
  Stride stride{};
};

template <class Stride = int64_t>
struct CollapsedAxes {
  // Adds an axis inside the rest.
  void add(int64_t size, const Stride& stride) {
    count *= size;
    if (size == 1) return;
    StridedAxis<Stride>& outer = axes.back();
    if (outer.size == 1 || outer.stride == stride * size) {
      outer = {outer.size * size, stride};
    } else {
      axes.push_back({size, stride});
    }
  }

  // Outermost first. A single element has one axis, of size 1 and stride 0.
  SmallVector<StridedAxis<Stride>, 4> axes = {StridedAxis<Stride>()};
  int64_t count = 1;  // Of the elements.
};

inline CollapsedAxes<> collapse(IntSpan shape, IntSpan strides) {
  CollapsedAxes<> collapsed;
  for (size_t axis = 0; axis < shape.size(); ++axis) collapsed.add(shape[axis], strides[axis]);
  return collapsed;
}

// Nothing if they do not collapse to one axis.
inline std::optional<StridedAxis<>> as_one_axis(IntSpan shape, IntSpan strides) {
  CollapsedAxes<> collapsed = collapse(shape, strides);
  return collapsed.axes.size() == 1 ? std::optional(collapsed.axes[0]) : std::nullopt;
}

}  // namespace tenon
