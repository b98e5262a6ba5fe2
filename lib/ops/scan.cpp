#include "ops/scan.h"

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/elementwise.h"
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
