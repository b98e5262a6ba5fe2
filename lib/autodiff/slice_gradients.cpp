#include "autodiff/slice_gradients.h"

#include <algorithm>

#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/index.h"

namespace tenon {
namespace {

// A pad is quicker than a scatter and cannot fail, so the first few stepped slices are padded.
constexpr int kMostPadded = 4;

// The rank if there is none.
size_t first_narrowed_axis(const Node& slice, const Shape& whole) {
  return std::ranges::mismatch(whole, slice.type.shape).in1 - whole.begin();
}

// Symbolic sizes are negative, so they are not within anything.
bool is_within(int64_t start, int64_t step, int64_t size, int64_t length) {
  if (size <= 0 || start < 0 || start >= length || step == 0) return false;
  return size - 1 <= (step > 0 ? length - 1 - start : -start) / step;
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

bool SliceGradients::narrows_one_axis(const Node& node, const Shape& whole) {
  if (node.primitive != Primitive::kSlice) return false;
  size_t narrowed = first_narrowed_axis(node, whole);
  if (narrowed == whole.size()) return false;
  auto [starts, steps] = node.get<attr::Slice>();
  for (size_t axis = 0; axis < whole.size(); ++axis) {
    int64_t size = node.type.shape[axis];
    bool fits = axis == narrowed ? is_within(starts[axis], steps[axis], size, whole[axis])
                                 : size == whole[axis] && starts[axis] == 0 && steps[axis] == 1;
    if (!fits) return false;
  }
  return true;
}

bool SliceGradients::take(const Node& slice, const Shape& whole, const Tensor& gradient) {
  size_t axis = first_narrowed_axis(slice, whole);
  auto [starts, steps] = slice.get<attr::Slice>();
  bool is_unbroken = steps[axis] == 1 || slice.type.shape[axis] == 1;
  if (!is_unbroken && padded_ < kMostPadded) {
    ++padded_;
    return false;
  }
  (is_unbroken ? unbroken_ : stepped_).push_back({axis, starts[axis], steps[axis], gradient});
  return true;
}

Tensors SliceGradients::terms(const Type& whole) const {
  Tensors terms;
  join_unbroken(whole, terms);
  scatter_stepped(whole, terms);
  return terms;
}

void SliceGradients::join_unbroken(const Type& whole, Tensors& terms) const {
  std::vector<Piece> sorted = unbroken_;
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
  for (Row& row : rows) {
    row.fill_to(whole.shape[row.axis], whole);
    terms.push_back(ops::concatenate(row.parts, static_cast<int64_t>(row.axis)));
  }
}

void SliceGradients::scatter_stepped(const Type& whole, Tensors& terms) const {
  for (size_t axis = 0; axis < whole.shape.size(); ++axis) {
    Tensors positions;
    Tensors parts;
    for (const Piece& piece : stepped_) {
      if (piece.axis != axis) continue;
      int64_t stop = piece.start + piece.step * piece.gradient.shape()[axis];
      positions.push_back(ops::arange(piece.start, stop, piece.step));
      parts.push_back(piece.gradient);
    }
    if (parts.empty()) continue;
    auto along = static_cast<int64_t>(axis);
    terms.push_back(ops::index_add(ops::zeros(whole.shape, whole.dtype),
                                   ops::concatenate(positions, 0), ops::concatenate(parts, along),
                                   along));
  }
}

}  // namespace tenon
