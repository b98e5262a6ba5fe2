#include "ops/index.h"

#include <algorithm>

#include "graph/infer.h"
#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/integers.h"
#include "ops/quantized.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

// Each index chooses a whole slice across `axis`.
attr::Gather slices_across(const Tensor& x, const Tensor& indices, int64_t axis) {
  attr::Gather windows{{}, {axis}, {}, {}, {axis}, x.shape()};
  windows.slice_sizes[axis] = 1;
  auto shift = static_cast<int64_t>(indices.rank()) - 1;
  for (int64_t other = 0; std::cmp_less(other, x.rank()); ++other) {
    if (other != axis) windows.offset_axes.push_back(other < axis ? other : other + shift);
  }
  return windows;
}

// Each index chooses one element along `axis`, and every other axis is a batch.
attr::Gather elements_along(const Tensor& x, int64_t axis) {
  Axes others;
  for (int64_t other = 0; std::cmp_less(other, x.rank()); ++other) {
    if (other != axis) others.push_back(other);
  }
  return {{}, {axis}, others, others, {axis}, Shape(x.rank(), 1)};
}

Tensor index_vectors(const Tensor& indices) { return unsqueeze(as_indices(indices), -1); }

// The shape of `model`, but with x's own size along `axis`.
Shape except_along(const Shape& model, const Tensor& x, int64_t axis) {
  Shape shape = model;
  shape[axis] = x.shape()[axis];
  return shape;
}

// The sizes that x and `indices` share, after broadcasting, on the axes other than `axis`.
Shape shared_sizes(const Tensor& x, const Tensor& indices, int64_t axis) {
  Shape shape = x.shape();
  bool fits = indices.rank() == x.rank();
  for (size_t other = 0; fits && other < x.rank(); ++other) {
    int64_t size = indices.shape()[other];
    if (shape[other] == 1) shape[other] = size;
    fits = std::cmp_equal(other, axis) || size == 1 || !differ(size, shape[other]);
  }
  if (!fits) {
    fail(Code::kShapeMismatch, "x is ", x, " and indices is ", indices,
         ", but they may differ only along axis ", axis);
  }
  return shape;
}

Tensor checked_starts(const Tensor& starts, const Tensor& x) {
  auto rank = static_cast<int64_t>(x.rank());
  if (starts.rank() != 1 || differ(starts.shape()[0], rank)) {
    fail(Code::kShapeMismatch, "starts is ", starts, ", but needs an entry for each axis of ", x);
  }
  return require_size(as_indices(starts, "starts"), 0, rank);
}

// `x`, required to have room for a block of `sizes`.
Tensor require_room(const Tensor& x, const Shape& sizes) {
  Tensor source = strong(x);
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    source = require_at_least(source, sizes[axis], 0, "a size");
    if (evidently_above(sizes[axis], x.shape()[axis])) {
      fail(Code::kShapeMismatch, "a block of ", sizes, " does not fit inside ", x);
    }
    source = require_at_most(source, sizes[axis], x.shape()[axis]);
  }
  return source;
}

}  // namespace

Tensor index_select(const Tensor& x, const Tensor& indices, int64_t axis, IndexLabel label) {
  axis = normalize_axis(axis, x.rank());
  if (auto own = as_quantized_matrix(x); own && axis == 0 && !own->matrix.transposed) {
    return dequantize_rows(*own, indices, label);
  }
  return gather_windows(x, index_vectors(indices), slices_across(x, indices, axis), label);
}

Tensor index_add(const Tensor& x, const Tensor& indices, const Tensor& source, int64_t axis) {
  axis = normalize_axis(axis, x.rank());
  attr::Gather windows = slices_across(x, indices, axis);
  Tensor vectors = index_vectors(indices);
  Tensor updates = full(gathered_shape(vectors, windows), source, update_type(x, source));
  return scatter_windows(x, vectors, updates, windows, Combiner::kSum, IndexLabel::kIndexAdd);
}

