#include "kernels/cpu/normalize.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/normalize.cpp"
#include "kernels/cpu/per_level.h"

#include "kernels/cpu/exponential-inl.h"
#include "kernels/cpu/fold-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// A maximum that may miss NaN, which reaches every result through the sum anyway.
struct Peak : Maximum {
  template <class V>
  static HWY_INLINE V combine(V a, V b) {
    return larger(a, b);
  }
};

// Sums in blocks, so that the error of a long row stays near that of a short one.
template <class T, class Terms>
HWY_INLINE T blocked_sum(const Terms& terms, int64_t length) {
  constexpr int64_t kBlock = 128 * kLanes<T>;
  double sum = 0;
  for (int64_t first = 0; first < length; first += kBlock) {
    sum += fold<Sum, T>(terms, first, std::min(first + kBlock, length));
  }
  return static_cast<T>(sum);
}

template <class T, class Terms>
HWY_INLINE void store_row(T* to, const Terms& terms, int64_t length) {
  int64_t i = 0;
#pragma GCC unroll 2
  for (; i + kLanes<T> <= length; i += kLanes<T>) Whole<T>{i}.store(terms(Whole<T>{i}), to);
  if (Partial<T> rest{i, length - i}; !kOneLane && i < length) rest.store(terms(rest), to);
}

// exp(x - peak), which is also stored if kKept. There is time here to fetch the next row, which
// the first pass over it would otherwise wait for.
template <class T, bool kKept>
struct Weights {
  template <class Span>
  HWY_INLINE Vector<T> operator()(const Span& span) const {
    __builtin_prefetch(from + span.first + ahead);
    __builtin_prefetch(to + span.first + ahead, 1);
    Vector<T> weights = bounded_exp(hn::Sub(span.load(from), peak));
    if constexpr (kKept) span.store(weights, to);
    return weights;
  }

  Vector<T> peak;
  T* to;
  const T* from;
  int64_t ahead;
};

template <class T>
struct Scaled {
  template <class Span>
  HWY_INLINE Vector<T> operator()(const Span& span) const {
    return hn::Mul(span.load(from), factor);
  }

  Vector<T> factor;
  const T* from;
};

// Two subtractions, since the sum of the two would lose the second to a large first.
template <class T>
struct Lowered {
  template <class Span>
  HWY_INLINE Vector<T> operator()(const Span& span) const {
    return hn::Sub(hn::Sub(span.load(from), first), second);
  }

  Vector<T> first;
  Vector<T> second;
  const T* from;
};

// How far on the row to prefetch is: the next, unless this is the last.
HWY_INLINE int64_t next_row(const Rows& rows, int64_t row) {
  return row + 1 < rows.count ? rows.length : 0;
}

template <class T, bool kLogarithm>
void softmax(const Rows& rows) {
  using V = Vector<T>;
  int64_t length = rows.length;
  T* to = reinterpret_cast<T*>(rows.to);
  const T* from = reinterpret_cast<const T*>(rows.from);
  for (int64_t row = 0; row < rows.count; ++row, to += length, from += length) {
    V peak = splat<V>(fold<Peak, T>(Elements<T>{from}, 0, length));
    T sum = blocked_sum<T>(Weights<T, !kLogarithm>{peak, to, from, next_row(rows, row)}, length);
    if constexpr (kLogarithm) {
      store_row(to, Lowered<T>{peak, log(splat<V>(sum)), from}, length);
    } else {
      store_row(to, Scaled<T>{splat<V>(1 / sum), to}, length);
    }
  }
}

template <class T>
struct SquaredDeviations {
  template <class Span>
  HWY_INLINE Vector<T> operator()(const Span& span) const {
    return square(hn::Sub(span.load(from), mean));
  }

  Vector<T> mean;
  const T* from;
};

template <class T>
struct Normalized {
  template <class Span>
  HWY_INLINE Vector<T> operator()(const Span& span) const {
    __builtin_prefetch(from + span.first + ahead);
    Vector<T> result = hn::Mul(hn::Sub(span.load(from), mean), scale);
    if (weight != nullptr) result = hn::Mul(result, span.load(weight));
    return bias != nullptr ? hn::Add(result, span.load(bias)) : result;
  }

  Vector<T> mean;
  Vector<T> scale;
  const T* from;
  const T* weight;
  const T* bias;
  int64_t ahead;
};

