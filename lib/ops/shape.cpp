#include "ops/shape.h"

#include <algorithm>
#include <numeric>

#include "graph/sizes.h"
#include "ops/elementwise.h"
#include "ops/promotion.h"
#include "ops/quantized.h"
#include "ops/reduce.h"

namespace tenon::ops {
namespace {

constexpr int64_t kInferred = -1;

// A count of elements, split so that two counts can be compared without knowing their symbols.
struct Factors {
  explicit Factors(const Shape& shape) {
    for (int64_t dim : shape) {
      if (dims::is_symbolic(dim)) {
        symbols.push_back(dim);
      } else {
        number *= dim;
      }
    }
  }
  bool is_number() const { return symbols.empty() || number == 0; }
  int64_t product() const { return dims::mul(element_count(symbols), number); }

  int64_t number = 1;
  Ints symbols;
};

void cancel_common_symbols(Factors& a, Factors& b) {
  for (size_t index = a.symbols.size(); index-- > 0;) {
    const int64_t* match = std::ranges::find(b.symbols, a.symbols[index]);
    if (match == b.symbols.end()) continue;
    b.symbols.erase(static_cast<size_t>(match - b.symbols.begin()));
    a.symbols.erase(index);
  }
}

// `x`, on condition that `old`, which are some or all of its sizes, make as many elements as
// `shape`. Works out the -1 in `shape`.
Tensor fit_elements(const Tensor& x, const Shape& old, Shape& shape) {
  const Shape given = shape;
  if (std::ranges::count(shape, kInferred) > 1) {
    fail(Code::kInvalidArgument, "only one size may be -1, but the sizes are ", given);
  }
  int64_t* inferred = std::ranges::find(shape, kInferred);
  if (inferred != shape.end()) *inferred = 1;
  validate_shape(x.dtype(), shape);
  Factors have(old);
  Factors want(shape);
  cancel_common_symbols(have, want);
  if (inferred != shape.end()) {
    if (want.number == 0) fail(Code::kInvalidArgument, "the -1 in ", given, " could be any size");
    if (want.is_number() && have.number % want.number == 0) {
      have.number /= want.number;
      *inferred = have.product();
      return x;
    }
    *inferred = dims::floor_divide(have.product(), want.product());
  } else if (have.product() == want.product()) {
    return x;
  }
  if (have.is_number() && want.is_number()) {
    if (old == x.shape()) fail(Code::kShapeMismatch, x, " does not fit the shape ", given);
    fail(Code::kShapeMismatch, "the sizes ", old, " of ", x, " do not fit the shape ", given);
  }
  return require_equal(x, element_count(old), element_count(shape));
}

// For a shape that is known to have as many elements as x.
Tensor record_reshape(const Tensor& x, const Shape& shape) {
  if (x.is_weak()) return record_reshape(strong(x), shape);
  return x.shape() == shape ? x : record(Primitive::kReshape, {x}, pack(attr::None{}, shape));
}

// `shape` with `sizes` in place of the axes [first, last).
Shape splice(const Shape& shape, int64_t first, int64_t last, const Ints& sizes) {
  Shape spliced(IntSpan(shape).first(first));
  spliced.append(sizes);
  spliced.append(IntSpan(shape).subspan(last));
  return spliced;
}

// The same as broadcast_in_dim, for ascending axes.
Tensor broadcast_in_order(const Tensor& x, const Shape& shape, const Axes& axes) {
  validate_shape(x.dtype(), shape);
  Tensor source = strong(x);
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    int64_t size = shape[axes[axis]];
    if (x.shape()[axis] == 1) continue;
    if (differ(x.shape()[axis], size)) {
      fail(Code::kShapeMismatch, x, " does not broadcast to ", shape, ": the size ",
           x.shape()[axis], " is neither 1 nor ", size);
    }
    source = require_size(source, axis, size);
  }
  if (source.shape() == shape) return source;
  return record(Primitive::kBroadcast, {source}, pack(attr::Broadcast{axes}, shape));
}

}  // namespace

Tensor strong(const Tensor& x) { return x.is_weak() ? cast(x, settled_type(x)) : x; }

Tensor reshape(const Tensor& x, const Shape& shape) {
  Shape fitted = shape;
  Tensor source = fit_elements(x, x.shape(), fitted);
  return record_reshape(source, fitted);
}

