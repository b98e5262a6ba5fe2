#include "runtime/selection.h"

#include "graph/sizes.h"
#include "ops/assemble.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/shape.h"
#include "runtime/data_sizes.h"

namespace tenon::ops {
namespace {

void require_mask(const Tensor& mask) {
  if (mask.dtype() != DType::kBool) {
    fail(Code::kTypeMismatch, "mask is ", mask, ", but must hold bools");
  }
}

}  // namespace

// The true indices fill a vector from its start and the false ones from its end, so that no two
// writes meet.
Tensor true_indices(const Work& work, const Tensor& mask, TensorSpan sources) {
  Tensor index = iota(mask.shape(), 0);
  Tensor so_far = cumsum(mask, 0);
  Tensor place = where(mask, so_far, shape_of(mask, 0) - (index - so_far)) - 1;
  Tensor all = put_along_axis(zeros_like(index), place, index, 0);
  return truncate_with_sources(work, all, sum_all(mask), chained({&all, 1}, sources));
}

Tensor unravel(const Tensor& flat, const Shape& shape) {
  if (shape.empty()) return narrow(unsqueeze(flat, 1), 1, 0, 0);
  Tensors columns;
  columns.resize(shape.size());
  Tensor rest = flat;
  for (size_t axis = shape.size() - 1; axis > 0; --axis) {
    Tensor outer = floor_divide(rest, dim_value(shape[axis]));
    columns[axis] = rest - outer * dim_value(shape[axis]);
    rest = outer;
  }
  columns[0] = rest;
  return stack(columns, 1);
}

Tensor nonzero(const Work& work, const Tensor& x) {
  return unravel(true_indices(work, reshape(ne(x, 0), {-1})), x.shape());
}

Tensor compress(const Work& work, const Tensor& x, const Tensor& mask,
                std::optional<int64_t> axis) {
  require_mask(mask);
  if (mask.rank() != 1) fail(Code::kShapeMismatch, "mask is ", mask, ", but must be a vector");
  Tensor slices = axis ? x : reshape(x, {-1});
  int64_t along = normalize_axis(axis.value_or(0), slices.rank());
  return index_select(slices, true_indices(work, mask, {&x, 1}), along);
}

Tensor masked_select(const Work& work, const Tensor& x, const Tensor& mask) {
  require_mask(mask);
  std::optional<Shape> shape = broadcast_shapes(x.shape(), mask.shape());
  if (!shape) {
    fail(Code::kShapeMismatch, "x is ", x, " and mask is ", mask, ", which do not broadcast");
  }
  auto flat = [&](const Tensor& each) { return reshape(broadcast_to(each, *shape), {-1}); };
  return index_select(flat(x), true_indices(work, flat(mask), {&x, 1}));
}

}  // namespace tenon::ops
