// Softmax and the norms, over contiguous rows of f32 or f64. A team of threads holds a row in
// registers, so it is read once. A row that is too long for that is read again for each pass.
#pragma once

#include "normalize.h"
#include "operations.cuh"
#include "team.cuh"

namespace tenon::cuda {

// A thread's share of a row. kWidth divides the length, and fixes the order of its sums.
template <class T, int kWidth, bool kAligned>
class HeldRow {
 public:
  using Vector = Lanes<T, kWidth>;

  __device__ HeldRow(const T* x, const Rows& rows)
      : team_(1 << rows.team_bits),
        row_(thread_index() >> rows.team_bits),
        length_(row_ < rows.count ? rows.length : 0),
        x_(x + row_ * length_) {}

  __device__ static Vector fetch(const T* from) {
    return kAligned ? load<kWidth>(from) : load_each<kWidth>(from);
  }

  __device__ i64 index() const { return row_; }
  __device__ bool is_held() const { return length_ <= kVectors * kWidth * team_; }
  __device__ bool leads() const { return (threadIdx.x & (team_ - 1)) == 0; }

  // Whether any thread that must reduce in step with this one says so.
  __device__ bool any_in_step(bool says) const {
    return team_ <= kWarpThreads ? __any_sync(kWholeWarp, says) : __syncthreads_or(says);
  }

  // Combines term(element) over the row, for the whole team. If the row is held, `term` may change
  // what later passes see.
  template <class Combiner, class Term>
  __device__ T reduce(const Term& term) {
    Vector totals = splat<kWidth>(Combiner::template identity<T>());
    pass([&](Vector& values, int /*column*/) {
      TENON_UNROLL
      for (int lane = 0; lane < kWidth; ++lane) {
        totals[lane] = Combiner::combine(totals[lane], term(values[lane]));
      }
    });
    TENON_UNROLL
    for (int lane = 1; lane < kWidth; ++lane)
      totals[0] = Combiner::combine(totals[0], totals[lane]);
    return across_team<Combiner>(totals[0], team_);
  }

  // Stores change(vector, column) for the whole row.
  template <class Change>
  __device__ void write(T* result, const Change& change) {
    T* to = result + row_ * length_;
    pass([&](Vector& values, int column) { store(to + column, change(values, column)); });
  }

 private:
  static constexpr int kVectors = Rows::held_vectors(kWidth);

  // All of a chunk's loads are issued before anything waits for one.
  template <class Visit>
  __device__ void pass(const Visit& visit) {
    int step = kWidth * team_;
    for (int first = kWidth * (threadIdx.x & (team_ - 1)); first < length_;
         first += kVectors * step) {
      if (!is_loaded_) {
        TENON_UNROLL
        for (int i = 0; i < kVectors; ++i) {
          if (first + i * step < length_) held_[i] = fetch(x_ + first + i * step);
        }
      }
      TENON_UNROLL
      for (int i = 0; i < kVectors; ++i) {
        if (first + i * step < length_) visit(held_[i], first + i * step);
      }
    }
    is_loaded_ = is_held();
  }

  int team_;
  i64 row_;
  int length_;  // 0 past the last row.
  const T* x_;
  bool is_loaded_ = false;
  Vector held_[kVectors];
};

template <class T, int kWidth, class Change>
__device__ Lanes<T, kWidth> each_lane(Lanes<T, kWidth> values, const Change& change) {
  TENON_UNROLL
  for (int lane = 0; lane < kWidth; ++lane) values[lane] = change(values[lane], lane);
  return values;
}

// A maximum that misses NaN, which reaches every result through a sum anyway.
struct Peak : combiner::max {
  template <class T>
  __device__ static T combine(T a, T b) {
    return fmax(a, b);
  }
};

template <class T, int kWidth, bool kAligned, bool kLogarithm>
struct Softmax {
  __device__ void run() const {
    HeldRow<T, kWidth, kAligned> row(x, rows);
    T peak = row.template reduce<Peak>([](T value) { return value; });
    T sum = row.template reduce<combiner::sum>([&](T& value) {
      T weight = exp(value - peak);
      if (!kLogarithm) value = weight;
      return weight;
    });
    T scale = kLogarithm ? log(sum) : 1 / sum;
    row.write(result, [&](auto values, int /*column*/) {
      // Two subtractions, since the sum of the two would lose the second to a large first.
      if (kLogarithm) return each_lane(values, [&](T value, int) { return value - peak - scale; });
      if (!row.is_held())
        values = each_lane(values, [&](T value, int) { return exp(value - peak); });
      return each_lane(values, [&](T weight, int) { return weight * scale; });
    });
  }

