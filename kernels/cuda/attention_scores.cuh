// Reading attention's operands, and making scores and weights of their products.
#pragma once

#include "attention.h"
#include "team.cuh"

namespace tenon::cuda::attention {

// What every kernel here is given. A hidden score is -inf.
struct Pointers {
  u64 addresses[kRoles];
};
struct Problem : Pointers, Sizes {};

// What to subtract from scores with this peak: -inf less itself would be NaN.
template <class T>
__device__ inline T shift_for(T peak) {
  return peak == lowest<T>() ? T(0) : peak;
}

// Over each run of kLanes lanes, all of which get the same bits.
template <int kLanes, class T>
__device__ inline T sum_of_lanes(T x) {
  TENON_UNROLL
  for (int apart = kLanes / 2; apart > 0; apart /= 2) x += __shfl_xor_sync(kWholeWarp, x, apart);
  return x;
}

// It misses NaN, which reaches the results through the total anyway.
template <int kLanes, class T>
__device__ inline T peak_of_lanes(T x) {
  TENON_UNROLL
  for (int apart = kLanes / 2; apart > 0; apart /= 2)
    x = fmax(x, __shfl_xor_sync(kWholeWarp, x, apart));
  return x;
}

// One head of an operand.
class Head {
 public:
  __device__ Head(const Problem& problem, Role role, int batch, int head)
      : address_(problem.addresses[role]),
        layout_(problem.layouts[role]),
        first_(batch * layout_.batch_stride + head * layout_.head_stride) {}

  template <class T>
  __device__ T& at(int row, int column = 0) const {
    T* elements = reinterpret_cast<T*>(address_);
    return elements[first_ + row * layout_.row_stride + column * layout_.column_stride];
  }

  // Calls `body` with a function that reads an element as T, however it is stored.
  template <class T, class Body>
  __device__ void with_reader(const Body& body) const {
    if (kIsSame<T, f64> || layout_.stored == Stored::kComputed) {
      return body([&](int row, int column) { return at<T>(row, column); });
    }
    body([&](int row, int column) -> T {
      u16 bits = at<u16>(row, column);
      return layout_.stored == Stored::kF16 ? widen(f16{bits}) : widen(bf16{bits});
    });
  }

 private:
  u64 address_;
  Layout layout_;
  i64 first_;
};

__device__ inline int group_of(const Problem& problem, int head) {
  return head / (problem.heads / problem.groups);
}

// The op has checked the count, but the host hears of a bad one only later.
__device__ inline int valid_keys(const Problem& problem, int batch) {
  if (problem.layouts[kCounts].stored == Stored::kAbsent) return problem.keys;
  i64 count = Head(problem, kCounts, batch, 0).at<i64>(0);
  return static_cast<int>(max(0LL, min(count, static_cast<i64>(problem.keys))));
}

// The scores of one head.
template <class T>
class Scores {
 public:
  __device__ Scores(const Problem& problem, int batch, int head)
      : problem_(problem),
        mask_(problem, kMask, batch, head),
        scale_(static_cast<T>(Head(problem, kScale, 0, 0).at<f64>(0))),
        valid_(valid_keys(problem, batch)) {}

  __device__ T scale() const { return scale_; }

  // How many keys a query sees, which may be negative. Past the last query it is all that are
  // valid.
  __device__ int seen_by(int query) const {
    return problem_.is_causal ? valid_ - max(problem_.queries - 1 - query, 0) : valid_;
  }

  // Either index may lie past the end.
  __device__ T of(T product, int query, int key) const {
    if (query >= problem_.queries || key >= seen_by(query)) return lowest<T>();
    T score = product * scale_;
    if (problem_.layouts[kMask].stored == Stored::kAbsent) return score;
    if (problem_.layouts[kMask].stored == Stored::kBool) {
      return mask_.at<u8>(query, key) != 0 ? score : lowest<T>();
    }
    T bias = mask_.at<T>(query, key);
    return bias == lowest<T>() ? bias : score + bias;
  }

 private:
  const Problem& problem_;
  Head mask_;
  T scale_;
  int valid_;
};

// A query's softmax so far. A total of 0 says that it has seen no key.
template <class T>
struct Softmax {
  // Returns the factor by which the total has shrunk, as all that was weighed before must.
  __device__ T raise_peak(T score) {
    T before = peak;
    peak = fmax(peak, score);
    T factor = weigh(before);
    total *= factor;
    return factor;
  }
  __device__ T weigh(T score) const { return ::exp(score - shift_for(peak)); }
  __device__ T mean(T sum) const { return total == 0 ? T(0) : sum / total; }

  __device__ void store(const Problem& problem, int batch, int head, int query) const {
    Head(problem, kPeaks, batch, head).at<T>(query) = shift_for(peak);
    Head(problem, kTotals, batch, head).at<T>(query) = total == 0 ? T(1) : total;
  }

  T peak = lowest<T>();
  T total = 0;
};

}  // namespace tenon::cuda::attention
