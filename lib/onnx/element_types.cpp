#include "onnx/element_types.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "onnx/proto.h"
#include "ops/elementwise.h"

namespace tenon::onnx {
namespace {

// By number. Those that Tenon has come before the narrow ones of their dtype.
constexpr ElementType kElementTypes[] = {
    {"UNDEFINED", DType::kBool, 0},
    {"FLOAT", DType::kF32, 32},
    {"UINT8", DType::kU8, 8},
    {"INT8", DType::kI8, 8},
    {"UINT16", DType::kU16, 16},
    {"INT16", DType::kI16, 16},
    {"INT32", DType::kI32, 32},
    {"INT64", DType::kI64, 64},
    {"STRING", DType::kBool, 0},
    {"BOOL", DType::kBool, 8},
    {"FLOAT16", DType::kF16, 16},
    {"DOUBLE", DType::kF64, 64},
    {"UINT32", DType::kU32, 32},
    {"UINT64", DType::kU64, 64},
    {"COMPLEX64", DType::kComplex64, 64},
    {"COMPLEX128", DType::kComplex128, 128},
    {"BFLOAT16", DType::kBf16, 16},
    {"FLOAT8E4M3FN", io::kWidened, 8, "F8_E4M3"},
    {"FLOAT8E4M3FNUZ", io::kWidened, 8, "F8_E4M3FNUZ"},
    {"FLOAT8E5M2", io::kWidened, 8, "F8_E5M2"},
    {"FLOAT8E5M2FNUZ", io::kWidened, 8, "F8_E5M2FNUZ"},
    {"UINT4", DType::kU8, 4},
    {"INT4", DType::kI8, 4},
    {"FLOAT4E2M1", io::kWidened, 4, "F4"},
    {"FLOAT8E8M0", io::kWidened, 8, "F8_E8M0"},
    {"UINT2", DType::kU8, 2},
    {"INT2", DType::kI8, 2},
};

// Keeps the low bits.
Tensor to_narrow_integer(const Tensor& x, const ElementType& type) {
  auto lowest = static_cast<int64_t>(type.lowest());
  Tensor above = ops::cast(x, DType::kI64) - lowest;
  return ops::cast(ops::bitwise_and(above, (1 << type.bits) - 1) + lowest, type.dtype);
}

// To nearest, with ties to even. The spacing is a power of 2, which bf16 makes exact.
Tensor to_narrow_float(const Tensor& x, const ElementType& type, bool saturate) {
  using enum io::NarrowFloat::Specials;
  const io::NarrowFloat& format = type.format();
  Tensor wide = ops::cast(x, DType::kF64);
  Tensor exponent = ops::floor(ops::log2(ops::abs(stop_gradient(wide))));
  exponent = ops::clamp(exponent, 1 - format.bias, 1 << format.exponent_bits);
  Tensor spacing = ops::cast(ops::exp2(exponent - format.mantissa_bits), DType::kBf16);
  Tensor rounded = ops::round(wide / spacing) * spacing;
  Tensor beyond = std::numeric_limits<double>::quiet_NaN();
  if (format.specials == kIeee) beyond = rounded * std::numeric_limits<double>::infinity();
  if (saturate || format.specials == kNone) beyond = ops::copysign(type.highest(), rounded);
  rounded = ops::where(ops::gt(ops::abs(rounded), type.highest()), beyond, rounded);
  if (format.specials == kNanIsMinusZero) rounded = ops::where(ops::eq(rounded, 0), 0, rounded);
  return ops::cast(rounded, type.dtype);
}

// The range has no 0, and a tie rounds up.
Tensor to_power_of_two(const Tensor& x, const ElementType& type, bool saturate, Rounding rounding) {
  Tensor wide = ops::cast(x, DType::kF64);
  Tensor held = ops::clamp(wide, 1 / type.highest(), type.highest());
  Tensor near =
      ops::cast(ops::cast(ops::exp2(ops::round(ops::log2(held))), DType::kBf16), DType::kF64);
  Tensor power = ops::where(ops::gt(near, held), near / 2, near);
  if (rounding == Rounding::kUp) power = ops::where(ops::gt(held, power), 2 * power, power);
  if (rounding == Rounding::kNearest)
    power = ops::where(ops::ge(held, 1.5 * power), 2 * power, power);
  if (!saturate)
    power = ops::where(ops::eq(held, wide), power, std::numeric_limits<double>::quiet_NaN());
  return ops::cast(power, type.dtype);
}

}  // namespace

double ElementType::lowest() const {
  return info(dtype).is_signed ? -highest() - is_integer(dtype) : 0;
}

double ElementType::highest() const {
  if (narrow_float.empty()) return std::ldexp(1.0, bits - int{info(dtype).is_signed}) - 1;
  int code = (1 << (format().exponent_bits + format().mantissa_bits)) - 1;
  while (!std::isfinite(float_from_bf16(io::widen(format(), code)))) --code;
  return float_from_bf16(io::widen(format(), code));
}

const ElementType& element_type(int64_t number) {
  if (number <= 0 || number >= std::ssize(kElementTypes)) {
    fail(Code::kUnsupported, "the element type ", number, " is unknown");
  }
  if (kElementTypes[number].bits == 0) fail(Code::kUnsupported, "Tenon has no tensors of strings");
  return kElementTypes[number];
}

const ElementType& element_type(std::string_view name) {
  const auto* found = std::ranges::find(kElementTypes, name, &ElementType::name);
  if (found == std::end(kElementTypes)) {
    fail(Code::kUnsupported, "the element type ", in_quotes(name), " is unknown");
  }
  return element_type(found - std::begin(kElementTypes));
}

const ElementType& element_type(DType dtype) {
  return *std::ranges::find_if(
      kElementTypes, [&](const ElementType& type) { return type.dtype == dtype && type.bits > 0; });
}

Tensor convert(const Tensor& x, const ElementType& type, bool saturate, Rounding rounding) {
  if (!type.is_narrow()) return ops::cast(x, type.dtype);
  if (is_integer(type.dtype)) return to_narrow_integer(x, type);
  if (type.format().mantissa_bits == 0) return to_power_of_two(x, type, saturate, rounding);
  return to_narrow_float(x, type, saturate);
}

}  // namespace tenon::onnx
