#include "kernels/cpu/attention.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/attention.cpp"
#include "kernels/cpu/per_level.h"

#include "kernels/cpu/exponential-inl.h"
#include "kernels/cpu/fold-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

template <class T>
HWY_INLINE T* elements(std::byte* data) {
  return reinterpret_cast<T*>(data);
}

template <class T>
HWY_INLINE const T* elements(const std::byte* data) {
  return reinterpret_cast<const T*>(data);
}

template <class V>
HWY_INLINE V hidden() {
  return splat<V>(kLowest<LaneOf<V>>);
}

template <class V>
HWY_INLINE V biased(V score, V bias) {
  return hn::IfThenElse(hn::Eq(bias, hidden<V>()), bias, hn::Add(score, bias));
}

// What to subtract from scores with this peak: -inf less itself would be NaN.
template <class V>
HWY_INLINE V shift_for(V peak) {
  return hn::IfThenZeroElse(hn::Eq(peak, hidden<V>()), peak);
}

// exp(x) for x up to 0, but 0 where that is near to subnormal. It is negligible there beside the
// peak's weight of 1, and would slow the products that follow.
template <class V>
HWY_INLINE V weight_of(V x) {
  constexpr LaneOf<V> kNegligible = (2 - kBias<V>)*std::numbers::ln2_v<LaneOf<V>>;
  auto vanishes = hn::Lt(x, splat<V>(kNegligible));
  Octaves<V> octaves = split_octaves(x, kBias<V>);
  V power = from_exponent<V>(octaves.offset_n);
  return hn::IfThenZeroElse(vanishes, fma(power, small_expm1(octaves.exact_rest()), power));
}

// One vector of a tile's queries. Its members are copies, which no store to the tile can change.
template <class T>
class Lanes {
 public:
  using V = Vector<T>;

  HWY_INLINE Lanes(const ScoreTile& tile, const ScoreTerms& terms, int64_t query)
      : scale_(splat<V>(static_cast<T>(terms.scale))),
        data_(elements<T>(tile.data)),
        bias_(elements<T>(terms.bias)),
        is_bias_by_key_(terms.is_bias_by_key),
        pitch_(tile.row_stride / int64_t{sizeof(T)}),
        query_(query),
        first_sees_(terms.first_sees + query) {}

  HWY_INLINE Whole<T> at(int64_t key) const { return {key * pitch_ + query_}; }
  HWY_INLINE V load(int64_t key) const { return at(key).load(data_); }
  HWY_INLINE void store(V values, int64_t key) const { at(key).store(values, data_); }

  HWY_INLINE V score(int64_t key) const {
    V score = hn::Mul(load(key), scale_);
    if (bias_ != nullptr) {
      score = biased(score, is_bias_by_key_ ? splat<V>(bias_[key]) : at(key).load(bias_));
    }
    if (key < first_sees_) return score;
    auto too_early = static_cast<size_t>(std::min(key + 1 - first_sees_, kLanes<T>));
    return hn::IfThenElse(hn::FirstN(Tag<T>(), too_early), hidden<V>(), score);
  }

 private:
  V scale_;
  T* data_;
  const T* bias_;
  bool is_bias_by_key_;
  int64_t pitch_;
  int64_t query_;
  int64_t first_sees_;
};

template <class T>
HWY_INLINE void scale_rows(RowBlock sums, int64_t first, Vector<T> factors) {
  LaneArray<Vector<T>> each(factors);
  for (int64_t row = first; row < std::min(first + kLanes<T>, sums.rows); ++row) {
    T* place = elements<T>(sums.data + row * sums.row_stride);
    auto factor = splat<Vector<T>>(each.lanes[row - first]);
    for (Whole<T> span{0}; span.first < sums.columns; span.first += kLanes<T>) {
      span.store(hn::Mul(span.load(place), factor), place);
    }
  }
}

