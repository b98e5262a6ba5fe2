#include "ops/quantile.h"

#include <cmath>

#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/operation.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

// How far along `count` sorted elements a fraction lies, in f64. An f32 fraction is only near the
// number that it stands for, so rounding the product too lets 0.7 of 10 steps be 7.
Tensor position_of(const Tensor& fraction, int64_t count) {
  Tensor position = cast(fraction, DType::kF64) * dim_value(dims::sub(count, 1));
  if (fraction.dtype() != DType::kF32) return position;
  return where(lt(position, 0x1p23), cast(position, DType::kF32), position);
}

Tensor checked_fraction(const Tensor& fraction) {
  require_real(fraction, "fraction");
  if (fraction.node().primitive != Primitive::kScalar) {
    return require_no_fault(fraction, isnan(fraction), lt(fraction, 0), gt(fraction, 1),
                            IndexLabel::kQuantile);
  }
  if (double value = fraction.node().scalar.as_double(); !(value >= 0 && value <= 1)) {
    fail(Code::kInvalidArgument, "fraction is ", value, ", but must be from 0 to 1");
  }
  return fraction;
}

// `sorted` is in order along its first axis.
Tensor at_position(const Tensor& sorted, const Tensor& position, QuantileMethod method) {
  auto element = [&](const Tensor& index) {
    return index_select(sorted, cast(index, DType::kI64), 0);
  };
  if (method == QuantileMethod::kLower) return element(floor(position));
  if (method == QuantileMethod::kHigher) return element(ceil(position));
  if (method == QuantileMethod::kNearest) return element(round(position));
  Tensor low = element(floor(position));
  Tensor high = element(ceil(position));
  if (method == QuantileMethod::kMidpoint) return 0.5 * low + 0.5 * high;
  Tensor weight = cast(position - floor(position), sorted.dtype());
  while (weight.rank() < low.rank()) weight = unsqueeze(weight, -1);
  Tensor is_near = isfinite(high - low);
  Tensor apart = where(eq(weight, 0), low, (1 - weight) * low + weight * high);
  return where(is_near, lerp(where(is_near, low, 0), where(is_near, high, 0), weight), apart);
}

}  // namespace

Tensors median(const Tensor& x, int64_t axis, bool keepdims) {
  axis = normalize_axis(axis, x.rank());
  Tensor line = require_elements(x, {axis});
  int64_t middle = dims::floor_divide(dims::sub(x.shape()[axis], 1), 2);
  Tensor index = window(argsort(line, axis), axis, middle, 1);
  if (is_float(x.dtype())) {
    Tensor is_nan = isnan(line);
    index = where(any(is_nan, {axis}, kKeepDims), argmax(is_nan, axis, kKeepDims), index);
  }
  Tensor value = take_along_axis(line, index, axis);
  return keepdims ? Tensors{value, index} : Tensors{squeeze(value, {axis}), squeeze(index, {axis})};
}

Tensor quantile(const Tensor& x, const Tensor& fraction, int64_t axis, bool keepdims,
                QuantileMethod method) {
  axis = normalize_axis(axis, x.rank());
  Tensor position = position_of(checked_fraction(fraction), x.shape()[axis]);
  Tensor result = real_function(require_elements(x, {axis}), [&](const Tensor& wide) {
    Tensor found = at_position(move_axis(sort(wide, axis), axis, 0), position, method);
    return where(any(isnan(wide), {axis}), NAN, found);
  });
  return keepdims ? unsqueeze(result, std::ssize(fraction.shape()) + axis) : result;
}

}  // namespace tenon::ops
