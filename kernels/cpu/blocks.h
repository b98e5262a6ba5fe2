// Products with a matrix in tiles of blocks, whose other operand is rounded to 8 bits. A lane has a
// row of the matrix, and adds its parts up in order. So an element's bits depend on nothing but its
// own operands, and the integer sums are the same at every level.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/enums.h"

namespace tenon::cpu {

// An integer sum that starts from these bits is the f32 1.5 * 2^23 plus that sum, and so needs no
// conversion.
inline constexpr int32_t kSumOrigin = 0x4B400000;

// 32 elements of the other operand. The lists have an entry for each run.
struct RoundedPart {
  int32_t groups[8];
  int32_t starts[2];  // kSumOrigin, less the matrix's zero times the sum of the integers.
  float totals[2];    // The sum of the rounded values, negated.
  float scale;
};

// Some rows of the other operand, times the same parts of an unpacked tile.
struct TileProduct {
  const std::byte* panel;
  int64_t parts;
  const RoundedPart* rows;
  int64_t row_count;
  int64_t row_stride;  // In parts.
  float* sums;
  int64_t sums_stride;  // In floats.
  bool accumulates;
  // What is unpacked next, to fetch meanwhile.
  const std::byte* ahead;
  int64_t ahead_bytes;
};

// For one format and one kind of processor. A count of parts is a whole number of blocks.
struct BlockKernels {
  int32_t zero;  // What to round the other operand for.
  int64_t panel_part_bytes;
  // One row, times whole tiles that follow each other.
  void (*multiply_row)(const std::byte* tiles, int64_t tile_count, const RoundedPart* row,
                       int64_t parts, float* sums);
  void (*unpack)(const std::byte* tile, int64_t parts, std::byte* panel);
  void (*multiply)(const TileProduct& product);
};

// Rows of u8 times a tile of i8, which has 4 bytes for each of its 64 columns in turn.
struct ByteProduct {
  static constexpr int64_t kColumns = 64;

  const std::byte* rows;
  int64_t row_count;
  int64_t groups;         // Of 4 bytes in a row.
  const std::byte* tile;  // The next one follows, and is fetched meanwhile.
  int32_t* sums;
  int64_t sums_stride;  // In elements.
};

// For one kind of processor.
struct IntegerKernels {
  const BlockKernels* blocks;  // In the order of the formats.
  void (*multiply_bytes)(const ByteProduct& product);
};

// The instructions that multiply bytes.
enum class ByteProducts : uint8_t { kPortable, kNeonDot, kAvx2, kAvxVnni, kAvx512Vnni };

bool is_supported(ByteProducts kind);
ByteProducts best_byte_products(Simd level);
IntegerKernels integer_kernels(ByteProducts kind);
inline const BlockKernels& block_kernels(BlockFormat format, ByteProducts kind) {
  return integer_kernels(kind).blocks[static_cast<size_t>(format) - 1];
}

using RoundParts = void (*)(const float* x, int64_t parts, int runs, int32_t zero, RoundedPart* to);
RoundParts rounding_kernel(Simd level);

// Of a matrix whose rows have `columns` elements.
void dequantize_row(BlockFormat format, const std::byte* matrix, int64_t columns, int64_t row,
                    float* to);

IntegerKernels portable_integer_kernels();
IntegerKernels neon_integer_kernels();
IntegerKernels avx2_integer_kernels();
IntegerKernels avx_vnni_integer_kernels();
IntegerKernels avx512_vnni_integer_kernels();

}  // namespace tenon::cpu