template <class T>
int64_t keys_in_sight(const ScoreTile& tile, const ScoreTerms& terms, const Softmax& softmax) {
  constexpr T kFarBelow = std::numeric_limits<T>::lowest() / 256;
  constexpr T kOrdinary = kFarBelow / (1 << 20);
  const T* bias = elements<T>(terms.bias);
  const int64_t pitch = terms.is_bias_by_key ? 1 : tile.row_stride / int64_t{sizeof(T)};
  const int64_t columns = terms.is_bias_by_key ? 1 : tile.queries;
  auto is_hidden = [&](int64_t key) {
    int hidden = 0;
    for (int64_t i = 0; i < columns; ++i) hidden += bias[key * pitch + i] <= kFarBelow ? 1 : 0;
    return hidden == columns;
  };
  int64_t keys = tile.keys;
  while (bias != nullptr && keys > 0 && is_hidden(keys - 1)) --keys;
  for (int64_t query = 0; keys < tile.keys && query < tile.queries; ++query) {
    bool has_seen =
        elements<T>(softmax.totals)[query] > 0 && elements<T>(softmax.peaks)[query] > kOrdinary;
    if (!has_seen && !(bias[query % columns] > kOrdinary)) return tile.keys;
  }
  return keys;
}

// A peak may miss NaN, which reaches the results through the total anyway.
template <class T>
void weigh_tile(const ScoreTile& tile, const ScoreTerms& terms, const Softmax& softmax,
                const RowBlock& sums) {
  using V = Vector<T>;
  const int64_t keys = tile.keys;
  T* peaks = elements<T>(softmax.peaks);
  T* totals = elements<T>(softmax.totals);
  for (Whole<T> queries{0}; queries.first < tile.queries; queries.first += kLanes<T>) {
    const Lanes<T> lanes(tile, terms, queries.first);
    V old_total = queries.load(totals);
    V old_peak = hn::IfThenElse(hn::Eq(old_total, splat<V>(0)), hidden<V>(), queries.load(peaks));
    V peak = old_peak;
    for (int64_t key = 0; key < keys; ++key) {
      V score = lanes.score(key);
      lanes.store(score, key);
      peak = larger(score, peak);
    }
    V shift = shift_for(peak);
    V total = splat<V>(0);
#pragma GCC unroll 2
    for (int64_t key = 0; key < keys; ++key) {
      V weight = weight_of(hn::Sub(lanes.load(key), shift));
      lanes.store(weight, key);
      total = hn::Add(total, weight);
    }
    V factor = weight_of(hn::Sub(old_peak, shift));
    queries.store(peak, peaks);
    queries.store(fma(old_total, factor, total), totals);
    scale_rows<T>(sums, queries.first, factor);
  }
}

template <class T>
void weigh_row(std::byte* products, int64_t keys, const ScoreTerms& terms, const Softmax& softmax) {
  using V = Vector<T>;
  T* row = elements<T>(products);
  const T* bias = elements<T>(terms.bias);
  V scale = splat<V>(static_cast<T>(terms.scale));
  V peaks = hidden<V>();
  for (Whole<T> span{0}; span.first < keys; span.first += kLanes<T>) {
    V score = hn::Mul(span.load(row), scale);
    if (bias != nullptr) score = biased(score, span.load(bias));
    auto present = static_cast<size_t>(std::min(keys - span.first, kLanes<T>));
    score = hn::IfThenElse(hn::FirstN(Tag<T>(), present), score, hidden<V>());
    span.store(score, row);
    peaks = larger(score, peaks);
  }
  T peak = fold_lanes<Maximum>(peaks);
  V shift = shift_for(splat<V>(peak));
  V totals = splat<V>(0);
  for (Whole<T> span{0}; span.first < keys; span.first += kLanes<T>) {
    V weight = weight_of(hn::Sub(span.load(row), shift));
    span.store(weight, row);
    totals = hn::Add(totals, weight);
  }
  *elements<T>(softmax.peaks) = peak;
  *elements<T>(softmax.totals) = fold_lanes<Sum>(totals);
}

