// What a generated loop is made of: finding an element in strided memory, and the ways of visiting
// every element. A loop's `apply<kWidth>(i)` computes the elements from i, a multiple of kWidth.
#pragma once

#include "grid.cuh"
#include "operations.cuh"

namespace tenon::cuda {

template <class Index, int kRank>
struct Coordinates {
  __device__ Coordinates(Index position, const Divisor (&sizes)[kRank]) {
    TENON_UNROLL
    for (int axis = kRank - 1; axis > 0; --axis) along[axis] = peel(position, sizes[axis]);
    along[0] = position;
  }

  // For a step that stays in the row.
  __device__ Coordinates operator+(int step) const {
    Coordinates further = *this;
    further.along[kRank - 1] += step;
    return further;
  }

  __device__ Index offset(const i64 (&strides)[kRank]) const {
    Index sum = 0;
    TENON_UNROLL
    for (int axis = 0; axis < kRank; ++axis) sum += along[axis] * static_cast<Index>(strides[axis]);
    return sum;
  }

  Index along[kRank];
};

// The time to compile a function grows as the square of its length, so a loop with very many
// layouts calls this for most of them.
template <class Index, int kRank>
__device__ __noinline__ Index offset_out_of_line(const Coordinates<Index, kRank>& at,
                                                 const i64 (&strides)[kRank]) {
  return at.offset(strides);
}

// A thread for each whole vector, and then one for each element that is left.
template <class Index, int kWidth, class Loop>
__device__ void visit_in_order(const Loop& loop, Index count) {
  Index thread = thread_index<Index>();
  Index vectors = count / kWidth;
  if (thread < vectors) {
    loop.template apply<kWidth>(thread * kWidth);
  } else if constexpr (kWidth > 1) {
    Index i = vectors * kWidth + (thread - vectors);
    if (i < count) loop.template apply<1>(i);
  }
}

// For a loop that transposes. A block uses the whole of each cache line that it touches, whether
// that runs along the rows or the columns. The columns are counted in vectors.
template <class Index, int kWidth, class Loop>
__device__ void visit_in_tiles(const Loop& loop, const Tiles& tiles) {
  auto rows = static_cast<Index>(tiles.rows);
  auto columns = static_cast<Index>(tiles.columns);
  Index tile = block_index<Index>();
  if (tile >= tiles.count) return;
  Index column = peel(tile, tiles.across) * Tiles::kColumns + threadIdx.x % Tiles::kColumns;
  Index row = peel(tile, tiles.down) * Tiles::kRows + threadIdx.x / Tiles::kColumns;
  Index layer = peel(tile, tiles.layers);
  if (row >= rows || column >= columns) return;
  Index line = (tile * rows + row) * static_cast<Index>(tiles.layers.size) + layer;
  loop.template apply<kWidth>((line * columns + column) * kWidth);
}

}  // namespace tenon::cuda
