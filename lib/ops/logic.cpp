// Comparisons, selection, and logical and bitwise ops.
#include <limits>

#include "ops/elementwise.h"
#include "ops/integers.h"
#include "ops/operation.h"

namespace tenon::ops {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// No type holds both a u64 and a negative number, so the sign is tested apart.
Tensor compare_with_u64(Opcode opcode, const Tensor& a, const Tensor& b) {
  bool other_is_first = b.dtype() == DType::kU64;
  const Tensor& other = other_is_first ? a : b;
  Tensor as_unsigned = binary(opcode, a, b, DType::kU64);
  if (surely_holds(DType::kU64, other)) return as_unsigned;
  bool if_negative = opcode == Opcode::kNotEqual || (opcode != Opcode::kEqual && other_is_first);
  return if_negative ? logical_or(lt(other, 0), as_unsigned)
                     : logical_and(ge(other, 0), as_unsigned);
}

// Integers compare exactly. A weak float must round to a half, so that a tensor equals the number
// that it was filled with.
Tensor compare(Opcode opcode, const Tensor& a, const Tensor& b, DType dtype) {
  if (is_integer(dtype) && (a.dtype() == DType::kU64 || b.dtype() == DType::kU64)) {
    return compare_with_u64(opcode, a, b);
  }
  if (is_half(dtype) && a.is_weak() != b.is_weak()) {
    return binary(opcode, cast(a, dtype), cast(b, dtype), dtype);
  }
  return binary(opcode, a, b, dtype);
}

// Greater-than is less-than with the operands exchanged, but errors name them in the given order.
Tensor compare_exchanged(Opcode opcode, const Tensor& a, const Tensor& b) {
  if (a.rank() > 0 && b.rank() > 0) broadcast_shape(a, b);
  return compare(opcode, b, a, real_result_type(a, b));
}

Tensor equality(Opcode opcode, Opcode joining_parts, const Tensor& a, const Tensor& b) {
  DType dtype = result_type(a, b);
  if (!is_complex(dtype)) return compare(opcode, a, b, dtype);
  broadcast_shape(a, b);
  return binary(joining_parts, binary(opcode, real(a), real(b), real_type(dtype)),
                binary(opcode, imag(a), imag(b), real_type(dtype)), DType::kBool);
}

// Operations convert their real operands to bool themselves.
Tensor testable(const Tensor& x) { return is_complex(x.dtype()) ? cast(x, DType::kBool) : x; }

Tensor logical(Opcode opcode, const Tensor& a, const Tensor& b) {
  return binary(opcode, testable(a), testable(b), DType::kBool);
}

Tensor bitwise(Opcode opcode, const Tensor& a, const Tensor& b) {
  DType dtype = result_type(a, b);
  bool shifts = opcode == Opcode::kShiftLeft || opcode == Opcode::kShiftRight;
  if (is_differentiable(dtype) || (shifts && dtype == DType::kBool)) {
    fail(Code::kTypeMismatch, "the operands must be integers", shifts ? "" : " or bool",
         ", but are ", a, " and ", b);
  }
  return binary(opcode, shifts ? require_held(a, dtype) : a, b, dtype);
}

}  // namespace

Tensor eq(const Tensor& a, const Tensor& b) { return equality(Opcode::kEqual, Opcode::kAnd, a, b); }

Tensor ne(const Tensor& a, const Tensor& b) {
  return equality(Opcode::kNotEqual, Opcode::kOr, a, b);
}

Tensor lt(const Tensor& a, const Tensor& b) {
  return compare(Opcode::kLess, a, b, real_result_type(a, b));
}

Tensor le(const Tensor& a, const Tensor& b) {
  return compare(Opcode::kLessEqual, a, b, real_result_type(a, b));
}

Tensor gt(const Tensor& a, const Tensor& b) { return compare_exchanged(Opcode::kLess, a, b); }
Tensor ge(const Tensor& a, const Tensor& b) { return compare_exchanged(Opcode::kLessEqual, a, b); }

Tensor where(const Tensor& condition, const Tensor& a, const Tensor& b) {
  std::optional<Shape> shape = broadcast_shapes(a.shape(), b.shape());
  if (shape) shape = broadcast_shapes(*shape, condition.shape());
  if (!shape) {
    fail(Code::kShapeMismatch, "the shapes of ", condition, ", ", a, " and ", b,
         " do not broadcast");
  }
  DType dtype = result_type(a, b);
  if (is_complex(dtype)) {
    Tensor first = cast(a, dtype);
    Tensor second = cast(b, dtype);
    return complex(where(condition, real(first), real(second)),
                   where(condition, imag(first), imag(second)));
  }
  bool weak = a.is_weak() && b.is_weak();
  if (weak && !condition.is_weak()) dtype = promote(settled_type(a), settled_type(b));
  auto branch = [&](const Tensor& x) { return conform(require_held(x, dtype), *shape); };
  return record_elementwise(Opcode::kSelect,
                            {conform(testable(condition), *shape), branch(a), branch(b)}, dtype,
                            weak && condition.is_weak());
}

Tensor isnan(const Tensor& x) { return ne(x, x); }

Tensor isinf(const Tensor& x) {
  if (is_complex(x.dtype())) return logical_or(isinf(real(x)), isinf(imag(x)));
  return eq(abs(x), kInfinity);
}

Tensor isfinite(const Tensor& x) {
  if (is_complex(x.dtype())) return logical_and(isfinite(real(x)), isfinite(imag(x)));
  return lt(abs(x), kInfinity);
}

Tensor signbit(const Tensor& x) {
  require_real(x, "x");
  return lt(is_float(x.dtype()) ? copysign(1, x) : x, 0);
}

Tensor logical_not(const Tensor& x) { return unary(Opcode::kNot, testable(x), DType::kBool); }
Tensor logical_and(const Tensor& a, const Tensor& b) { return logical(Opcode::kAnd, a, b); }
Tensor logical_or(const Tensor& a, const Tensor& b) { return logical(Opcode::kOr, a, b); }
Tensor logical_xor(const Tensor& a, const Tensor& b) { return logical(Opcode::kXor, a, b); }

Tensor bitwise_not(const Tensor& x) {
  if (is_differentiable(x.dtype())) {
    fail(Code::kTypeMismatch, "x must be an integer or bool, but is ", x);
  }
  return unary(Opcode::kNot, x, x.dtype());
}

Tensor bitwise_and(const Tensor& a, const Tensor& b) { return bitwise(Opcode::kAnd, a, b); }
Tensor bitwise_or(const Tensor& a, const Tensor& b) { return bitwise(Opcode::kOr, a, b); }
Tensor bitwise_xor(const Tensor& a, const Tensor& b) { return bitwise(Opcode::kXor, a, b); }

Tensor bitwise_left_shift(const Tensor& a, const Tensor& b) {
  return bitwise(Opcode::kShiftLeft, a, b);
}

Tensor bitwise_right_shift(const Tensor& a, const Tensor& b) {
  return bitwise(Opcode::kShiftRight, a, b);
}

}  // namespace tenon::ops
