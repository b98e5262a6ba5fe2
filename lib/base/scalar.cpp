#include "base/scalar.h"

#include <cmath>
#include <cstring>
#include <limits>

#include "base/error.h"

namespace tenon {
namespace {

template <class T>
void put(void* element, T value) {
  std::memcpy(element, &value, sizeof(value));
}

// Integers wrap. Floats saturate, and NaN gives 0.
template <class T>
T to_integer(const Scalar& scalar) {
  using Limits = std::numeric_limits<T>;
  if (scalar.dtype() == DType::kI64) return static_cast<T>(scalar.bits());
  double value = scalar.as_double();
  if (std::isnan(value)) return 0;
  if (value <= static_cast<double>(Limits::min())) return Limits::min();
  if (value >= static_cast<double>(Limits::max())) return Limits::max();
  return static_cast<T>(value);
}

float to_float(const Scalar& scalar) {
  return scalar.dtype() == DType::kI64 ? static_cast<float>(scalar.bits())
                                       : static_cast<float>(scalar.as_double());
}

uint32_t shift_to_nearest_even(uint32_t bits, uint32_t shift) {
  return (bits + (1U << (shift - 1)) - 1 + ((bits >> shift) & 1)) >> shift;
}

}  // namespace

void Scalar::store(DType dtype, void* element) const {
  switch (dtype) {
    case DType::kBool:
      return put<uint8_t>(element, as_double() != 0);
    case DType::kI8:
      return put(element, to_integer<int8_t>(*this));
    case DType::kI16:
      return put(element, to_integer<int16_t>(*this));
    case DType::kI32:
      return put(element, to_integer<int32_t>(*this));
    case DType::kI64:
      return put(element, to_integer<int64_t>(*this));
    case DType::kU8:
      return put(element, to_integer<uint8_t>(*this));
    case DType::kU16:
      return put(element, to_integer<uint16_t>(*this));
    case DType::kU32:
      return put(element, to_integer<uint32_t>(*this));
    case DType::kU64:
      return put(element, to_integer<uint64_t>(*this));
    case DType::kF16:
      return put(element, f16_from_float(to_float(*this)));
    case DType::kBf16:
      return put(element, bf16_from_float(to_float(*this)));
    case DType::kF32:
      return put(element, to_float(*this));
    case DType::kF64:
      return put(element, as_double());
    case DType::kComplex64:
    case DType::kComplex128:
      fail(Code::kInternal, "a scalar cannot be stored as ", dtype);
  }
}

uint16_t f16_from_float(float value) {
  uint32_t bits = std::bit_cast<uint32_t>(value) & 0x7FFFFFFF;
  uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  uint32_t exponent = bits >> 23;
  uint32_t magnitude = 0;
  if (std::isnan(value)) {
    magnitude = 0x7E00 | ((bits >> 13) & 0x3FF);
  } else if (exponent >= 127 + 16) {
    magnitude = 0x7C00;
  } else if (exponent >= 127 - 14) {
    magnitude = shift_to_nearest_even(bits - ((127 - 15) << 23), 13);
  } else if (exponent >= 127 - 25) {
    magnitude = shift_to_nearest_even((bits & 0x7FFFFF) | 0x800000, 126 - exponent);
  }
  return static_cast<uint16_t>(sign | magnitude);
}

uint16_t bf16_from_float(float value) {
  auto bits = std::bit_cast<uint32_t>(value);
  return static_cast<uint16_t>(std::isnan(value) ? (bits >> 16) | 0x40
                                                 : shift_to_nearest_even(bits, 16));
}

float float_from_f16(uint16_t bits) {
  uint32_t exponent = (bits >> 10) & 0x1F;
  uint32_t fraction = bits & 0x3FF;
  uint32_t biased = exponent == 0x1F ? 0xFF : exponent + 127 - 15;
  float magnitude = exponent == 0 ? static_cast<float>(fraction) * 0x1p-24F
                                  : std::bit_cast<float>(biased << 23 | fraction << 13);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

}  // namespace tenon
