#include "backend/cpu/row/narrow_arg_reduce.h"

#include <algorithm>
#include <array>

namespace tenon::cpu {
namespace {

// Each of these gives an element a key of its own width, such that the first largest key wins.
template <class T, bool kLargest>
struct IntegerKeys {
  using Element = T;
  static T of(T x) { return kLargest ? x : static_cast<T>(~x); }
};

// A NaN beats every number, and the two zeros tie.
template <int kInfinity, bool kLargest>
struct HalfKeys {
  using Element = int16_t;
  static int16_t of(int16_t bits) {
    int magnitude = bits & INT16_MAX;
    int key = (bits < 0) == kLargest ? -magnitude : magnitude;
    return static_cast<int16_t>(magnitude > kInfinity ? INT16_MAX : key);
  }
};

// Finds the best block by keys alone, and then looks for the element in that block only.
template <class Keys>
void search_narrow_rows(int64_t* to, const std::byte* from, int64_t rows, int64_t length) {
  constexpr int64_t kBlock = 1024;
  const auto* row = reinterpret_cast<const typename Keys::Element*>(from);
  for (; rows > 0; --rows, row += length) {
    auto best = Keys::of(row[0]);
    int64_t place = 0;
    for (int64_t first = 0; first < length; first += kBlock) {
      auto most = best;
      for (int64_t i = first, end = std::min(first + kBlock, length); i < end; ++i) {
        most = std::max(most, Keys::of(row[i]));
      }
      if (std::exchange(best, most) != most) place = first;
    }
    while (Keys::of(row[place]) != best) ++place;
    *to++ = place;
  }
}

template <class Keys>
void search_narrow_columns(int64_t* to, const std::byte* from, int64_t rows, int64_t stride,
                           int64_t columns) {
  constexpr int64_t kTogether = 256;
  std::array<typename Keys::Element, kTogether> best{};
  for (int64_t first = 0; first < columns; first += kTogether) {
    const auto* line = reinterpret_cast<const typename Keys::Element*>(from) + first;
    const int64_t count = std::min(kTogether, columns - first);
    for (int64_t row = 0; row < rows; ++row, line += stride) {
      for (int64_t c = 0; c < count; ++c) {
        if (row > 0 && Keys::of(line[c]) <= best[c]) continue;
        best[c] = Keys::of(line[c]);
        to[first + c] = row;
      }
    }
  }
}

template <class Keys>
constexpr ArgReducer kNarrowReducer = {search_narrow_rows<Keys>, search_narrow_columns<Keys>};

template <bool kLargest>
ArgReducer narrow_reducer_of(DType dtype) {
  if (dtype == DType::kF16) return kNarrowReducer<HalfKeys<0x7C00, kLargest>>;
  if (dtype == DType::kBf16) return kNarrowReducer<HalfKeys<0x7F80, kLargest>>;
  if (dtype == DType::kI8) return kNarrowReducer<IntegerKeys<int8_t, kLargest>>;
  if (dtype == DType::kI16) return kNarrowReducer<IntegerKeys<int16_t, kLargest>>;
  if (dtype == DType::kU16) return kNarrowReducer<IntegerKeys<uint16_t, kLargest>>;
  if (dtype == DType::kU32) return kNarrowReducer<IntegerKeys<uint32_t, kLargest>>;
  return kNarrowReducer<IntegerKeys<uint8_t, kLargest>>;
}

}  // namespace

ArgReducer narrow_arg_reducer(Combiner combiner, DType dtype) {
  return combiner == Combiner::kMax ? narrow_reducer_of<true>(dtype)
                                    : narrow_reducer_of<false>(dtype);
}

}  // namespace tenon::cpu
