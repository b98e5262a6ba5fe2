#include "kernels/cpu/cache_stream.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "base/dtype.h"
#include "base/multiples.h"
#include "base/scalar.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/cache_stream.cpp"
#include "kernels/cpu/per_level.h"
#include "kernels/cpu/product_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using namespace products;

// A tile has this many sums for each of its heads.
constexpr int kAcross = 4;
constexpr int kMostHeads = HWY_TARGET == HWY_AVX2 ? 3 : 4;

// Fetches a block's rows at an even pace: one in every `passes` steps.
class RowFetcher {
 public:
  RowFetcher(const CacheBlock& block, int64_t passes)
      : row_(as_number(block.rows.data)),
        stride_(block.rows.row_stride),
        bytes_(block.width * size_of(block.rows.dtype)),
        left_(block.count),
        passes_(passes) {}

  HWY_INLINE void step() {
    if (++turn_ < passes_ || left_ == 0) return;
#pragma GCC unroll 1
    for (int64_t line = 0; line < bytes_; line += kCacheLine) prefetch<kToLevel2>(row_ + line);
    row_ += stride_;
    --left_;
    turn_ = 0;
  }

 private:
  uintptr_t row_;
  int64_t stride_;
  int64_t bytes_;
  int64_t left_;
  int64_t passes_;
  int64_t turn_ = 0;
};

// Calls `body` with the lesser of `count` and kCount, as a constant.
template <int kCount = kMostHeads, class Body>
HWY_INLINE void with_count(int64_t count, const Body& body) {
  if constexpr (kCount > 1) {
    if (count < kCount) return with_count<kCount - 1>(count, body);
  }
  body(std::integral_constant<int, kCount>());
}

#if HWY_TARGET != HWY_SCALAR
template <class D>
HWY_INLINE hn::Vec<D> add_pairs(D d, hn::Vec<D> a, hn::Vec<D> b) {
  return hn::Add(hn::InterleaveLower(d, a, b), hn::InterleaveUpper(d, a, b));
}

template <class D>
HWY_INLINE void store_sum_of_quads(D d, hn::Vec<D> quads, float* to) {
  if constexpr (hn::MaxLanes(D()) == kAcross) {
    hn::StoreU(quads, d, to);
  } else {
    hn::Half<D> half;
    store_sum_of_quads(half, hn::Add(hn::LowerHalf(half, quads), hn::UpperHalf(half, quads)), to);
  }
}
#endif

// Adding four vectors' lanes together takes less than half the steps of adding each one's.
template <class T, int kCount>
HWY_INLINE void store_totals(const Vector<T> (&sums)[kCount], T* to) {
  Tag<T> d;
#if HWY_TARGET != HWY_SCALAR
  if constexpr (std::is_same_v<T, float> && kCount == kAcross) {
    hn::Repartition<uint64_t, Tag<T>> pairs;
    auto low = hn::BitCast(pairs, add_pairs(d, sums[0], sums[1]));
    auto high = hn::BitCast(pairs, add_pairs(d, sums[2], sums[3]));
    return store_sum_of_quads(d,
                              hn::Add(hn::BitCast(d, hn::InterleaveLower(pairs, low, high)),
                                      hn::BitCast(d, hn::InterleaveUpper(pairs, low, high))),
                              to);
  }
#endif
  for (int i = 0; i < kCount; ++i) to[i] = hn::GetLane(hn::SumOfLanes(d, sums[i]));
}

// Past the block's end it takes the last key again, so a score's bits do not depend on its place.
template <class T, class Stored, int kHeads>
HWY_NOINLINE void match_heads(Matrix queries, CacheBlock keys, Sums scores, RowFetcher& shared) {
  RowFetcher fetcher = shared;
  for (int64_t first = 0; first < keys.count; first += kAcross) {
    Vector<T> sums[kHeads][kAcross];
    const std::byte* rows[kAcross];
#pragma GCC unroll 4
    for (int key = 0; key < kAcross; ++key) {
      fetcher.step();
      rows[key] = keys.rows.at(std::min(first + key, keys.count - 1), 0);
#pragma GCC unroll 4
      for (int head = 0; head < kHeads; ++head) sums[head][key] = hn::Zero(Tag<T>());
    }
    for (int64_t k = 0; k < keys.width; k += kLanes<T>) {
#pragma GCC unroll 4
      for (int key = 0; key < kAcross; ++key) {
        Vector<T> part = load<T, Stored>(rows[key] + k * kSize<Stored>);
#pragma GCC unroll 4
        for (int head = 0; head < kHeads; ++head) {
          sums[head][key] =
              hn::MulAdd(load<T>(queries.at(head, 0) + k * kSize<T>), part, sums[head][key]);
        }
      }
    }
#pragma GCC unroll 4
    for (int head = 0; head < kHeads; ++head) {
      store_totals(sums[head],
                   reinterpret_cast<T*>(scores.data + head * scores.row_stride) + first);
    }
  }
  shared = fetcher;
}

