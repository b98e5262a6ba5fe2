#include "io/narrow_floats.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/scalar.h"

namespace tenon::io {
namespace {

using enum NarrowFloat::Specials;

constexpr std::array<NarrowFloat, 6> kFormats = {{
    {"F8_E4M3", 8, 4, 3, 7, kNanIsAllOnes},
    {"F8_E5M2", 8, 5, 2, 15, kIeee},
    {"F8_E4M3FNUZ", 8, 4, 3, 8, kNanIsMinusZero},
    {"F8_E5M2FNUZ", 8, 5, 2, 16, kNanIsMinusZero},
    {"F8_E8M0", 8, 8, 0, 127, kNanIsAllOnes},
    {"F4", 4, 2, 1, 1, kNone},
}};

}  // namespace

uint16_t widen(const NarrowFloat& format, int code) {
  constexpr uint16_t kSign = 0x8000;
  constexpr uint16_t kInfinity = 0x7F80;
  constexpr uint16_t kNan = 0x7FC0;
  const int sign_bit = 1 << (format.exponent_bits + format.mantissa_bits);
  const int one = 1 << format.mantissa_bits;
  const int magnitude = code % sign_bit;
  const int exponent = magnitude / one;
  const int mantissa = magnitude % one;
  const uint16_t sign = code >= sign_bit ? kSign : 0;

  if (format.specials == kNanIsAllOnes && magnitude == sign_bit - 1) return kNan;
  if (format.specials == kNanIsMinusZero && code == sign_bit) return kNan;
  if (format.specials == kIeee && magnitude >= sign_bit - one) {
    return mantissa == 0 ? sign | kInfinity : kNan;
  }
  // With no mantissa there is no zero. The least is 2^-127, which float arithmetic may flush.
  if (format.mantissa_bits == 0) return exponent == 0 ? 0x40 : exponent << 7;
  auto significand = static_cast<float>(exponent == 0 ? mantissa : one + mantissa);
  int scale = std::max(exponent, 1) - format.bias - format.mantissa_bits;
  return sign | bf16_from_float(std::ldexp(significand, scale));
}

const NarrowFloat* find_narrow_float(std::string_view name) {
  const auto* found = std::ranges::find(kFormats, name, &NarrowFloat::name);
  return found == kFormats.end() ? nullptr : found;
}

std::optional<uint64_t> packed_bytes(const NarrowFloat& format, uint64_t count) {
  const int per_byte = 8 / format.bits;
  if (count % per_byte != 0) return std::nullopt;
  return count / per_byte;
}

WideningStream::WideningStream(const NarrowFloat& format, Stream& packed)
    : Stream(packed.name(), packed.left() * (8 / format.bits) * sizeof(uint16_t)),
      packed_(packed),
      bits_(format.bits) {
  for (int code = 0; code < 1 << bits_; ++code) values_[code] = widen(format, code);
}

// The packed bytes are read into the end of `to`, and the widened ones never overtake them.
void WideningStream::fetch(std::byte* to, size_t bytes) {
  const size_t count = bytes / sizeof(uint16_t) / (8 / bits_);
  std::byte* packed = to + bytes - count;
  packed_.read(packed, count);
  const int bits = bits_;
  for (size_t i = 0; i < count; ++i) {
    const auto codes = static_cast<unsigned>(packed[i]);
    // The first element is in the low bits.
    for (int shift = 0; shift < 8; shift += bits, to += sizeof(uint16_t)) {
      std::memcpy(to, &values_[(codes >> shift) & ((1U << bits) - 1)], sizeof(uint16_t));
    }
  }
}

}  // namespace tenon::io
