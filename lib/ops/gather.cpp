#include "ops/gather.h"

#include <algorithm>

#include "graph/infer.h"
#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/integers.h"
#include "ops/promotion.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

bool contains(const Axes& axes, size_t axis) {
  return std::ranges::find(axes, static_cast<int64_t>(axis)) != axes.end();
}

Axes checked_axes(const Axes& axes, size_t rank, std::string_view name) {
  try {
    return normalize_axes(axes, rank);
  } catch (const Error& error) {
    fail(error.code(), name, ": ", error.what());
  }
}

void require_disjoint(const Axes& batch_axes, const Axes& axes, std::string_view name) {
  if (std::ranges::find_first_of(batch_axes, axes) != batch_axes.end()) {
    fail(Code::kInvalidArgument, "operand_batch_axes ", batch_axes, " and ", name, " ", axes,
         " share an axis");
  }
}

// What gather and scatter call two lists that mean the same.
struct Names {
  std::string_view offset;
  std::string_view collapsed;
};

// Checks the dimension numbers against x's rank, and counts them from 0.
void normalize_operand_axes(attr::Gather& windows, size_t rank, size_t batch_rank, Names names) {
  windows.collapsed_axes = checked_axes(windows.collapsed_axes, rank, names.collapsed);
  windows.operand_batch_axes = checked_axes(windows.operand_batch_axes, rank, "operand_batch_axes");
  windows.index_map = checked_axes(windows.index_map, rank, "index_map");
  require_disjoint(windows.operand_batch_axes, windows.collapsed_axes, names.collapsed);
  require_disjoint(windows.operand_batch_axes, windows.index_map, "index_map");
  size_t kept = rank - windows.collapsed_axes.size() - windows.operand_batch_axes.size();
  if (windows.offset_axes.size() != kept) {
    fail(Code::kInvalidArgument, names.offset, " is ", windows.offset_axes, ", but a window keeps ",
         kept, " of x's axes");
  }
  windows.offset_axes = checked_axes(windows.offset_axes, batch_rank + kept, names.offset);
  if (!std::ranges::is_sorted(windows.offset_axes)) {
    fail(Code::kInvalidArgument, names.offset, " is ", windows.offset_axes, ", but must ascend");
  }
}

// The indices as i64, with their vectors along the last axis, which index_batch_axes then follows.
Tensor vectors_last(const Tensor& given, int64_t vector_axis, attr::Gather& windows) {
  Tensor indices = as_indices(given);
  Axes& batch_axes = windows.index_batch_axes;
  batch_axes = checked_axes(batch_axes, indices.rank(), "index_batch_axes");
  if (std::cmp_equal(vector_axis, indices.rank())) indices = unsqueeze(indices, -1);
  vector_axis = checked_axes({vector_axis}, indices.rank(), "index_vector_axis")[0];
  if (contains(batch_axes, vector_axis)) {
    fail(Code::kInvalidArgument, "index_batch_axes ", batch_axes, " holds index_vector_axis");
  }
  for (int64_t& axis : batch_axes) axis -= static_cast<int64_t>(axis > vector_axis);
  auto length = static_cast<int64_t>(windows.index_map.size());
  if (differ(indices.shape()[vector_axis], length)) {
    fail(Code::kShapeMismatch, "index_map is ", windows.index_map, ", but the index vectors of ",
         given, " have length ", indices.shape()[vector_axis]);
  }
  return move_axis(require_size(indices, vector_axis, length), vector_axis, -1);
}

// `indices`, required to have x's sizes along the batch axes.
Tensor match_batches(Tensor indices, const Tensor& x, const attr::Gather& windows) {
  const Axes& ours = windows.operand_batch_axes;
  const Axes& theirs = windows.index_batch_axes;
  if (ours.size() != theirs.size()) {
    fail(Code::kInvalidArgument, "operand_batch_axes and index_batch_axes have ", ours.size(),
         " and ", theirs.size(), " entries");
  }
  for (size_t index = 0; index < ours.size(); ++index) {
    int64_t size = x.shape()[ours[index]];
    if (differ(indices.shape()[theirs[index]], size)) {
      fail(Code::kShapeMismatch, "batch axis ", ours[index], " of ", x, " has size ",
           indices.shape()[theirs[index]], " in the indices");
    }
    indices = require_size(indices, theirs[index], size);
  }
  return indices;
}

// `x`, required to have room for a window. An indexed axis that windows drop may be empty: then
// every index is out of range, but there may be none.
Tensor require_room(Tensor x, attr::Gather& windows) {
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    int64_t& size = windows.slice_sizes[axis];
    int64_t room = x.shape()[axis];
    x = require_at_least(x, size, 0, "a slice size");
    bool is_batch = contains(windows.operand_batch_axes, axis);
    if (is_batch && size == 0) size = 1;
    if (!windows.keeps(axis)) {
      if (differ(size, 1)) {
        fail(Code::kInvalidArgument, "axis ", axis, " is dropped, but its slice size is ", size);
      }
      x = require_equal(x, std::exchange(size, 1), 1);
      if (is_batch || contains(windows.index_map, axis)) continue;
    }
    if (evidently_above(size, room)) {
      fail(Code::kShapeMismatch, "a window of size ", size, " does not fit axis ", axis, " of ", x);
    }
    x = require_at_most(x, size, room);
  }
  return x;
}

