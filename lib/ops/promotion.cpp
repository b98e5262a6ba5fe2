#include "ops/promotion.h"

#include <algorithm>
#include <array>

#include "graph/sizes.h"

namespace tenon::ops {
namespace {

DType complex_type(DType part) {
  return part == DType::kF64 ? DType::kComplex128 : DType::kComplex64;
}

DType promote_mixed_signs(DType with_sign, DType without) {
  if (size_of(with_sign) > size_of(without)) return with_sign;
  if (without == DType::kU64) {
    fail(Code::kTypeMismatch, "no integer type holds both ", with_sign, " and u64: cast one");
  }
  if (without == DType::kU32) return DType::kI64;
  return without == DType::kU16 ? DType::kI32 : DType::kI16;
}

// The type of operands of a lower standing counts only if it brings a higher category.
DType outrank(DType higher, DType lower) {
  if (category(lower) <= category(higher)) return higher;
  return is_float(higher) ? complex_type(higher) : lower;
}

}  // namespace

DType promote(DType a, DType b) {
  if (a == b) return a;
  if (category(a) < category(b)) std::swap(a, b);
  if (is_complex(a) && b == DType::kF64) return DType::kComplex128;
  if (category(a) != category(b)) return a;
  if (is_half(a) && is_half(b)) return DType::kF32;
  if (info(a).is_signed != info(b).is_signed) {
    return info(a).is_signed ? promote_mixed_signs(a, b) : promote_mixed_signs(b, a);
  }
  return size_of(a) > size_of(b) ? a : b;
}

DType settled_type(const Tensor& x) {
  return x.is_weak() && x.dtype() == DType::kF64 ? DType::kF32 : x.dtype();
}

DType result_type(TensorSpan operands) {
  // Bool is the identity of promotion, so it stands for "none yet".
  DType with_axes = DType::kBool;
  DType rank_zero = DType::kBool;
  DType weak = DType::kBool;
  bool all_weak = true;
  for (const Tensor& operand : operands) {
    DType& standing = operand.rank() > 0 ? with_axes : (operand.is_weak() ? weak : rank_zero);
    standing = promote(standing, operand.dtype());
    all_weak &= operand.is_weak();
  }
  if (all_weak) return weak;
  return outrank(with_axes, outrank(rank_zero, weak == DType::kF64 ? DType::kF32 : weak));
}

DType result_type(const Tensor& a, const Tensor& b) {
  if (!a.is_weak() && !b.is_weak() && a.dtype() == b.dtype()) return a.dtype();
  if (a.is_weak() != b.is_weak()) {
    return a.is_weak() ? outrank(b.dtype(), settled_type(a)) : outrank(a.dtype(), settled_type(b));
  }
  return result_type(std::array{a, b});
}

DType accumulator_type(DType dtype) {
  if (is_half(dtype)) return DType::kF32;
  return is_differentiable(dtype) || dtype == DType::kU64 ? dtype : DType::kI64;
}

Tensor conform(const Tensor& x, IntSpan shape) {
  Tensor result = x;
  IntSpan wanted = shape.last(x.rank());
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    int64_t dim = x.shape()[axis];
    if (dim != 1 && dim != wanted[axis]) result = require_size(result, axis, wanted[axis]);
  }
  return result;
}

void require_real(const Tensor& x, std::string_view name) {
  if (is_complex(x.dtype())) fail(Code::kTypeMismatch, name, " must be real, but is ", x);
}

void require_float(const Tensor& x, std::string_view name) {
  if (!is_float(x.dtype())) fail(Code::kTypeMismatch, name, " must be a float, but is ", x);
}

}  // namespace tenon::ops
