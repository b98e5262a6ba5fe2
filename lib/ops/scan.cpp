#include "ops/scan.h"

#include <limits>

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/operation.h"
#include "ops/promotion.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

// As in PyTorch, a tensor of rank 0 counts as one element along one axis.
Tensor with_an_axis(const Tensor& x) { return x.rank() == 0 ? unsqueeze(x, 0) : x; }

// The operands have one shape and one type.
Tensor scan(Combiner combiner, Tensors operands, int64_t axis) {
  const Type given = operands[0].type();
  DType wide = accumulator_type(given.dtype);
  for (Tensor& operand : operands) operand = cast(with_an_axis(operand), wide);
  attr::Scan along{combiner, normalize_axis(axis, operands[0].rank())};
  Tensor totals = record(Primitive::kScan, std::move(operands), pack(along));
  return reshape(is_half(given.dtype) ? cast(totals, given.dtype) : totals, given.shape);
}

Tensor running_maximum(const Tensor& x, int64_t axis) {
  return record(Primitive::kScan, {x}, pack(attr::Scan{Combiner::kMax, axis}));
}

Tensors running_extreme(const Tensor& x, int64_t axis, bool is_minimum) {
  require_real(x, "x");
  Tensor line = with_an_axis(strong(x));
  axis = normalize_axis(axis, line.rank());
  // This is its own inverse. It makes the extreme the largest, in a type that the kernels take.
  auto turned = [&](const Tensor& own) {
    if (is_float(own.dtype())) return is_minimum ? -own : own;
    int64_t flipped = (line.dtype() == DType::kU64 ? INT64_MIN : 0) ^ (is_minimum ? -1 : 0);
    return flipped == 0 ? own : bitwise_xor(own, flipped);
  };
  Tensor keys =
      turned(cast(line, is_float(line.dtype()) ? compute_type(line.dtype()) : DType::kI64));
  Tensor maxima = running_maximum(keys, axis);
  return {reshape(cast(turned(maxima), line.dtype()), x.shape()),
          reshape(places_of_maxima(keys, maxima, axis), x.shape())};
}

// The first `count` values along an axis in sorted order, and their indices.
Tensors sort_prefix(const Tensor& x, int64_t axis, bool descending, int64_t count) {
  require_real(x, "x");
  return record_outputs(Primitive::kSort, {x}, pack(attr::Sort{axis, descending}, Ints{count}));
}

Tensor sort_output(const Tensor& x, int64_t axis, bool descending, size_t output) {
  Tensor line = with_an_axis(x);
  axis = normalize_axis(axis, line.rank());
  return reshape(sort_prefix(line, axis, descending, line.shape()[axis])[output], x.shape());
}

}  // namespace

Tensor cumsum(const Tensor& x, int64_t axis) { return scan(Combiner::kSum, {strong(x)}, axis); }

Tensor cumprod(const Tensor& x, int64_t axis) { return scan(Combiner::kProd, {strong(x)}, axis); }

Tensor linear_recurrence(const Tensor& x, const Tensor& factors, int64_t axis) {
  Tensors operands = {x.is_weak() && factors.is_weak() ? strong(x) : x, factors};
  DType dtype = result_type(operands);
  std::optional<Shape> shape = broadcast_shapes(x.shape(), factors.shape());
  if (!shape)
    fail(Code::kShapeMismatch, "x is ", x, " and factors is ", factors, ", which do not broadcast");
  DType wide = accumulator_type(dtype);
  for (Tensor& operand : operands) operand = broadcast_to(cast(operand, wide), *shape);
  Tensor totals = scan(Combiner::kSum, std::move(operands), axis);
  return is_half(dtype) ? cast(totals, dtype) : totals;
}

Tensors cummax(const Tensor& x, int64_t axis) { return running_extreme(x, axis, false); }

Tensors cummin(const Tensor& x, int64_t axis) { return running_extreme(x, axis, true); }

// Each sum is kept in units of its largest term. Every change of unit rounds, so this takes f64.
Tensor logcumsumexp(const Tensor& x, int64_t axis) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  return real_function(strong(x), [&](const Tensor& wide) {
    Tensor line = cast(with_an_axis(wide), DType::kF64);
    int64_t along = normalize_axis(axis, line.rank());
    double bound = largest(DType::kF64);
    Tensor peak = clamp(running_maximum(stop_gradient(line), along), -bound, bound);
    Tensor totals =
        linear_recurrence(exp(line - peak), exp(previous(peak, along, -bound) - peak), along);
    Tensor is_empty = eq(totals, 0);
    return reshape(where(is_empty, -kInfinity, peak + log(where(is_empty, 1, totals))), x.shape());
  });
}

Tensor places_of_maxima(const Tensor& x, const Tensor& maxima, int64_t axis) {
  Tensor leads = logical_or(eq(x, maxima), isnan(x));
  return running_maximum(where(leads, iota(x.shape(), axis), 0), axis);
}

Tensor previous(const Tensor& x, int64_t axis, const Tensor& first) {
  Ints low(x.rank(), 0);
  low[axis] = 1;
  return window(pad(x, first, low, {}), axis, 0, x.shape()[axis]);
}

Tensor sort(const Tensor& x, int64_t axis, bool descending) {
  return sort_output(x, axis, descending, 0);
}

Tensor argsort(const Tensor& x, int64_t axis, bool descending) {
  return sort_output(x, axis, descending, 1);
}

Tensors top_k(const Tensor& x, int64_t k, int64_t axis, bool largest) {
  axis = normalize_axis(axis, x.rank());
  int64_t size = x.shape()[axis];
  Tensor source = require_at_least(x, k, 0, "k");
  if (evidently_above(k, size)) {
    fail(Code::kShapeMismatch, "k is ", k, ", but axis ", axis, " of ", x, " has size ", size);
  }
  return sort_prefix(require_at_most(source, k, size), axis, largest, k);
}

}  // namespace tenon::ops
