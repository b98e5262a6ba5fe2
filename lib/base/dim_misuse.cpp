// Recognising numbers that came from integer arithmetic on a symbolic dimension.
#include <algorithm>
#include <cmath>

#include "base/dim_table.h"

namespace tenon::dims {
namespace {

uint64_t magnitude(int64_t number) {
  return number < 0 ? -static_cast<uint64_t>(number) : static_cast<uint64_t>(number);
}

// Whether `large` is `small` times a factor of up to 2^14, give or take an offset. A larger factor
// leaves less room for the offset, so that few numbers qualify.
bool is_near_multiple(uint64_t large, uint64_t small) {
  constexpr uint64_t kMostFactor = 1U << 14U;
  constexpr uint64_t kMostOffset = 1U << 20U;
  uint64_t factor = (large + small / 2) / small;
  if (factor == 0 || factor > kMostFactor) return false;
  uint64_t multiple = factor * small;
  return std::max(large, multiple) - std::min(large, multiple) <= kMostOffset / factor;
}

// Modulo 2^64, by Newton's method. An odd number is its own inverse in the last 3 bits.
uint64_t inverse(uint64_t odd) {
  uint64_t result = odd;
  for (int bits = 3; bits < 64; bits *= 2) result *= 2 - odd * result;
  return result;
}

}  // namespace

std::optional<int64_t> symbol_behind(int64_t number) {
  if (magnitude(number) < kLeastSuspect) return std::nullopt;
  if (int64_t negative = number > 0 ? -number : number; is_id(negative)) return negative;
  return find_exposed([number](int64_t symbol, const IdTest& is_id) {
    uint64_t size = magnitude(number);
    auto bits = static_cast<uint64_t>(number);
    auto id = static_cast<uint64_t>(symbol);
    return size % -id == 0 || is_near_multiple(size, -id) ||
           (number < 0 && is_near_multiple(-id, size)) || is_id(bits - id) || is_id(bits + id) ||
           is_id(id - bits) || is_id(bits * inverse(id));
  });
}

std::optional<int64_t> symbol_behind(double number) {
  if (double size = std::abs(number); size >= kLeastSuspect && size < 0x1p63) {
    if (auto symbol = symbol_behind(static_cast<int64_t>(number))) return symbol;
  }
  return find_exposed([number](int64_t symbol, const IdTest& /*is_id*/) {
    auto rounded = static_cast<float>(symbol);
    auto exact = static_cast<double>(symbol);
    // A factor or a numerator with no more digits than an f32.
    auto factor = static_cast<float>(number / exact);
    auto numerator = static_cast<float>(number * exact);
    return number == rounded || number == 1 / rounded ||
           (std::isnormal(factor) && number == factor * exact) ||
           (std::isnormal(numerator) && number == numerator / exact);
  });
}

}  // namespace tenon::dims
