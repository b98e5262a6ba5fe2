// Attention for one query, which leaves nothing to do but read the valid part of the cache. That is
// split among warps, whose lanes lie along a row. A second kernel merges their parts in order.
#pragma once

#include "attention_scores.cuh"

namespace tenon::cuda::attention {

__device__ inline i64 warp_number() { return thread_index() / kWarpThreads; }

// A lane's share of a row.
template <class T, int kWidth>
struct Share {
  static constexpr int kCount = kWidth / kWarpThreads;

  static __device__ int column(int c) { return c * kWarpThreads + threadIdx.x % kWarpThreads; }

  // Rows from `first` on. What lies from `end` on is not read, and becomes 0.
  template <int kRows>
  static __device__ void load(Share (&rows)[kRows], const Head& from, int first, int end,
                              int columns) {
    from.with_reader<T>([&](const auto& read) {
      TENON_UNROLL
      for (int i = 0; i < kRows * kCount; ++i) {
        int row = first + i / kCount;
        int c = column(i % kCount);
        rows[i / kCount].at[i % kCount] = row < end && c < columns ? read(row, c) : T(0);
      }
    });
  }

  __device__ T times(const Share& other) const {
    T product = 0;
    TENON_UNROLL
    for (int c = 0; c < kCount; ++c) product = fma(at[c], other.at[c], product);
    return sum_of_lanes<kWarpThreads>(product);
  }
  __device__ void add(T weight, const Share& row) {
    TENON_UNROLL
    for (int c = 0; c < kCount; ++c) at[c] = fma(weight, row.at[c], at[c]);
  }
  __device__ void store(const Head& to, int row, int columns) const {
    TENON_UNROLL
    for (int c = 0; c < kCount; ++c) {
      if (column(c) < columns) to.at<T>(row, column(c)) = at[c];
    }
  }

  T at[kCount] = {};
};

// Neighbouring warps take neighbouring heads, so those of one group find their keys in the cache.
template <class T, int kWidth>
__device__ void attend_to_split(const Problem& problem) {
  using Row = Share<T, kWidth>;
  const int head = warp_number() % problem.heads;
  const int split = warp_number() / problem.heads % problem.splits;
  const int batch = warp_number() / problem.heads / problem.splits;
  if (batch >= problem.batches) return;
  const int group = group_of(problem, head);
  const Scores<T> scores(problem, batch, head);
  const int each = (scores.seen_by(0) + problem.splits - 1) / problem.splits;
  const int end = min((split + 1) * each, scores.seen_by(0));
  Row query[1];
  Row::load(query, {problem, kQuery, batch, head}, 0, 1, problem.key_width);
  Softmax<T> softmax;
  Row sums;
  for (int first = split * each; first < end; first += kKeysInFlight) {
    Row keys[kKeysInFlight];
    Row values[kKeysInFlight];
    Row::load(keys, {problem, kKey, batch, group}, first, end, problem.key_width);
    Row::load(values, {problem, kValue, batch, group}, first, end, problem.value_width);
    T row[kKeysInFlight];
    T peak = lowest<T>();
    TENON_UNROLL
    for (int k = 0; k < kKeysInFlight; ++k) {
      T product = query[0].times(keys[k]);
      row[k] = first + k < end ? scores.of(product, 0, first + k) : lowest<T>();
      peak = fmax(peak, row[k]);
    }
    T factor = softmax.raise_peak(peak);
    TENON_UNROLL
    for (T& sum : sums.at) sum *= factor;
    TENON_UNROLL
    for (int k = 0; k < kKeysInFlight; ++k) {
      T weight = softmax.weigh(row[k]);
      softmax.total += weight;
      sums.add(weight, values[k]);
    }
  }
  const Head parts(problem, kParts, batch, head);
  sums.store(parts, split, problem.value_width);
  if (Row::column(0) != 0) return;
  parts.at<T>(split, problem.value_width) = softmax.peak;
  parts.at<T>(split, problem.value_width + 1) = softmax.total;
}

// A warp for each head.
template <class T, int kWidth>
__device__ void merge_splits(const Problem& problem) {
  using Row = Share<T, kWidth>;
  const int head = warp_number() % problem.heads;
  const int batch = warp_number() / problem.heads;
  if (batch >= problem.batches) return;
  const Head parts(problem, kParts, batch, head);
  Softmax<T> softmax;
  for (int split = Row::column(0); split < problem.splits; split += kWarpThreads) {
    softmax.peak = fmax(softmax.peak, parts.at<T>(split, problem.value_width));
  }
  softmax.peak = peak_of_lanes<kWarpThreads>(softmax.peak);
  Row sums;
#pragma unroll 4
  for (int split = 0; split < problem.splits; ++split) {
    Row part[1];
    Row::load(part, parts, split, problem.splits, problem.value_width);
    T weight = softmax.weigh(parts.at<T>(split, problem.value_width));
    softmax.total = fma(weight, parts.at<T>(split, problem.value_width + 1), softmax.total);
    sums.add(weight, part[0]);
  }
  TENON_UNROLL
  for (T& sum : sums.at) sum = softmax.mean(sum);
  sums.store({problem, kResult, batch, head}, 0, problem.value_width);
  if (Row::column(0) == 0) softmax.store(problem, batch, head, 0);
}

}  // namespace tenon::cuda::attention

namespace tenon::cuda {

template <class T, int kWidth>
struct AttendToSplit : attention::Problem {
  __device__ void run() const { attention::attend_to_split<T, kWidth>(*this); }
};

template <class T, int kWidth>
struct MergeSplits : attention::Problem {
  __device__ void run() const { attention::merge_splits<T, kWidth>(*this); }
};

}  // namespace tenon::cuda
