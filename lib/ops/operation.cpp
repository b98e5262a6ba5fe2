#include "ops/operation.h"

#include <limits>

#include "graph/elementwise.h"
#include "ops/elementwise.h"

namespace tenon::ops {

Tensor unary(Opcode opcode, const Tensor& x, DType dtype) {
  return record_unary(opcode, x, dtype, x.is_weak());
}

Tensor binary(Opcode opcode, const Tensor& a, const Tensor& b, DType dtype) {
  DType result = is_comparison(opcode) ? DType::kBool : dtype;
  if (opcode == Opcode::kComplex) result = promote(dtype, DType::kComplex64);
  bool weak = a.is_weak() && b.is_weak() && opcode != Opcode::kComplex;
  if (a.rank() == 0 || b.rank() == 0 || a.shape() == b.shape()) {
    return record_binary(opcode, a, b, dtype, result, weak);
  }
  Shape shape = broadcast_shape(a, b);
  Tensors operands;  // A braced list would copy each, which takes atomic instructions.
  operands.push_back(conform(a, shape));
  operands.push_back(conform(b, shape));
  return record_elementwise(opcode, std::move(operands), dtype, {result, shape});
}

Shape broadcast_shape(const Tensor& a, const Tensor& b) {
  std::optional<Shape> shape = broadcast_shapes(a.shape(), b.shape());
  if (!shape) fail(Code::kShapeMismatch, "the shapes of ", a, " and ", b, " do not broadcast");
  return std::move(*shape);
}

DType real_result_type(const Tensor& a, const Tensor& b) {
  DType dtype = result_type(a, b);
  if (is_complex(dtype)) {
    fail(Code::kTypeMismatch, "the operands must be real, but are ", a, " and ", b);
  }
  return dtype;
}

Tensor convert(const Tensor& x, DType dtype, bool weak) {
  if (x.dtype() == dtype && x.is_weak() == weak) return x;
  if (is_complex(dtype)) {
    Tensor imaginary = is_complex(x.dtype()) ? imag(x) : Tensor(0);
    return binary(Opcode::kComplex, real(x), imaginary, real_type(dtype));
  }
  if (is_complex(x.dtype())) {
    return dtype == DType::kBool ? logical_or(real(x), imag(x)) : cast(real(x), dtype);
  }
  return record_unary(Opcode::kCast, x, dtype, weak);
}

double largest(DType dtype) {
  return dtype == DType::kF64 ? std::numeric_limits<double>::max()
                              : std::numeric_limits<float>::max();
}

Tensor unit_sign(const Tensor& x) { return copysign(1, stop_gradient(x)); }

}  // namespace tenon::ops
