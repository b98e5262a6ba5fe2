// What the primitives that work along an axis or move data do, in terms that any back end can run.
#pragma once

#include <vector>

#include "graph/index_label.h"
#include "plan/group.h"

namespace tenon {

Extent extent_along(IntSpan shape, int64_t axis);

// A copy between two operands of one shape and type.
struct Transfer {
  Operand to;
  Operand from;
};

// The copies that make up a kConcatenate or a kPad, none of them empty. No element is written
// twice, except by the last copy of a pad with interior padding.
std::vector<Transfer> transfers_of(const Group& group);

// A kGather or a kScatter, or one of the dynamic slices seen as such.
struct Indexing {
  Operand whole;  // What the indices point into: a gather's x, or a scatter's result.
  Operand parts;  // The windows: a gather's result, or a scatter's updates.
  Operand indices;
  attr::Gather windows;
  IndexLabel label;
  Combiner combiner = Combiner::kReplace;
};

Indexing indexing_of(const Group& group);

// An axis of Indexing::parts.
struct WindowAxis {
  int64_t size;
  int64_t whole_stride;  // Apart from what the indices add.
  int64_t index_axis;    // The indices' own that it runs along, or -1 within a window.
  bool may_collide;      // Whether elements that differ along it can be one element of the whole.

  bool is_within_window() const { return index_axis < 0; }
};

std::vector<WindowAxis> window_axes(const Indexing& indexing);

}  // namespace tenon