// `indices`, on condition that no update is aimed at an empty axis. The result would have no
// elements, so no kernel would run to report it.
Tensor require_a_place(Tensor indices, const Tensor& x, const Tensor& updates,
                       const attr::Gather& windows) {
  for (int64_t axis : windows.index_map) {
    int64_t size = x.shape()[axis];
    if (size > 0) continue;
    int64_t needed = dims::min(element_count(updates.shape()), 1);
    if (size == 0 && needed == 1) {
      fail(Code::kIndexOutOfRange, "every index is out of range for axis ", axis, " of size 0");
    }
    indices = require_at_most(indices, needed, size);
  }
  return indices;
}

}  // namespace

Tensor as_indices(const Tensor& indices, std::string_view name) {
  if (!is_integer(indices.dtype())) {
    fail(Code::kTypeMismatch, name, " is ", indices, ", but must hold integers");
  }
  return cast(indices, DType::kI64);
}

Tensor add_strided(const Tensor& x, const attr::Strided& window, const Shape& shape) {
  // A last axis that lies in one piece is added whole. Otherwise each element is a piece.
  Tensor pieces = x.rank() > 0 && window.strides.back() == 1 ? x : unsqueeze(x, -1);
  auto last = static_cast<int64_t>(pieces.rank()) - 1;
  Shape counts = pieces.shape();
  counts.back() = 1;
  Tensor starts = full(counts, dim_value(window.offset), DType::kI64);
  for (int64_t axis = 0; axis < last; ++axis) {
    starts = starts + iota(counts, axis) * dim_value(window.strides[axis]);
  }
  Tensor sums = scatter_windows(zeros({element_count(shape)}, x.dtype()), starts, pieces,
                                {{last}, {}, {}, {}, {0}, {pieces.shape().back()}}, Combiner::kSum,
                                IndexLabel::kScatter);
  return reshape(sums, shape);
}

Combiner combiner_of(ScatterMode mode) {
  if (mode == ScatterMode::kSet) return Combiner::kReplace;
  if (mode == ScatterMode::kAdd) return Combiner::kSum;
  return mode == ScatterMode::kMax ? Combiner::kMax : Combiner::kMin;
}

Tensor gather(const Tensor& x, const Tensor& indices, const Axes& offset_axes,
              const Axes& collapsed_axes, const Axes& operand_batch_axes,
              const Axes& index_batch_axes, const Axes& index_map, int64_t index_vector_axis,
              const Shape& slice_sizes) {
  require_one_for_each_axis(slice_sizes, x, "slice_sizes");
  attr::Gather windows{offset_axes,      collapsed_axes, operand_batch_axes,
                       index_batch_axes, index_map,      slice_sizes};
  Tensor starts = vectors_last(indices, index_vector_axis, windows);
  normalize_operand_axes(windows, x.rank(), starts.rank() - 1, {"offset_axes", "collapsed_axes"});
  Tensor source = require_room(strong(x), windows);
  return gather_windows(source, match_batches(starts, x, windows), windows, IndexLabel::kGather);
}

Tensor scatter(const Tensor& x, const Tensor& indices, const Tensor& updates,
               const Axes& window_axes, const Axes& inserted_axes, const Axes& operand_batch_axes,
               const Axes& index_batch_axes, const Axes& index_map, int64_t index_vector_axis,
               ScatterMode mode) {
  attr::Gather windows{window_axes,      inserted_axes, operand_batch_axes,
                       index_batch_axes, index_map,     Shape(x.rank(), 1)};
  Tensor starts = vectors_last(indices, index_vector_axis, windows);
  normalize_operand_axes(windows, x.rank(), starts.rank() - 1, {"window_axes", "inserted_axes"});
  starts = match_batches(starts, x, windows);
  size_t rank = starts.rank() - 1 + window_axes.size();
  if (updates.rank() != rank) {
    fail(Code::kShapeMismatch, "updates is ", updates, ", but must have rank ", rank);
  }
  const int64_t* place = windows.offset_axes.begin();
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (windows.keeps(axis)) windows.slice_sizes[axis] = updates.shape()[*place++];
  }
  Tensor target = require_room(strong(x), windows);
  Shape shape = gathered_shape(starts, windows);
  Tensor fitted = require_shape(updates, shape);
  if (!fitted)
    fail(Code::kShapeMismatch, "updates is ", updates, ", but the indices call for ", shape);
  return scatter_windows(target, starts, coerce(fitted, update_type(target, fitted)), windows,
                         combiner_of(mode), IndexLabel::kScatter);
}

DType update_type(const Tensor& x, const Tensor& updates) {
  return is_half(x.dtype()) && updates.dtype() != x.dtype() ? DType::kF32 : x.dtype();
}

Tensor gather_windows(const Tensor& x, const Tensor& indices, const attr::Gather& windows,
                      IndexLabel label) {
  return record(Primitive::kGather, {x, indices}, labelled(pack(windows), label));
}

Tensor scatter_windows(const Tensor& x, const Tensor& indices, const Tensor& updates,
                       const attr::Gather& windows, Combiner combiner, IndexLabel label) {
  Tensor checked = require_a_place(indices, x, updates, windows);
  auto scatter_as = [&](DType dtype, const Tensor& target, const Tensor& values) {
    return record(Primitive::kScatter, {cast(target, dtype), checked, cast(values, dtype)},
                  labelled(pack(attr::Scatter{combiner, windows}), label));
  };
  DType dtype = x.dtype();
  if (combiner == Combiner::kReplace) return scatter_as(dtype, x, updates);
  if (combiner != Combiner::kSum) require_real(x, "x");
  if (is_complex(dtype)) {
    return complex(scatter_as(real_type(dtype), real(x), real(updates)),
                   scatter_as(real_type(dtype), imag(x), imag(updates)));
  }
  DType wide = dtype == DType::kBool ? DType::kI64 : compute_type(dtype);
  return cast(scatter_as(wide, x, updates), dtype);
}

}  // namespace tenon::ops