template <class T, class Body>
HWY_INLINE void for_each_span(int64_t length, const Body& body) {
  int64_t first = 0;
  for (; first + kLanes<T> <= length; first += kLanes<T>) body(Whole<T>{first});
  if (!kOneLane && first < length) body(Partial<T>{first, length - first});
}

template <class T>
void to_means(const RowBlock& sums, const Softmax& softmax, const Sums& to) {
  for (int64_t row = 0; row < sums.rows; ++row) {
    const T* from = elements<T>(sums.data + row * sums.row_stride);
    T* place = elements<T>(to.data + row * to.row_stride);
    T& total = elements<T>(softmax.totals)[row];
    if (total == 0) {
      std::fill_n(place, sums.columns, T{0});
      elements<T>(softmax.peaks)[row] = 0;
      total = 1;
      continue;
    }
    auto factor = splat<Vector<T>>(1 / total);
    for_each_span<T>(sums.columns, [&](auto span) HWY_ATTR {
      span.store(hn::Mul(span.load(from), factor), place);
    });
  }
}

template <class T>
void differentiate(const ScoreTile& tile, const ScoreTerms& terms, const Softmax& softmax,
                   const std::byte* taken, std::byte* gradients) {
  using V = Vector<T>;
  const int64_t keys = tile.keys;
  V scale = splat<V>(static_cast<T>(terms.scale));
  T* place = elements<T>(gradients);
  for (Whole<T> queries{0}; queries.first < tile.queries; queries.first += kLanes<T>) {
    const Lanes<T> lanes(tile, terms, queries.first);
    V peak = queries.load(elements<T>(softmax.peaks));
    V factor = hn::Div(splat<V>(1), queries.load(elements<T>(softmax.totals)));
    V mean = queries.load(elements<T>(taken));
    for (int64_t key = 0; key < keys; ++key) {
      V weight = hn::Mul(weight_of(hn::Sub(lanes.score(key), peak)), factor);
      V excess = hn::Mul(hn::Sub(lanes.at(key).load(place), mean), scale);
      lanes.store(weight, key);
      lanes.at(key).store(hn::Mul(weight, excess), place);
    }
  }
}

template <class T>
void deliver(const RowBlock& block, const Sums& sums) {
  const RowBlock from = block;
  const Sums to = sums;
  for (int64_t row = 0; row < from.rows; ++row) {
    const T* part = elements<T>(from.data + row * from.row_stride);
    T* place = elements<T>(to.data + row * to.row_stride);
    for_each_span<T>(from.columns, [&](auto span) HWY_ATTR {
      span.store(to.accumulate ? hn::Add(span.load(place), span.load(part)) : span.load(part),
                 place);
    });
  }
}

template <class T>
HWY_INLINE void widen_bools(const std::byte* HWY_RESTRICT from, int64_t stride, int64_t count,
                            T* HWY_RESTRICT to) {
  for (int64_t i = 0; i < count; ++i) to[i] = from[i * stride] == std::byte{0} ? kLowest<T> : T{0};
}

template <class T>
void bias_from_bools(const Matrix& from, const RowBlock& to) {
  for (int64_t row = 0; row < to.rows; ++row) {
    T* place = elements<T>(to.data + row * to.row_stride);
    // With a stride that it knows, the compiler uses vectors.
    if (from.column_stride == 1) {
      widen_bools(from.at(row, 0), 1, to.columns, place);
    } else {
      widen_bools(from.at(row, 0), from.column_stride, to.columns, place);
    }
  }
}

template <class T>
constexpr AttentionKernels kKernels = {keys_in_sight<T>,  weigh_tile<T>,    weigh_row<T>,
                                       to_means<T>,       differentiate<T>, deliver<T>,
                                       bias_from_bools<T>};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

const AttentionKernels& attention_kernels(DType dtype, Simd level) {
  return dtype == DType::kF32 ? TENON_AT_LEVEL(level, kKernels<float>)
                              : TENON_AT_LEVEL(level, kKernels<double>);
}

}  // namespace tenon::cpu
#endif
