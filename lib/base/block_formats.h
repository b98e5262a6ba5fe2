// The block formats of GGUF files: how each lies in memory, and what its numbers mean. The CPU's
// kernels and device code both include this, so it includes nothing.
//
// In a file, a block is some words of 32 bits, and perhaps one or two odd bytes before or after
// them. In memory, the blocks of 32 rows make a tile: for each block in turn, word 0 of every row,
// then word 1, and at last the odd bytes. A lane of a vector, or a thread of a warp, then has one
// row.
//
// A block has 1 or 8 parts of 32 numbers, and a part has 8 groups of 4. A number means
// scale * (number - zero) - minimum. A format reads its `Block` with arithmetic on whole words,
// which may be those of one row or vectors of them:
//
//   block.word(i), block.odd()   the odd bytes as an integer
//   block.half(word)             the f16 in the low bits; odd_half() for the odd bytes
//   block.real(word)             a signed integer as a float
//   block.look_up(table, word)   the table's entry for each byte
//   block.power(word)            2^(word - 128)
#pragma once

#define TENON_BLOCK_INLINE [[gnu::always_inline]] static inline

namespace tenon::blocks {

inline constexpr int kTileRows = 32;
inline constexpr int kPartSize = 32;
inline constexpr int kGroups = 8;
// When a product rounds a part of its other operand, the largest element counts as at least this.
inline constexpr float kLeastPeak = 0x1p-100F;

// What products need to know of a part.
struct Form {
  int bits;  // The numbers are signed if it is 8.
  int runs;  // 2 if each half of the part has its own scale.
  bool has_minimum;
};

struct Layout {
  constexpr int size() const { return parts * kPartSize; }
  constexpr int bytes() const { return 4 * words + odd_before + odd_after; }

