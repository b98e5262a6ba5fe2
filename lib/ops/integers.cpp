#include "ops/integers.h"

#include <cmath>
#include <limits>
#include <utility>

#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/operation.h"

namespace tenon::ops {
namespace {

// The bits of an integer type, less its sign.
int digits(DType dtype) {
  return 8 * static_cast<int>(size_of(dtype)) - (info(dtype).is_signed ? 1 : 0);
}

uint64_t highest(DType dtype) {
  return std::numeric_limits<uint64_t>::max() >> (64 - digits(dtype));
}

int64_t lowest(DType dtype) {
  return info(dtype).is_signed ? -static_cast<int64_t>(highest(dtype)) - 1 : 0;
}

bool holds(DType dtype, Scalar number) {
  if (number.dtype() == DType::kI64) {
    return number.bits() >= lowest(dtype) && std::cmp_less_equal(number.bits(), highest(dtype));
  }
  double whole = std::trunc(number.as_double());
  return whole >= static_cast<double>(lowest(dtype)) && whole < std::ldexp(1.0, digits(dtype));
}

[[noreturn]] void refuse(Scalar number, DType dtype) {
  bool is_whole = number.dtype() == DType::kI64;
  fail(Code::kInvalidArgument, "the number ",
       is_whole ? concat(number.bits()) : concat(number.as_double()), " is outside the range of ",
       dtype, ", from ", lowest(dtype), " to ", highest(dtype), ": use a wider type");
}

bool may_lie_outside(const Tensor& bound, DType dtype) {
  return is_integer(dtype) && !surely_holds(dtype, bound);
}

}  // namespace

std::optional<int64_t> known_integer(const Tensor& x) {
  if (x.node().primitive != Primitive::kScalar || x.dtype() != DType::kI64) return std::nullopt;
  if (x.node().lineage.from_variable) return std::nullopt;  // Folding would lose that mark.
  return x.node().scalar.bits();
}

bool surely_holds(DType dtype, const Tensor& x) {
  if (x.dtype() == dtype || x.dtype() == DType::kBool) return true;
  if (x.node().primitive == Primitive::kScalar) return holds(dtype, x.node().scalar);
  return lowest(dtype) <= lowest(x.dtype()) && highest(x.dtype()) <= highest(dtype);
}

Tensor require_held(const Tensor& x, DType dtype) {
  if (!is_integer(dtype) || x.rank() != 0 || is_complex(x.dtype())) return x;
  if (x.node().primitive == Primitive::kScalar) {
    if (!holds(dtype, x.node().scalar)) refuse(x.node().scalar, dtype);
    return x;
  }
  if (!is_float(x.dtype()) && surely_holds(dtype, x)) return x;
  Tensor whole = is_float(x.dtype()) ? trunc(cast(x, DType::kF64)) : x;
  // No integer of another type is above a u64.
  auto last = static_cast<int64_t>(highest(dtype == DType::kU64 ? DType::kI64 : dtype));
  Tensor is_above =
      is_float(x.dtype()) ? ge(whole, std::ldexp(1.0, digits(dtype))) : gt(whole, last);
  return require_no_fault(cast(x, dtype), isnan(x), lt(whole, lowest(dtype)), is_above,
                          IndexLabel::kNarrowing);
}

Tensor coerce(const Tensor& x, DType dtype) { return cast(require_held(x, dtype), dtype); }

Tensor as_lower_bound(const Tensor& bound, DType dtype) {
  if (!may_lie_outside(bound, dtype) || lowest(bound.dtype()) >= lowest(dtype)) return bound;
  return binary(Opcode::kMaximum, bound, lowest(dtype), bound.dtype());
}

Tensor as_upper_bound(const Tensor& bound, DType dtype) {
  if (!may_lie_outside(bound, dtype) || highest(bound.dtype()) <= highest(dtype)) return bound;
  return binary(Opcode::kMinimum, bound, static_cast<int64_t>(highest(dtype)), bound.dtype());
}

bool is_wide_integer(const Tensor& x) {
  return is_integer(x.dtype()) && !x.is_weak() &&
         digits(x.dtype()) > std::numeric_limits<float>::digits;
}

// A u64 holds the distance between any two integers of one type.
Tensor rounded_difference(const Tensor& a, const Tensor& b) {
  Tensor is_negative = lt(a, b);
  Tensor wrapped = binary(Opcode::kSub, a, b, DType::kU64);
  Tensor distance = cast(where(is_negative, 0 - wrapped, wrapped), DType::kF32);
  return where(is_negative, -distance, distance);
}

}  // namespace tenon::ops
