// Tensors made from nothing but numbers. None takes memory until it is evaluated, and sizes may be
// symbolic.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// `value` is anything that broadcasts to `shape`.
Tensor full(const Shape& shape, const Tensor& value, DType dtype);
// The same in the ABI's order, where tensors come first.
inline Tensor full_of(const Tensor& value, const Shape& shape, DType dtype) {
  return full(shape, value, dtype);
}
Tensor zeros(const Shape& shape, DType dtype);
Tensor ones(const Shape& shape, DType dtype);
Tensor full_like(const Tensor& x, const Tensor& value);
Tensor zeros_like(const Tensor& x);
Tensor ones_like(const Tensor& x);

// Each element's own i64 index along `axis`.
Tensor iota(const Shape& shape, int64_t axis);
// start, start + step and so on, short of `stop`. The bounds may be symbolic.
Tensor arange(int64_t start, int64_t stop, int64_t step = 1, DType dtype = DType::kI64);
Tensor arange_float(double start, double stop, double step, DType dtype);
// `count` evenly spaced values, with both ends among them.
Tensor linspace(double start, double stop, int64_t count, DType dtype);
Tensor eye(int64_t rows, int64_t columns, DType dtype);

}  // namespace tenon::ops
