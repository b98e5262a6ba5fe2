// Single numbers on the host, and their conversion to and from every real element type.
#pragma once

#include <bit>
#include <cstdint>

#include "base/dtype.h"

namespace tenon {

// An f64 or an i64.
class Scalar {
 public:
  Scalar() = default;
  explicit Scalar(double value) : bits_(std::bit_cast<int64_t>(value)), dtype_(DType::kF64) {}
  explicit Scalar(int64_t value) : bits_(value) {}

  DType dtype() const { return dtype_; }
  int64_t bits() const { return bits_; }
  double as_double() const {
    return dtype_ == DType::kF64 ? std::bit_cast<double>(bits_) : static_cast<double>(bits_);
  }
  bool operator==(const Scalar&) const = default;

  // Writes one element of a real type, converting exactly as a cast kernel does.
  void store(DType dtype, void* element) const;

 private:
  int64_t bits_ = 0;
  DType dtype_ = DType::kI64;
};

// Conversions round to nearest, ties to even.
uint16_t f16_from_float(float value);
uint16_t bf16_from_float(float value);
float float_from_f16(uint16_t bits);
inline float float_from_bf16(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }

}  // namespace tenon