  const char* name;
  int file_type;
  int parts;
  int odd_before;
  int words;
  int odd_after;
  Form form;
  int zero = 0;
  // A word whose bit 4g + b moves to 8b + g in memory, where one shift brings it to its group.
  int spread_word = -1;
};

// Sixteen signed bytes.
struct Table {
  unsigned long long low;
  unsigned long long high;
};

// `count` bits of each byte.
template <class Word>
TENON_BLOCK_INLINE Word bits_of(Word word, int first, int count) {
  return word >> first & ((1U << count) - 1) * 0x01010101U;
}

// `count` bits of a byte of the words from `first` on.
template <class Block>
TENON_BLOCK_INLINE auto field_of(const Block& block, int first, int byte, int shift, int count) {
  return block.word(first + byte / 4) >> (byte % 4 * 8 + shift) & ((1U << count) - 1);
}

// Four words, whose low halves of bytes come before the high.
template <class Block>
TENON_BLOCK_INLINE auto nibbles(const Block& block, int first, int group) {
  return bits_of(block.word(first + group % 4), group / 4 * 4, 4);
}

struct ScaleIsOdd {
  TENON_BLOCK_INLINE auto scale(const auto& block, int /*part*/, int /*run*/) {
    return block.odd_half();
  }
};

struct ScaleAndOffset {
  TENON_BLOCK_INLINE auto scale(const auto& block, int /*part*/, int /*run*/) {
    return block.half(block.word(0));
  }
  TENON_BLOCK_INLINE auto minimum(const auto& block, int /*part*/, int /*run*/) {
    return -block.half(block.word(0) >> 16);
  }
};

// Word 0 has the units, and the next three have eight scales and eight minimums of 6 bits.
struct SixBitScales {
  TENON_BLOCK_INLINE auto in_units(const auto& block, int part, int which) {
    auto first = block.word(1 + which) >> part % 4 * 8;
    auto count =
        part < 4 ? first & 63 : field_of(block, 3, part - 4, 4 * which, 4) | (first >> 2 & 48);
    return block.half(block.word(0) >> 16 * which) * block.real(count);
  }
  TENON_BLOCK_INLINE auto scale(const auto& block, int part, int /*run*/) {
    return in_units(block, part, 0);
  }
  TENON_BLOCK_INLINE auto minimum(const auto& block, int part, int /*run*/) {
    return in_units(block, part, 1);
  }
};

struct Q8_0 : ScaleIsOdd {
  static constexpr Layout kLayout = {"Q8_0", 8, 1, 2, 8, 0, {8, 1, false}};
  TENON_BLOCK_INLINE auto numbers(const auto& block, int /*part*/, int group) {
    return block.word(group);
  }
};

struct Q4_0 : ScaleIsOdd {
  static constexpr Layout kLayout = {"Q4_0", 2, 1, 2, 4, 0, {4, 1, false}, 8};
  TENON_BLOCK_INLINE auto numbers(const auto& block, int /*part*/, int group) {
    return nibbles(block, 0, group);
  }
};

struct Q4_1 : ScaleAndOffset {
  static constexpr Layout kLayout = {"Q4_1", 3, 1, 0, 5, 0, {4, 1, true}};
  TENON_BLOCK_INLINE auto numbers(const auto& block, int /*part*/, int group) {
    return nibbles(block, 1, group);
  }
};

struct Q5_0 : ScaleIsOdd {
  static constexpr Layout kLayout = {"Q5_0", 6, 1, 2, 5, 0, {5, 1, false}, 16, 0};
  TENON_BLOCK_INLINE auto numbers(const auto& block, int /*part*/, int group) {
    return nibbles(block, 1, group) | bits_of(block.word(0), group, 1) << 4;
  }
};

struct Q5_1 : ScaleAndOffset {
  static constexpr Layout kLayout = {"Q5_1", 7, 1, 0, 6, 0, {5, 1, true}, 0, 1};
  TENON_BLOCK_INLINE auto numbers(const auto& block, int /*part*/, int group) {
    return nibbles(block, 2, group) | bits_of(block.word(1), group, 1) << 4;
  }
};

struct Q2_K {
  static constexpr Layout kLayout = {"Q2_K", 10, 8, 0, 21, 0, {4, 2, true}};
  TENON_BLOCK_INLINE auto numbers(const auto& block, int part, int group) {
    return bits_of(block.word(4 + part / 4 * 8 + group), part % 4 * 2, 2);
  }
  TENON_BLOCK_INLINE auto scale(const auto& block, int part, int run) {
    return block.half(block.word(20)) * block.real(field_of(block, 0, 2 * part + run, 0, 4));
  }
  TENON_BLOCK_INLINE auto minimum(const auto& block, int part, int run) {
    return block.half(block.word(20) >> 16) * block.real(field_of(block, 0, 2 * part + run, 4, 4));
  }
};

struct Q3_K {
  static constexpr Layout kLayout = {"Q3_K", 11, 8, 0, 27, 2, {6, 2, false}, 4};
  TENON_BLOCK_INLINE auto numbers(const auto& block, int part, int group) {
    return bits_of(block.word(8 + part / 4 * 8 + group), part % 4 * 2, 2) |
           bits_of(block.word(group), part, 1) << 2;
  }
  TENON_BLOCK_INLINE auto scale(const auto& block, int part, int run) {
    int index = 2 * part + run;
    auto count = field_of(block, 24, index % 8, index / 8 * 4, 4) |
                 field_of(block, 26, index % 4, index / 4 * 2, 2) << 4;
    return block.odd_half() * block.real(count - 32);
  }
};

struct Q4_K : SixBitScales {
  static constexpr Layout kLayout = {"Q4_K", 12, 8, 0, 36, 0, {4, 1, true}};
  TENON_BLOCK_INLINE auto numbers(const auto& block, int part, int group) {
    return bits_of(block.word(4 + part / 2 * 8 + group), part % 2 * 4, 4);
  }
};

struct Q5_K : SixBitScales {
  static constexpr Layout kLayout = {"Q5_K", 13, 8, 0, 44, 0, {5, 1, true}};
  TENON_BLOCK_INLINE auto numbers(const auto& block, int part, int group) {
    return bits_of(block.word(12 + part / 2 * 8 + group), part % 2 * 4, 4) |
           bits_of(block.word(4 + group), part, 1) << 4;
  }
};

struct Q6_K {
  static constexpr Layout kLayout = {"Q6_K", 14, 8, 0, 52, 2, {6, 2, false}, 32};
  TENON_BLOCK_INLINE auto numbers(const auto& block, int part, int group) {
    return bits_of(block.word(part / 4 * 16 + part % 2 * 8 + group), part % 4 / 2 * 4, 4) |
           bits_of(block.word(32 + part / 4 * 8 + group), part % 4 * 2, 2) << 4;
  }
  TENON_BLOCK_INLINE auto scale(const auto& block, int part, int run) {
    return block.odd_half() * block.real((field_of(block, 48, 2 * part + run, 0, 8) ^ 128) - 128);
  }
};

// -127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89 and 113.
inline constexpr Table kUnevenSteps = {0xF6EADDCFBFAD9881, 0x7159453526190D01};

struct IQ4_NL : ScaleIsOdd {
  static constexpr Layout kLayout = {"IQ4_NL", 20, 1, 2, 4, 0, {8, 1, false}};
  TENON_BLOCK_INLINE auto numbers(const auto& block, int /*part*/, int group) {
    return block.look_up({kUnevenSteps.low, kUnevenSteps.high}, nibbles(block, 0, group));
  }
};

struct IQ4_XS {
  static constexpr Layout kLayout = {"IQ4_XS", 23, 8, 0, 34, 0, {8, 1, false}};
  TENON_BLOCK_INLINE auto numbers(const auto& block, int part, int group) {
    return block.look_up({kUnevenSteps.low, kUnevenSteps.high},
                         nibbles(block, 2 + 4 * part, group));
  }
  TENON_BLOCK_INLINE auto scale(const auto& block, int part, int /*run*/) {
    auto count = (block.word(1) >> 4 * part & 15) | (block.word(0) >> (16 + 2 * part) & 3) << 4;
    return block.half(block.word(0)) * block.real(count - 32);
  }
};

// The table has twice each float of 4 bits.
struct MXFP4 {
  static constexpr Layout kLayout = {"MXFP4", 39, 1, 1, 4, 0, {8, 1, false}};
  TENON_BLOCK_INLINE auto numbers(const auto& block, int /*part*/, int group) {
    return block.look_up({0x0C08060403020100, 0xF4F8FAFCFDFEFF00}, nibbles(block, 0, group));
  }
  TENON_BLOCK_INLINE auto scale(const auto& block, int /*part*/, int /*run*/) {
    return block.power(block.odd());
  }
};

// In the order of BlockFormat, from 1.
template <template <class...> class List>
using AllFormats =
    List<Q8_0, Q4_0, Q4_1, Q5_0, Q5_1, Q2_K, Q3_K, Q4_K, Q5_K, Q6_K, IQ4_NL, IQ4_XS, MXFP4>;

}  // namespace tenon::blocks