template <class T, class Stored, int kHeads, int kVectors>
HWY_NOINLINE void mix_heads(Sums weights, CacheBlock values, Sums to, RowFetcher& shared) {
  RowFetcher fetcher = shared;
  Vector<T> sums[kHeads][kVectors];
#pragma GCC unroll 16
  for (int i = 0; i < kHeads * kVectors; ++i) sums[i / kVectors][i % kVectors] = hn::Zero(Tag<T>());
  const std::byte* row = values.rows.data;
  for (int64_t key = 0; key < values.count; ++key, row += values.rows.row_stride) {
    fetcher.step();
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) {
      Vector<T> part = load<T, Stored>(row + v * kLanes<T> * kSize<Stored>);
#pragma GCC unroll 4
      for (int head = 0; head < kHeads; ++head) {
        auto weight = hn::Set(
            Tag<T>(), read<T, T>(weights.data + head * weights.row_stride + key * kSize<T>));
        sums[head][v] = hn::MulAdd(weight, part, sums[head][v]);
      }
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < kHeads * kVectors; ++i) {
    store<T>(sums[i / kVectors][i % kVectors],
             to.data + i / kVectors * to.row_stride + i % kVectors * kVectorBytes<T>);
  }
  shared = fetcher;
}

template <class T, class Stored>
void match(const Matrix& queries, const CacheBlock& keys, const RowBlock& scores,
           const CacheBlock& next) {
  RowFetcher fetcher(next, divide_up(scores.rows, kMostHeads));
  for (int64_t head = 0; head < scores.rows; head += kMostHeads) {
    with_count(scores.rows - head, [&](auto count) HWY_ATTR {
      match_heads<T, Stored, count>(queries.from(head, 0), keys,
                                    {scores.data + head * scores.row_stride, scores.row_stride},
                                    fetcher);
    });
  }
}

template <class T, class Stored>
void mix(const RowBlock& weights, const CacheBlock& values, const RowBlock& sums,
         const CacheBlock& next) {
  int64_t vectors = values.width / kLanes<T>;
  RowFetcher fetcher(next,
                     divide_up(sums.rows, kMostHeads) * (vectors / kAcross + vectors % kAcross));
  for (int64_t head = 0; head < sums.rows; head += kMostHeads) {
    with_count(sums.rows - head, [&](auto count) HWY_ATTR {
      for (int64_t v = 0; v < vectors;) {
        bool is_wide = v + kAcross <= vectors;
        (is_wide
             ? mix_heads<T, Stored, count, kAcross>
             : mix_heads<T, Stored, count, 1>)({weights.data + head * weights.row_stride,
                                                weights.row_stride},
                                               {values.rows.from(0, v * kLanes<T>), values.count},
                                               {sums.data + head * sums.row_stride +
                                                    v * kVectorBytes<T>,
                                                sums.row_stride},
                                               fetcher);
        v += is_wide ? kAcross : 1;
      }
    });
  }
}

template <class T, class Stored>
constexpr CacheKernels kKernels = {match<T, Stored>, mix<T, Stored>};

const CacheKernels* kernels_for(DType dtype, DType stored) {
  if (dtype == DType::kF64) return stored == dtype ? &kKernels<double, double> : nullptr;
  if (stored == DType::kF16) return &kKernels<float, F16>;
  if (stored == DType::kBf16) return &kKernels<float, Bf16>;
  return stored == dtype ? &kKernels<float, float> : nullptr;
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

const CacheKernels* cache_kernels(DType dtype, DType stored, Simd level) {
  return TENON_AT_LEVEL(level, kernels_for)(dtype, stored);
}

}  // namespace tenon::cpu
#endif