Tensor embedding(const Tensor& weight, const Tensor& indices, int64_t padding_index) {
  if (weight.rank() != 2) fail(Code::kShapeMismatch, "weight is ", weight, ", not a matrix");
  int64_t rows = weight.shape()[0];
  require_between(padding_index, -1, dims::is_symbolic(rows) ? INT64_MAX : rows - 1,
                  "padding_index");
  Tensor chosen = index_select(weight, indices, 0, IndexLabel::kEmbedding);
  if (padding_index < 0) return chosen;
  return where(eq(index_vectors(indices), padding_index), stop_gradient(chosen), chosen);
}

Tensor take_along_axis(const Tensor& x, const Tensor& indices, int64_t axis, IndexLabel label) {
  axis = normalize_axis(axis, x.rank());
  Shape shared = shared_sizes(x, indices, axis);
  Tensor spread = broadcast_to(as_indices(indices), except_along(shared, indices, axis));
  // An axis that x is stretched along is no batch, so the gradient is only as large as x.
  attr::Gather windows = elements_along(x, axis);
  for (size_t i = windows.operand_batch_axes.size(); i-- > 0;) {
    int64_t other = windows.operand_batch_axes[i];
    if (x.shape()[other] == shared[other]) continue;
    windows.operand_batch_axes.erase(i);
    windows.index_batch_axes.erase(i);
    windows.collapsed_axes.push_back(other);
  }
  std::ranges::sort(windows.collapsed_axes);
  return gather_windows(x, index_vectors(spread), windows, label);
}

Tensor put_along_axis(const Tensor& x, const Tensor& indices, const Tensor& values, int64_t axis,
                      ScatterMode mode, IndexLabel label) {
  axis = normalize_axis(axis, x.rank());
  shared_sizes(x, indices, axis);
  Tensor spread = broadcast_to(as_indices(indices), except_along(x.shape(), indices, axis));
  return scatter_windows(x, index_vectors(spread),
                         full(spread.shape(), values, update_type(x, values)),
                         elements_along(x, axis), combiner_of(mode), label);
}

Tensor one_hot(const Tensor& indices, int64_t classes, DType dtype) {
  Tensor positions = require_at_least(index_vectors(indices), classes, 1, "classes");
  Shape shape = positions.shape();
  shape.back() = classes;
  return put_along_axis(zeros(shape, dtype), positions, 1, -1, ScatterMode::kSet,
                        IndexLabel::kOneHot);
}

Tensor dynamic_slice(const Tensor& x, const Tensor& starts, const Ints& sizes, IndexLabel label) {
  require_one_for_each_axis(sizes, x, "sizes");
  Tensor source = require_room(x, sizes);
  return record(Primitive::kDynamicSlice, {source, checked_starts(starts, x)},
                labelled(pack(attr::None{}, sizes), label));
}

Tensor dynamic_update_slice(const Tensor& x, const Tensor& update, const Tensor& starts,
                            IndexLabel label) {
  if (update.rank() != x.rank()) {
    fail(Code::kShapeMismatch, "the ranks differ: x is ", x, ", update is ", update);
  }
  Tensor target = require_room(x, update.shape());
  return record(Primitive::kDynamicUpdateSlice,
                {target, coerce(update, target.dtype()), checked_starts(starts, x)},
                labelled({}, label));
}

// The fault is an index into a table of one entry, so every back end reports it, and undoes the
// run, as it does for any bad index.
Tensor require_no_fault(const Tensor& x, const Tensor& is_nan, const Tensor& is_too_low,
                        const Tensor& is_too_high, IndexLabel label) {
  auto number = [](ValueFault fault) { return literal(static_cast<int64_t>(fault)); };
  Tensor fault =
      where(any_all(is_too_high), number(ValueFault::kTooHigh), number(ValueFault::kNone));
  fault = where(any_all(is_too_low), number(ValueFault::kTooLow), fault);
  fault = where(any_all(is_nan), number(ValueFault::kNan), fault);
  return where(index_select(ones({1}, DType::kBool), fault, 0, label), x, zeros_like(x));
}

}  // namespace tenon::ops