// x * shrink - estimate - miss, which is a deviation from the mean in a unit that suits the row.
template <class T, bool kSquared>
struct Deviations {
  template <class Span>
  HWY_INLINE Vector<T> operator()(const Span& span) const {
    Vector<T> shrunk = hn::Mul(span.load(from), splat<Vector<T>>(shrink));
    Vector<T> rough = hn::Sub(shrunk, splat<Vector<T>>(estimate));
    Vector<T> result = hn::Sub(rough, splat<Vector<T>>(miss));
    return kSquared ? square(result) : result;
  }

  const T* from;
  T shrink;
  T estimate = 0;
  T miss = 0;
};

template <class T>
struct Sizes {
  template <class Span>
  HWY_INLINE Vector<T> operator()(const Span& span) const {
    return hn::Abs(span.load(from));
  }

  const T* from;
};

template <class T, class Terms>
HWY_INLINE T mean_of(const Terms& terms, int64_t length) {
  return blocked_sum<T>(terms, length) / static_cast<T>(length);
}

template <class T>
struct Statistics {
  T mean;
  T scale;
};

// Whether plain sums gave a row's moments: no square overflowed, too few vanished to matter, and
// the rounding of the mean is small beside the deviations.
template <class T>
HWY_INLINE bool is_ordinary(T mean, T variance, T epsilon) {
  using Limits = std::numeric_limits<T>;
  T total = variance + epsilon;
  return total >= Limits::min() / Limits::epsilon() && total <= Limits::max() &&
         mean * mean / 256 <= variance;
}

// Any other row is scaled by a power of 2, and its mean is corrected by that of what is left.
template <class T>
HWY_NOINLINE Statistics<T> norm_with_care(T* to, const T* from, int64_t length, const Norm& norm) {
  using V = Vector<T>;
  using Limits = std::numeric_limits<T>;
  auto epsilon = static_cast<T>(norm.epsilon);
  T peak = std::max(fold<Peak, T>(Sizes<T>{from}, 0, length), std::sqrt(epsilon));
  int most = Limits::max_exponent - 2;
  Deviations<T, false> deviations{from,
                                  std::ldexp(T{1}, -std::clamp(std::ilogb(peak), -most, most))};
  auto& [row, shrink, estimate, miss] = deviations;
  if (norm.means != nullptr) {
    estimate = mean_of<T>(deviations, length);
    miss = mean_of<T>(deviations, length);
  }
  T variance = mean_of<T>(Deviations<T, true>{row, shrink, estimate, miss}, length);
  T total = variance + epsilon * shrink * shrink;
  // In the unit of a huge row of equal values, even epsilon vanishes.
  bool is_flat = total < Limits::min();
  T factor = 1 / std::sqrt(is_flat ? epsilon : total);

  store_row(to, deviations, length);
  store_row(
      to,
      Normalized<T>{splat<V>(0), splat<V>(factor), to, reinterpret_cast<const T*>(norm.weight),
                    reinterpret_cast<const T*>(norm.bias), 0},
      length);
  return {(estimate + miss) / shrink, is_flat ? factor : factor * shrink};
}

// The variance has a pass of its own: from the sum of squares, a large mean would cancel it.
template <class T>
void norm(const Rows& rows, const Norm& norm) {
  using V = Vector<T>;
  int64_t length = rows.length;
  auto epsilon = static_cast<T>(norm.epsilon);
  T* to = reinterpret_cast<T*>(rows.to);
  const T* from = reinterpret_cast<const T*>(rows.from);
  for (int64_t row = 0; row < rows.count; ++row, to += length, from += length) {
    T mean = norm.means != nullptr ? mean_of<T>(Elements<T>{from}, length) : 0;
    T variance = mean_of<T>(SquaredDeviations<T>{splat<V>(mean), from}, length);
    Statistics<T> found = {mean, 1 / std::sqrt(variance + epsilon)};
    if (is_ordinary(mean, variance, epsilon)) {
      store_row(to,
                Normalized<T>{splat<V>(mean), splat<V>(found.scale), from,
                              reinterpret_cast<const T*>(norm.weight),
                              reinterpret_cast<const T*>(norm.bias), next_row(rows, row)},
                length);
    } else {
      found = norm_with_care(to, from, length, norm);
    }
    reinterpret_cast<T*>(norm.scales)[row] = found.scale;
    if (norm.means != nullptr) reinterpret_cast<T*>(norm.means)[row] = found.mean;
  }
}

template <class T>
constexpr Normalizers kNormalizers = {softmax<T, false>, softmax<T, true>, norm<T>};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

const Normalizers& normalizers(Simd level, DType dtype) {
  return dtype == DType::kF32 ? TENON_AT_LEVEL(level, kNormalizers<float>)
                              : TENON_AT_LEVEL(level, kNormalizers<double>);
}

}  // namespace tenon::cpu
#endif
