// Reading a matrix in tiles of blocks. The threads of a warp have a tile's rows, so that they load
// each word of a block together.
#pragma once

#include "grid.cuh"
#include "row_block.h"

namespace tenon::cuda {

// A thread writes one part of one row.
template <class Format>
struct DequantizeRows {
  __device__ void run() const {
    constexpr int kParts = Format::kLayout.parts;
    i64 index = thread_index() % count;
    i64 part = thread_index() / count;
    if (part >= parts) return;
    i64 row = rows[index] < 0 ? 0 : least(rows[index], last_row);
    float* to = result + (index * parts + part) * blocks::kPartSize;
    blocks::RowBlock<Format>(tiles, parts / kParts, row, part / kParts)
        .for_each_value(part % kParts, [&](int i, float value) { to[i] = value; });
  }

  float* result;
  const u8* tiles;
  const i64* rows;
  i64 count;
  i64 parts;  // Of a row.
  i64 last_row;
};

// A thread rounds one part. The peak is taken among the bits, where NaN is above infinity.
struct RoundParts {
  __device__ void run() const {
    i64 first = thread_index() * blocks::kPartSize;
    if (first >= elements) return;
    u32 peak_bits = bit_cast<u32>(float{blocks::kLeastPeak});
    for (int i = 0; i < blocks::kPartSize; ++i) {
      u32 size = bit_cast<u32>(x[first + i]) & 0x7FFFFFFF;
      peak_bits = size > peak_bits ? size : peak_bits;
    }
    float factor = 127 / bit_cast<float>(peak_bits);
    float scale = bit_cast<float>(peak_bits) / 127;
    for (int i = 0; i < blocks::kPartSize; ++i)
      result[first + i] = rintf(x[first + i] * factor) * scale;
  }

  float* result;
  const float* x;
  i64 elements;
};

// A block of threads has one tile, against kRows rows of x. Its warps take the parts in turn.
template <class Format, int kRows>
struct BlockProduct {
  static constexpr int kWarps = 8;

  __device__ void run() const {
    constexpr int kParts = Format::kLayout.parts;
    __shared__ float partial[kWarps][kRows][blocks::kTileRows];
    int lane = threadIdx.x % blocks::kTileRows;
    int warp = threadIdx.x / blocks::kTileRows;
    i64 column = block_index() * blocks::kTileRows + lane;
    float sums[kRows] = {};
    for (i64 part = warp; part < parts && column < columns; part += kWarps) {
      blocks::RowBlock<Format>(tiles, parts / kParts, column, part / kParts)
          .for_each_value(part % kParts, [&](int i, float value) {
            TENON_UNROLL
            for (int row = 0; row < kRows; ++row) {
              sums[row] = fmaf(value, x[(row * parts + part) * blocks::kPartSize + i], sums[row]);
            }
          });
    }
    TENON_UNROLL
    for (int row = 0; row < kRows; ++row) partial[warp][row][lane] = sums[row];
    __syncthreads();
    if (warp >= kRows || column >= columns) return;
    float total = 0;
    for (int other = 0; other < kWarps; ++other) total += partial[other][warp][lane];
    result[warp * columns + column] = total;
  }

  float* result;
  const u8* tiles;
  const float* x;
  i64 parts;  // Of a row.
  i64 columns;
};

}  // namespace tenon::cuda
