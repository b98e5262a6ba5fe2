#include "ops/create.h"

#include <algorithm>
#include <cmath>

#include "ops/arguments.h"
#include "ops/elementwise.h"
#include "ops/integers.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

Tensor count_to(int64_t count) {
  return record(Primitive::kIota, {}, pack(attr::None{}, Ints{count}));
}

void require_ends_held(const Tensor& first, const Tensor& last, DType dtype) {
  require_held(first, dtype);
  require_held(last, dtype);
}

}  // namespace

Tensor full(const Shape& shape, const Tensor& value, DType dtype) {
  return broadcast_to(coerce(value, dtype), shape);
}

Tensor zeros(const Shape& shape, DType dtype) { return full(shape, 0, dtype); }

Tensor ones(const Shape& shape, DType dtype) { return full(shape, 1, dtype); }

Tensor full_like(const Tensor& x, const Tensor& value) {
  return full(x.shape(), value, strong(x).dtype());
}

Tensor zeros_like(const Tensor& x) { return full_like(x, 0); }

Tensor ones_like(const Tensor& x) { return full_like(x, 1); }

Tensor iota(const Shape& shape, int64_t axis) {
  axis = normalize_axis(axis, shape.size());
  return broadcast_in_dim(count_to(shape[axis]), shape, {axis});
}

Tensor arange(int64_t start, int64_t stop, int64_t step, DType dtype) {
  require_step(step);
  auto [low, high] = step > 0 ? std::pair(start, stop) : std::pair(stop, start);
  int64_t count = steps_within(dims::sub(dims::max(high, low), low), step);
  if (evidently_above(count, 0) && !dims::is_symbolic(start)) {
    require_ends_held(start, start + (count - 1) * step, dtype);
  }
  Tensor values = count_to(count);
  if (step != 1) values = values * step;
  if (start != 0) values = values + dim_value(start);
  return cast(values, dtype);
}

Tensor arange_float(double start, double stop, double step, DType dtype) {
  if (!std::isfinite(start) || !std::isfinite(stop) || !std::isfinite(step) || step == 0) {
    fail(Code::kInvalidArgument, "start ", start, ", stop ", stop, " and step ", step,
         " must be finite, and the step not 0");
  }
  double count = std::max(std::ceil((stop - start) / step), 0.0);
  if (count > static_cast<double>(kMaxTensorBytes)) {
    fail(Code::kLimitExceeded, count, " elements are past the limit of 2^56 bytes");
  }
  if (count > 0) require_ends_held(start, (count - 1) * step + start, dtype);
  return cast(cast(count_to(static_cast<int64_t>(count)), DType::kF64) * step + start, dtype);
}

// Each half counts from its own end, so that both ends are exact. Dividing last makes whole numbers
// exact too, where a rounded step would leave them just short.
Tensor linspace(double start, double stop, int64_t count, DType dtype) {
  Tensor index = cast(count_to(count), DType::kF64);
  if (count != 0) require_ends_held(start, count == 1 ? start : stop, dtype);
  Tensor last = dim_value(count) - 1;
  Tensor near_start = le(2 * index, last);
  // The unit keeps the span, and its multiples, from overflowing.
  double unit = std::max(std::abs(start), std::abs(stop)) > 0x1p900 ? 0x1p64 : 1;
  Tensor spans = where(near_start, index, index - last) * (stop / unit - start / unit);
  Tensor end = where(near_start, cast(start, DType::kF64), stop);
  return cast(end + spans / maximum(last, 1) * unit, dtype);
}

Tensor eye(int64_t rows, int64_t columns, DType dtype) {
  return cast(eq(iota({rows, 1}, 0), iota({columns}, 0)), dtype);
}

}  // namespace tenon::ops