Tensor flatten(const Tensor& x, int64_t first, int64_t last) {
  if (x.rank() == 0) return flatten(record_reshape(x, {1}), first, last);
  int64_t begin = normalize_axis(first, x.rank());
  int64_t end = normalize_axis(last, x.rank()) + 1;
  if (begin >= end) {
    fail(Code::kInvalidArgument, "the first axis ", first, " comes after the last, ", last);
  }
  int64_t count = element_count(IntSpan(x.shape()).subspan(begin, end - begin));
  return record_reshape(x, splice(x.shape(), begin, end, {count}));
}

Tensor unflatten(const Tensor& x, int64_t axis, const Ints& sizes) {
  axis = normalize_axis(axis, x.rank());
  Shape fitted = sizes;
  Tensor source = fit_elements(x, {x.shape()[axis]}, fitted);
  return record_reshape(source, splice(x.shape(), axis, axis + 1, fitted));
}

Tensor squeeze(const Tensor& x, const Axes& axes) {
  Axes dropped = normalize_axes(axes, x.rank());
  std::ranges::sort(dropped, std::greater());
  Tensor source = x;
  Shape shape = x.shape();
  for (int64_t axis : dropped) {
    if (differ(shape[axis], 1)) {
      fail(Code::kShapeMismatch, "axis ", axis, " of ", x, " does not have size 1");
    }
    source = require_size(source, axis, 1);
    shape.erase(axis);
  }
  return record_reshape(source, shape);
}

Tensor unsqueeze(const Tensor& x, int64_t axis) {
  axis = normalize_axis(axis, x.rank() + 1);
  return record_reshape(x, splice(x.shape(), axis, axis, {1}));
}

Tensor permute(const Tensor& x, const Axes& axes) {
  if (axes.size() != x.rank()) {
    fail(Code::kInvalidArgument, "the axes ", axes, " do not name each axis of ", x, " once");
  }
  Axes order = normalize_axes(axes, x.rank());
  if (std::ranges::is_sorted(order)) return strong(x);
  if (auto matrix = as_quantized_matrix(x)) return transposed_quantized(*matrix);
  return record(Primitive::kPermute, {x}, pack(attr::Permute{order}));
}

Tensor transpose(const Tensor& x, int64_t a, int64_t b) {
  Axes order = all_axes(x);
  a = normalize_axis(a, x.rank());
  b = normalize_axis(b, x.rank());
  std::swap(order[a], order[b]);
  return permute(x, order);
}

Tensor move_axis(const Tensor& x, int64_t source, int64_t destination) {
  Axes order = all_axes(x);
  source = normalize_axis(source, x.rank());
  order.erase(source);
  order.insert(normalize_axis(destination, x.rank()), source);
  return permute(x, order);
}

Tensor broadcast_to(const Tensor& x, const Shape& shape) {
  if (shape.size() < x.rank()) {
    fail(Code::kShapeMismatch, x, " does not broadcast to ", shape, ", which has fewer axes");
  }
  Axes axes(x.rank());
  std::iota(axes.begin(), axes.end(), shape.size() - x.rank());
  return broadcast_in_order(x, shape, axes);
}

Tensor broadcast_in_dim(const Tensor& x, const Shape& shape, const Axes& axes) {
  if (axes.size() != x.rank()) {
    fail(Code::kInvalidArgument, "the axes ", axes, " do not place each axis of ", x);
  }
  Axes places = normalize_axes(axes, shape.size());
  Axes order = all_axes(x);
  std::ranges::sort(order, {}, [&](int64_t axis) { return places[axis]; });
  std::ranges::sort(places);
  return broadcast_in_order(permute(x, order), shape, places);
}

Tensor extract_diag(const Tensor& x, int64_t a, int64_t b) {
  Axes axes = normalize_axes(Axes{a, b}, x.rank());
  const Shape& shape = x.shape();
  if (differ(shape[axes[0]], shape[axes[1]])) {
    fail(Code::kShapeMismatch, "axes ", a, " and ", b, " of ", x, " differ in size");
  }
  Tensor square = require_size(x, axes[1], shape[axes[0]]);
  return record(Primitive::kDiagonal, {square}, pack(attr::Diagonal{axes[0], axes[1]}));
}

Tensor shape_of(const Tensor& x, int64_t axis) {
  return dim_value(x.shape()[normalize_axis(axis, x.rank())]);
}

}  // namespace tenon::ops
