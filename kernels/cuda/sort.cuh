// A stable sort of lines of any length. Blocks sort runs in shared memory, and later launches merge
// pairs of runs. An entry holds its index after its key, so no two are equal.
#pragma once

#include "grid.cuh"
#include "sort.h"

namespace tenon::cuda {

// For a key and an index that have 32 bits each.
struct NarrowEntry {
  __device__ static NarrowEntry of(u64 key, u64 index) { return {key << 32 | index}; }
  __device__ i64 index() const { return static_cast<u32>(bits); }
  __device__ bool operator<(NarrowEntry other) const { return bits < other.bits; }

  u64 bits;
};

struct alignas(16) WideEntry {
  __device__ static WideEntry of(u64 key, u64 index) { return {key, index}; }
  __device__ i64 index() const { return place; }
  __device__ bool operator<(WideEntry other) const {
    return key < other.key || (key == other.key && place < other.place);
  }

  u64 key;
  u64 place;
};

// What both kernels have: where entries come from, and where they go.
template <class Bits, class Entry>
struct Sorter {
  // It comes after every other.
  __device__ static Entry padding() { return Entry::of(~0ULL, ~0ULL); }

  // Both zeros have one key, and every NaN the highest.
  __device__ Bits key_of(Bits bits) const {
    constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
    if (lines.infinity != 0) {
      Bits size = bits & (kSign - 1);
      bits = size > lines.infinity ? ~Bits{0} : bits >= kSign ? kSign - size : kSign + size;
    }
    return bits ^ lines.flipped;
  }

  __device__ i64 place(i64 line, i64 length, i64 index) const {
    i64 column = peel(line, lines.inner);
    return (line * length + index) * lines.inner.size + column;
  }

  __device__ Entry read(i64 line, i64 index) const {
    return Entry::of(key_of(x[place(line, lines.length, index)]), index);
  }

  // Once a line is one run, that is the result.
  __device__ void write(i64 line, i64 run, i64 rank, Entry entry) const {
    if (runs.per_line.size > 1) {
      entries[line * lines.pitch + run * runs.held + rank] = entry;
    } else {
      values[place(line, lines.kept, rank)] = x[place(line, lines.length, entry.index())];
      indices[place(line, lines.kept, rank)] = entry.index();
    }
  }

  __device__ i64 size_of(i64 run, const SortedRuns& among) const {
    i64 left = lines.length - run * among.span;
    return left < 0 ? 0 : least(left, among.held);
  }

  const Bits* x;
  Bits* values;
  i64* indices;
  Entry* entries;
  const Entry* earlier_entries;  // For a merge.
  SortLines lines;
  SortedRuns runs;
};

// A bitonic network, with two entries for each thread. A block takes several runs if they are
// short.
template <class Bits, class Entry>
struct SortRuns : Sorter<Bits, Entry> {
  __device__ void run() const {
    __shared__ Entry tile[SortedRuns::kLongestFirst];
    auto span = static_cast<int>(this->runs.span);
    for_each_position([&](int position, i64 line, i64 run, int rank) {
      i64 index = run * span + rank;
      bool exists = line < this->lines.count && index < this->lines.length;
      tile[position] = exists ? this->read(line, index) : this->padding();
    });
    for (int size = 2; size <= span; size *= 2) {
      for (int distance = size / 2; distance > 0; distance /= 2) {
        // Until the distance grows to this, a warp keeps to its own 64 positions.
        distance >= kWarpThreads ? __syncthreads() : __syncwarp();
        int low = 2 * threadIdx.x - (threadIdx.x & (distance - 1));
        int high = distance == size / 2 ? low ^ (size - 1) : low + distance;
        if (Entry first = tile[low], second = tile[high]; second < first) {
          tile[low] = second;
          tile[high] = first;
        }
      }
    }
    __syncwarp();
    for_each_position([&](int position, i64 line, i64 run, int rank) {
      if (line < this->lines.count && rank < this->size_of(run, this->runs)) {
        this->write(line, run, rank, tile[position]);
      }
    });
  }

  template <class Visit>
  __device__ void for_each_position(const Visit& visit) const {
    int span_bits = __popc(this->runs.span - 1);
#pragma unroll 1
    for (int half = 0; half < 2; ++half) {
      int position =
          (threadIdx.x / kWarpThreads * 2 + half) * kWarpThreads + threadIdx.x % kWarpThreads;
      i64 line = (block_index() * 2 * blockDim.x + position) >> span_bits;
      i64 run = peel(line, this->runs.per_line);
      visit(position, line, run, position & (this->runs.span - 1));
    }
  }
};

// Each thread searches for where its share of the result starts in the two runs, and merges on.
template <class Bits, class Entry>
struct MergeRuns : Sorter<Bits, Entry> {
  __device__ void run() const {
    i64 line = thread_index();
    i64 rank = peel(line, shares) * SortedRuns::kMergedAtOnce;
    i64 run = peel(line, this->runs.per_line);
    i64 end = least(rank + SortedRuns::kMergedAtOnce, this->size_of(run, this->runs));
    if (line >= this->lines.count || rank >= end) return;

    const Entry* left = this->earlier_entries + line * this->lines.pitch + 2 * run * earlier.held;
    const Entry* right = left + earlier.held;
    i64 left_size = this->size_of(2 * run, earlier);
    i64 right_size = this->size_of(2 * run + 1, earlier);
    i64 taken = rank - least(rank, right_size);  // From the left.
    for (i64 most = least(rank, left_size); taken < most;) {
      i64 middle = (taken + most) / 2;
      if (left[middle] < right[rank - 1 - middle]) {
        taken = middle + 1;
      } else {
        most = middle;
      }
    }
#pragma unroll 1
    for (; rank < end; ++rank) {
      Entry from_left = taken < left_size ? left[taken] : this->padding();
      Entry from_right = rank - taken < right_size ? right[rank - taken] : this->padding();
      bool takes_left = from_left < from_right;
      this->write(line, run, rank, takes_left ? from_left : from_right);
      taken += takes_left;
    }
  }

  SortedRuns earlier;
  Divisor shares;  // Of a run.
};

}  // namespace tenon::cuda
