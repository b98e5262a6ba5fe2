// Threads that work on one line together: see Teams in geometry.h.
#pragma once

#include "grid.cuh"

namespace tenon::cuda {

constexpr u32 kWholeWarp = ~0U;

// The value that another lane of the warp holds. Every lane must call this.
template <class T>
__device__ T shuffle(const T& value, int lane) {
  struct Words {
    u32 words[sizeof(T) / 4];
  };
  auto bits = bit_cast<Words>(value);
  TENON_UNROLL
  for (u32& word : bits.words) word = __shfl_sync(kWholeWarp, word, lane);
  return bit_cast<T>(bits);
}

template <class Combiner, class T>
__device__ T across_lanes(T value, int columns, int lanes) {
#pragma unroll 1
  for (int distance = columns; distance < lanes; distance *= 2) {
    value = Combiner::combine(value, shuffle(value, threadIdx.x % kWarpThreads ^ distance));
  }
  return value;
}

// Combines the values of every `columns`th thread in each run of `threads`, and gives them all the
// result. Both are powers of 2, and the whole block must call this with the same two.
template <class Combiner, class T>
__device__ T across_team(T value, int threads, int columns = 1) {
  value = across_lanes<Combiner>(value, columns, least(threads, kWarpThreads));
  if (threads <= kWarpThreads) return value;

  // An entry for each warp and column. A block of more threads than this has one column.
  __shared__ T partials[kBlockThreads];
  int lane = threadIdx.x % kWarpThreads;
  if (lane < columns) partials[threadIdx.x / kWarpThreads * columns + lane] = value;
  __syncthreads();
  const T* own = partials + (threadIdx.x & -threads) / kWarpThreads * columns;
  value = Combiner::template identity<T>();
#pragma unroll 1
  for (int entry = lane; entry < threads / kWarpThreads * columns; entry += kWarpThreads) {
    value = Combiner::combine(value, own[entry]);
  }
  __syncthreads();
  return across_lanes<Combiner>(value, columns, kWarpThreads);
}

// One thread's part in its team. One that has no line has no steps, and still meets the barriers.
template <class Index>
struct Member {
  __device__ explicit Member(const Teams& teams)
      : columns(1 << teams.column_bits),
        depth(1 << teams.depth_bits),
        rank(threadIdx.x >> teams.column_bits & (depth - 1)),
        inner(teams.inner) {
    int team_bits = teams.column_bits + teams.depth_bits;
    Index block = block_index<Index>();
    Index column = peel(block, teams.tiles) * columns + (threadIdx.x & (columns - 1));
    Index piece = peel(block, teams.pieces);
    Index outer = block * (blockDim.x >> team_bits) + (threadIdx.x >> team_bits);
    has_line = outer < teams.outer && column < inner;
    if (!has_line) outer = 0;
    begin = piece * static_cast<Index>(teams.piece_length);
    end = least<Index>(begin + teams.piece_length, teams.length);
    line_start = outer * static_cast<Index>(teams.length) * inner + column;
    result = (outer * static_cast<Index>(teams.pieces.size) + piece) * inner + column;
  }

  __device__ Index position(Index step) const { return line_start + step * inner; }
  __device__ bool leads() const { return has_line && rank == 0; }

  // Calls visit(step) for this thread's steps along the line.
  template <int kUnroll, class Visit>
  __device__ void for_each_step(const Visit& visit) const {
    if (!has_line) return;
#pragma unroll kUnroll
    for (Index step = begin + rank; step < end; step += depth) visit(step);
  }

  template <class Combiner, class T>
  __device__ T combined(T value) const {
    return across_team<Combiner>(value, depth * columns, columns);
  }

  // Stores the result of a reduction whose lanes lie along the line.
  template <class Combiner, class T, int kWidth>
  __device__ void finish_row(T* results, const Lanes<T, kWidth>& totals) const {
    T total = totals[0];
    TENON_UNROLL
    for (int lane = 1; lane < kWidth; ++lane) total = Combiner::combine(total, totals[lane]);
    total = combined<Combiner>(total);
    if (leads()) results[result] = total;
  }

  // And of one whose lanes are lines side by side.
  template <class Combiner, class T, int kWidth>
  __device__ void finish_columns(T* results, Lanes<T, kWidth> totals) const {
    TENON_UNROLL
    for (int lane = 0; lane < kWidth; ++lane) totals[lane] = combined<Combiner>(totals[lane]);
    if (leads()) store(results + result * kWidth, totals);
  }

  int columns;
  int depth;
  int rank;  // Among the `depth` threads that share its line.
  bool has_line;
  Index inner;
  Index begin;  // The team's piece of the line.
  Index end;
  Index line_start;
  Index result;  // In [outer, pieces, inner].
};

}  // namespace tenon::cuda
