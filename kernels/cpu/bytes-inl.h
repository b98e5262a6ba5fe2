// The product of bytes in blocks.h. Include it after blocks-inl.h, with a `Cpu` that also has
// these:
//
//   kByteRows, kByteVectors                     the shape of a tile of sums in registers
//   add_bytes(sums, unsigned_bytes, signed_bytes)   each lane's four products, added exactly
//   kLowersUnsigned                             whether that takes 128 from the unsigned bytes
#pragma once

namespace tenon::cpu {

template <class Cpu>
struct ByteLoops {
  using Words = typename Cpu::Words;
  using Loops = BlockLoops<Cpu>;

  static constexpr int kVectors = Cpu::kByteVectors;
  static constexpr int64_t kGroupBytes = 4 * ByteProduct::kColumns;

  // Where the bytes are lowered, a last row of zeros gives what that takes from the others.
  template <int kRows>
  [[gnu::noinline]] static void multiply_rows(const ByteProduct& product, int64_t first,
                                              int64_t column, uintptr_t ahead, int64_t pace) {
    Words sums[kRows + 1][kVectors] = {};
    const int64_t width = 4 * product.groups;
    const std::byte* x = product.rows + first * width;
    const std::byte* tile = product.tile + 4 * column;
    for (const std::byte* end = x + width; x != end; x += 4, tile += kGroupBytes, ahead += pace) {
      prefetch<kToLevel2>(ahead);
      Words numbers[kVectors];
      TENON_UNROLL for (int v = 0; v < kVectors; ++v) numbers[v] =
          Loops::template load<Words>(tile + v * sizeof(Words));
      TENON_UNROLL for (int row = 0; row < kRows + (Cpu::kLowersUnsigned ? 1 : 0); ++row) {
        Words group =
            row < kRows ? Loops::splat(Loops::template load<int32_t>(x + row * width)) : Words();
        TENON_UNROLL for (int v = 0; v < kVectors; ++v) sums[row][v] =
            Cpu::add_bytes(sums[row][v], group, numbers[v]);
      }
    }
    int32_t* to = product.sums + first * product.sums_stride + column;
    const int64_t stride = product.sums_stride;
    TENON_UNROLL for (int row = 0; row < kRows; ++row, to += stride) {
      TENON_UNROLL for (int v = 0; v < kVectors; ++v)
          Loops::store(sums[row][v] - sums[kRows][v], to + v * Loops::kLanes);
    }
  }

  template <int kMostRows = Cpu::kByteRows>
  static auto rows_multiplier(int64_t rows) {
    if constexpr (kMostRows > 1) {
      if (rows < kMostRows) return rows_multiplier<kMostRows - 1>(rows);
    }
    return &multiply_rows<kMostRows>;
  }

  // The rows are shared evenly among the passes, and so is fetching the next tile.
  static void multiply(const ByteProduct& product) {
    constexpr int64_t kColumns = kVectors * Loops::kLanes;
    int64_t passes = (product.row_count + Cpu::kByteRows - 1) / Cpu::kByteRows;
    int64_t calls = passes * (ByteProduct::kColumns / kColumns);
    int64_t pace =
        calls * kCacheLine < kGroupBytes ? kCacheLine : (kGroupBytes + calls - 1) / calls;
    uintptr_t ahead = as_number(product.tile) + product.groups * kGroupBytes;
    for (int64_t first = 0; passes > 0; --passes) {
      int64_t left = product.row_count - first;
      int64_t rows = (left + passes - 1) / passes;
      for (int64_t column = 0; column < ByteProduct::kColumns;
           column += kColumns, ahead += pace * product.groups) {
        rows_multiplier(rows)(product, first, column, ahead, pace);
      }
      first += rows;
    }
  }
};

}  // namespace tenon::cpu
