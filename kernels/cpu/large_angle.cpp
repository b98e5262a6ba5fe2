#include "kernels/cpu/large_angle.h"

#include <bit>
#include <cmath>

#include "kernels/cpu/coefficients.h"

namespace tenon::cpu {
namespace {

__uint128_t table_word(int first_bit) {
  __uint128_t pair = __uint128_t{kTwoOverPi[first_bit / 64]} << 64 | kTwoOverPi[first_bit / 64 + 1];
  return (pair << (first_bit % 64)) >> 64;
}

}  // namespace

ReducedAngle reduce_large_angle(double angle) {
  constexpr uint64_t kLeadingBit = uint64_t{1} << 52;
  auto bits = std::bit_cast<uint64_t>(angle);
  uint64_t significand = kLeadingBit | (bits % kLeadingBit);
  int exponent = static_cast<int>(bits / kLeadingBit) - 1075;

  // Earlier bits of 2 / pi add only whole turns. The product has 2 bits before the point and 126
  // after it, of which no double cancels more than 62.
  int first = exponent + 62;
  __uint128_t quarters = (significand * table_word(first) << 64) +
                         significand * table_word(first + 64) +
                         (significand * table_word(first + 128) >> 64);
  __int128_t fraction = static_cast<__int128_t>(quarters << 2) >> 2;
  auto high = static_cast<double>(fraction);
  auto low = static_cast<double>(fraction - static_cast<__int128_t>(high));
  const auto& half_pi = Coefficients<double>::kHalfPi;
  double rest = std::fma(high, half_pi[0], high * half_pi[1] + low * half_pi[0]);
  return {static_cast<uint32_t>((quarters - static_cast<__uint128_t>(fraction)) >> 126),
          rest * 0x1p-126};
}

}  // namespace tenon::cpu
