#include "ops/search.h"

#include "graph/sizes.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/promotion.h"

namespace tenon::ops {
namespace {

Tensor sorts_before(const Tensor& a, const Tensor& b) {
  return logical_or(lt(a, b), logical_and(isnan(b), logical_not(isnan(a))));
}

// `values`, required to have a row for each of the sequence's.
Tensor with_rows_of(const Tensor& sequence, const Tensor& values) {
  if (sequence.rank() == 1) return values;
  Shape shape = sequence.shape();
  if (values.rank() > 0) shape.back() = values.shape().back();
  Tensor fitted = require_shape(values, shape);
  if (!fitted) {
    fail(Code::kShapeMismatch, "sequence is ", sequence, " and values is ", values,
         ", but they may differ only along the last axis");
  }
  return fitted;
}

}  // namespace

// Each answer lies from `low` to `low + span`. The span is the same for all, and halves each step.
Tensor searchsorted(const Tensor& sequence, const Tensor& values, bool right) {
  require_real(sequence, "sequence");
  require_real(values, "values");
  if (sequence.rank() == 0) {
    fail(Code::kShapeMismatch, "sequence is ", sequence, ", but needs an axis");
  }
  Tensor sought = with_rows_of(sequence, values);
  auto advance = [&](const Tensor& low, const Tensor& stride) {
    Tensor probe = low + (stride - 1);
    Tensor element =
        sequence.rank() == 1 ? index_select(sequence, probe) : take_along_axis(sequence, probe, -1);
    return right ? where(sorts_before(sought, element), low, probe + 1)
                 : where(sorts_before(element, sought), probe + 1, low);
  };
  int64_t length = sequence.shape().back();
  Tensor low = zeros(sought.shape(), DType::kI64);
  if (!dims::is_symbolic(length)) {
    for (int64_t span = length; span > 0; span /= 2) low = advance(low, span - span / 2);
    return low;
  }
  return while_loop(
      Tensors{low, cast(dim_value(length), DType::kI64)},
      [](TensorSpan state) { return Tensors{gt(state[1], 0)}; },
      [&](TensorSpan state) {
        Tensor half = floor_divide(state[1], 2);
        return Tensors{advance(state[0], state[1] - half), half};
      })[0];
}

}  // namespace tenon::ops
