#include "ops/operation.h"

#include <algorithm>
#include <limits>

#include "graph/elementwise.h"
#include "ops/elementwise.h"
#include "ops/integers.h"

namespace tenon::ops {
namespace {

// Whether wrapping the operands gives the same integer as wrapping the result.
bool is_modular(Opcode opcode) {
  return opcode == Opcode::kAdd || opcode == Opcode::kSub || opcode == Opcode::kMul ||
         opcode == Opcode::kAnd || opcode == Opcode::kOr || opcode == Opcode::kXor;
}

// The type that an op of `dtype` converts its operands to. It is wider if one of them would lose
// its value on the way, so that only the result is rounded or wrapped.
DType operand_type(Opcode opcode, const Tensor& a, const Tensor& b, DType dtype) {
  bool is_exact = true;
  if (is_half(dtype) && !is_comparison(opcode)) {
    is_exact = (a.is_weak() || a.dtype() == dtype) && (b.is_weak() || b.dtype() == dtype);
  } else if (is_integer(dtype) && !is_modular(opcode)) {
    is_exact = surely_holds(dtype, a) && surely_holds(dtype, b);
  }
  return is_exact ? dtype : accumulator_type(dtype);
}

// Simple arithmetic on known integers gives a known one, which an op can check against its type.
// None for any other.
Tensor folded(Opcode opcode, const Tensor& a, const Tensor& b) {
  std::optional<int64_t> first = known_integer(a);
  std::optional<int64_t> second = known_integer(b);
  if (!first || !second) return {};
  auto left = static_cast<uint64_t>(*first);
  auto right = static_cast<uint64_t>(*second);
  // clang-format off
  switch (opcode) {
    case Opcode::kAdd: return static_cast<int64_t>(left + right);
    case Opcode::kSub: return static_cast<int64_t>(left - right);
    case Opcode::kMul: return static_cast<int64_t>(left * right);
    case Opcode::kMaximum: return std::max(*first, *second);
    case Opcode::kMinimum: return std::min(*first, *second);
    default: return {};
  }
  // clang-format on
}

}  // namespace

Tensor unary(Opcode opcode, const Tensor& x, DType dtype) {
  if (opcode == Opcode::kNeg && known_integer(x)) return folded(Opcode::kSub, 0, x);
  return record_unary(opcode, x, dtype, x.is_weak());
}

Tensor binary(Opcode opcode, const Tensor& a, const Tensor& b, DType dtype) {
  DType result = is_comparison(opcode) ? DType::kBool : dtype;
  if (opcode == Opcode::kComplex) result = promote(dtype, DType::kComplex64);
  bool weak = a.is_weak() && b.is_weak() && opcode != Opcode::kComplex;
  if (weak && dtype == DType::kI64) {
    if (Tensor number = folded(opcode, a, b)) return number;
  }
  if (DType wide = operand_type(opcode, a, b, dtype); wide != dtype) [[unlikely]] {
    return cast(binary(opcode, a, b, wide), result);
  }
  if (a.rank() == 0 || b.rank() == 0 || a.shape() == b.shape()) {
    return record_binary(opcode, a, b, dtype, result, weak);
  }
  Shape shape = broadcast_shape(a, b);
  Tensors operands;  // A braced list would copy each, which takes atomic instructions.
  operands.push_back(conform(a, shape));
  operands.push_back(conform(b, shape));
  return record_elementwise(opcode, std::move(operands), dtype);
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
