#include "autodiff/slice_gradients.h"

#include <algorithm>

#include "ops/assemble.h"
#include "ops/create.h"

namespace tenon {
namespace {

// The rank if there is none.
size_t first_narrowed_axis(const Node& slice, const Shape& whole) {
  return std::ranges::mismatch(whole, slice.type.shape).in1 - whole.begin();
}

// Parts that follow each other along an axis.
struct Row {
  void fill_to(int64_t position, const Type& whole) {
    if (position == end) return;
    Shape gap = whole.shape;
    gap[axis] = position - end;
    end = position;
    parts.push_back(ops::zeros(gap, whole.dtype));
  }

  size_t axis;
  int64_t end = 0;
  Tensors parts = {};
};

}  // namespace

bool SliceGradients::takes(const Node& node, const Shape& whole) {
  if (node.primitive != Primitive::kSlice) return false;
  size_t narrowed = first_narrowed_axis(node, whole);
  if (narrowed == whole.size()) return false;
  auto [starts, steps] = node.get<attr::Slice>();
  for (size_t axis = 0; axis < whole.size(); ++axis) {
    int64_t size = node.type.shape[axis];
    bool fits = axis == narrowed
                    ? size > 0 && size <= whole[axis] && starts[axis] >= 0 &&
                          starts[axis] <= whole[axis] - size  // Symbolic sizes are negative.
                    : size == whole[axis] && starts[axis] == 0;
    if (!fits || steps[axis] != 1) return false;
  }
  return true;
}

void SliceGradients::add(const Node& slice, const Shape& whole, Tensor gradient) {
  size_t axis = first_narrowed_axis(slice, whole);
  pieces_.push_back({axis, slice.get<attr::Slice>().starts[axis], std::move(gradient)});
}

Tensors SliceGradients::terms(const Type& whole) const {
  std::vector<Piece> sorted = pieces_;
  std::ranges::stable_sort(sorted, {}, &Piece::start);
  std::vector<Row> rows;
  for (const Piece& piece : sorted) {
    auto row = std::ranges::find_if(
        rows, [&](const Row& each) { return each.axis == piece.axis && each.end <= piece.start; });
    if (row == rows.end()) row = rows.insert(row, Row{piece.axis});
    row->fill_to(piece.start, whole);
    row->parts.push_back(piece.gradient);
    row->end += piece.gradient.shape()[piece.axis];
  }
  Tensors terms;
  for (Row& row : rows) {
    row.fill_to(whole.shape[row.axis], whole);
    terms.push_back(ops::concatenate(row.parts, static_cast<int64_t>(row.axis)));
  }
  return terms;
}

}  // namespace tenon
