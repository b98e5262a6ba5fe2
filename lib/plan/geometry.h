// What the primitive of a group does to its operands, in terms that any back end can run.
#pragma once

#include <optional>
#include <vector>

#include "graph/index_label.h"
#include "plan/group.h"

namespace tenon {

// Which of a family of primitives: the operation itself, or its adjoint in an operand.
enum class Pass { kForward, kInputGradient, kWeightGradient };

Extent extent_along(IntSpan shape, int64_t axis);

// An input of a kDot as [batch..., rows, columns], if one stride walks its rows and one its
// columns.
std::optional<Operand> as_matrices(const attr::Dot& dot, size_t input, const Operand& x);

// A copy between two operands of one shape and type.
struct Transfer {
  Operand to;
  Operand from;
  bool overlaps = false;  // Whether it overwrites earlier copies. Only the last of a list may.
};

// The copies that make up a group, none of them empty.
using TransfersOf = std::vector<Transfer>(const Group& group);
TransfersOf concatenate_transfers, pad_transfers;

// A kGather or a kScatter, or one of the dynamic slices seen as such.
struct Indexing {
  Operand whole;  // What the indices point into: a gather's x, or a scatter's result.
  Operand parts;  // The windows: a gather's result, or a scatter's updates.
  Operand indices;
  attr::Gather windows;
  IndexLabel label;
  Combiner combiner = Combiner::kReplace;
};

using IndexingOf = Indexing(const Group& group);
IndexingOf gather_indexing, scatter_indexing, dynamic_slice_indexing, dynamic_update_indexing;

// An axis of Indexing::parts.
struct WindowAxis {
  int64_t size;
  int64_t whole_stride;  // Apart from what the indices add.
  int64_t part_stride;
  int64_t index_stride;
  int64_t index_axis;  // The axis of the indices that it runs along, or -1 within a window.
  bool may_collide;    // Whether elements that differ along it can be one element of the whole.

  bool is_within_window() const { return index_axis < 0; }
};

std::vector<WindowAxis> window_axes(const Indexing& indexing);

// A forward convolution as its caller wrote it, for messages: "x is f32[1,3,8,8], weight is ...".
std::string describe_conv(const Group& group);

}  // namespace tenon
