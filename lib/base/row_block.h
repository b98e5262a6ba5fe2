// One row's block, as block_formats.h reads it, and its values. Device code includes this too.
#pragma once

#include "block_formats.h"

namespace tenon::blocks {

template <class Format>
class RowBlock {
 public:
  // Block `index` of row `row`, in a matrix whose rows have `count` blocks.
  RowBlock(const unsigned char* matrix, long long count, long long row, long long index)
      : tile_(matrix + (row / kTileRows * count + index) * (kTileRows * kBytes)),
        lane_(static_cast<int>(row % kTileRows)) {}

  unsigned word(int index) const {
    return reinterpret_cast<const unsigned*>(tile_)[index * kTileRows + lane_];
  }
  unsigned odd() const {
    const unsigned char* bytes = tile_ + kTileRows * 4 * kWords + lane_ * kOddBytes;
    return kOddBytes == 1 ? bytes[0] : bytes[0] | bytes[1] << 8;
  }
  float odd_half() const { return half(odd()); }

  static float half(unsigned word) {
    unsigned size = word & 0x7FFF;
    float value = size < 0x400 ? static_cast<float>(size) * 0x1p-24F
                               : from_bits((size << 13) + ((size < 0x7C00 ? 112 : 224) << 23));
    return (word & 0x8000) != 0 ? -value : value;
  }
  static float real(unsigned word) { return static_cast<float>(static_cast<int>(word)); }
  static float power(unsigned word) {
    return from_bits(word < 2 ? 0x200000U << word : (word - 1) << 23);
  }
  static unsigned look_up(Table table, unsigned word) {
    unsigned entries = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      unsigned index = word >> shift & 15;
      entries |= static_cast<unsigned>((index < 8 ? table.low : table.high) >> index % 8 * 8 & 255)
                 << shift;
    }
    return entries;
  }

  // Calls visit(i, value) for each element of a part. Only the subtraction of a minimum rounds.
  template <class Visit>
  void for_each_value(int part, const Visit& visit) const {
    for (int run = 0; run < kRuns; ++run) {
      float scale = Format::scale(*this, part, run);
      float minimum = 0;
      if constexpr (Format::kLayout.form.has_minimum) minimum = Format::minimum(*this, part, run);
      for (int group = run * kGroups / kRuns; group < (run + 1) * kGroups / kRuns; ++group) {
        unsigned numbers = Format::numbers(*this, part, group);
        for (int i = 0; i < 4; ++i) {
          int number = static_cast<int>(numbers << (24 - 8 * i)) >> 24;  // A signed byte.
          visit(4 * group + i, scale * static_cast<float>(number - kZero) - minimum);
        }
      }
    }
  }

 private:
  static constexpr int kWords = Format::kLayout.words;
  static constexpr int kBytes = Format::kLayout.bytes();
  static constexpr int kOddBytes = kBytes - 4 * kWords;
  static constexpr int kRuns = Format::kLayout.form.runs;
  static constexpr int kZero = Format::kLayout.zero;

  static float from_bits(unsigned bits) { return __builtin_bit_cast(float, bits); }

  const unsigned char* tile_;
  int lane_;
};

}  // namespace tenon::blocks