  T* result;
  const T* x;
  Rows rows;
};

// The variance has a pass of its own: from the sum of squares, a large mean would cancel it.
template <class T, int kWidth, bool kAligned>
struct Norm {
  using Row = HeldRow<T, kWidth, kAligned>;

  static constexpr bool kIsF32 = sizeof(T) == 4;
  static constexpr int kMostExponent = kIsF32 ? 126 : 1022;
  // Beside a variance above this, the squares that vanish do not matter.
  static constexpr T kLeastVariance = kIsF32 ? 0x1p-103 : 0x1p-970;

  // A row's result is deviation(x) * factor.
  struct Moments {
    __device__ T deviation(T value) const { return value * shrink - estimate - miss; }

    T shrink = 1;
    T estimate = 0;  // Of the mean.
    T miss = 0;
    T factor;
    T scale;
  };

  template <class Term>
  __device__ T mean_of(Row& row, const Term& term) const {
    return row.template reduce<combiner::sum>(term) / static_cast<T>(rows.length);
  }

  // Scales the row by a power of 2, and corrects its mean by that of what is left.
  __device__ Moments careful_moments(Row& row, T least) const {
    T peak = fmax(row.template reduce<Peak>([](T value) { return fabs(value); }), sqrt(least));
    Moments moments;
    moments.shrink = ldexp(T{1}, -max(-kMostExponent, min(ilogb(peak), kMostExponent)));
    auto deviation = [&](T value) { return moments.deviation(value); };
    if (means != nullptr) {
      moments.estimate = mean_of(row, deviation);
      moments.miss = mean_of(row, deviation);
    }
    T variance = mean_of(row, [&](T value) { return deviation(value) * deviation(value); });
    T total = variance + least * moments.shrink * moments.shrink;
    // In the unit of a huge row of equal values, even epsilon vanishes.
    bool is_flat = total < kLeastVariance;
    moments.factor = 1 / sqrt(is_flat ? least : total);
    moments.scale = is_flat ? moments.factor : moments.factor * moments.shrink;
    return moments;
  }

  // Plain sums serve unless a square overflows, too many vanish, or the rounding of the mean is
  // large beside the deviations.
  __device__ Moments moments_of(Row& row) const {
    auto least = static_cast<T>(*epsilon);
    T mean = means != nullptr ? mean_of(row, [](T value) { return value; }) : 0;
    T variance = mean_of(row, [&](T value) { return (value - mean) * (value - mean); });
    T total = variance + least;
    T scale = 1 / sqrt(total);
    Moments plain = {1, mean, 0, scale, scale};
    bool is_ordinary = total >= kLeastVariance && scale > 0 && mean * mean / 256 <= variance;
    if (!row.any_in_step(!is_ordinary)) return plain;
    Moments careful = careful_moments(row, least);
    return is_ordinary ? plain : careful;
  }

  __device__ void run() const {
    Row row(x, rows);
    Moments moments = moments_of(row);
    row.write(result, [&](auto values, int column) {
      values = each_lane(values,
                         [&](T value, int) { return moments.deviation(value) * moments.factor; });
      if (weight != nullptr) {
        auto factors = row.fetch(weight + column);
        values = each_lane(values, [&](T value, int lane) { return value * factors[lane]; });
      }
      if (bias == nullptr) return values;
      auto terms = row.fetch(bias + column);
      return each_lane(values, [&](T value, int lane) { return value + terms[lane]; });
    });
    if (!row.leads() || row.index() >= rows.count) return;
    scales[row.index()] = moments.scale;
    if (means != nullptr) means[row.index()] = (moments.estimate + moments.miss) / moments.shrink;
  }

  T* result;
  T* scales;
  T* means;  // Null if they are taken to be 0.
  const T* x;
  const f64* epsilon;
  const T* weight;  // Or null, as is the bias.
  const T* bias;
  Rows rows;
};

}  // namespace tenon::cuda
