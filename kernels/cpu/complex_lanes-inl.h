// Vectors of complex numbers with their parts apart, and the shuffles that bring them to that form.

#if defined(TENON_COMPLEX_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_COMPLEX_LANES_INL_H
#undef TENON_COMPLEX_LANES_INL_H
#else
#define TENON_COMPLEX_LANES_INL_H
#endif

#include "kernels/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

template <class V>
struct ComplexLanes {
  using Z = ComplexLanes;
  using T = LaneOf<V>;
  using D = hn::DFromV<V>;

  static HWY_INLINE Z load(const T* re, const T* im) {
    return {hn::LoadU(D(), re), hn::LoadU(D(), im)};
  }
  static HWY_INLINE Z zero() { return {hn::Zero(D()), hn::Zero(D())}; }
  // One number in every lane.
  static HWY_INLINE Z all(const T* pair) { return {splat<V>(pair[0]), splat<V>(pair[1])}; }
  HWY_INLINE void store(T* to_re, T* to_im) const {
    hn::StoreU(re, D(), to_re);
    hn::StoreU(im, D(), to_im);
  }

  HWY_INLINE Z operator+(Z b) const { return {hn::Add(re, b.re), hn::Add(im, b.im)}; }
  HWY_INLINE Z operator-(Z b) const { return {hn::Sub(re, b.re), hn::Sub(im, b.im)}; }
  HWY_INLINE Z operator*(Z b) const {
    return {hn::NegMulAdd(im, b.im, hn::Mul(re, b.re)), hn::MulAdd(im, b.re, hn::Mul(re, b.im))};
  }
  HWY_INLINE Z operator*(V factor) const { return {hn::Mul(re, factor), hn::Mul(im, factor)}; }
  HWY_INLINE Z plus_i(Z b) const { return {hn::Sub(re, b.im), hn::Add(im, b.re)}; }
  HWY_INLINE Z minus_i(Z b) const { return {hn::Add(re, b.im), hn::Sub(im, b.re)}; }
  HWY_INLINE Z plus(Z b, V factor) const {
    return {hn::MulAdd(b.re, factor, re), hn::MulAdd(b.im, factor, im)};
  }
  HWY_INLINE Z minus(Z b, V factor) const {
    return {hn::NegMulAdd(b.re, factor, re), hn::NegMulAdd(b.im, factor, im)};
  }
  HWY_INLINE Z conjugate() const { return {re, hn::Neg(im)}; }
  HWY_INLINE Z reversed() const { return {hn::Reverse(D(), re), hn::Reverse(D(), im)}; }

  V re;
  V im;
};

template <class T>
using Complexes = ComplexLanes<Vector<T>>;

// Reads `count` numbers that lie as pairs of parts, and gives zeros in the other lanes.
template <class T>
HWY_INLINE Complexes<T> load_pairs(const T* from, int64_t count = kLanes<T>) {
#if HWY_TARGET == HWY_SCALAR
  static_cast<void>(count);
  return Complexes<T>::all(from);
#else
  Tag<T> d;
  Vector<T> low;
  Vector<T> high = hn::Zero(d);
  if (2 * count < kLanes<T>) {
    low = load_first(d, from, 2 * count);
  } else {
    low = hn::LoadU(d, from);
    high = count == kLanes<T> ? hn::LoadU(d, from + kLanes<T>)
                              : load_first(d, from + kLanes<T>, 2 * count - kLanes<T>);
  }
  return {hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low)};
#endif
}

// The lanes of `a` and `b` in turn, as two vectors.
template <class V>
HWY_INLINE void zip(V a, V b, V& low, V& high) {
#if HWY_TARGET == HWY_SCALAR
  low = a;
  high = b;
#elif HWY_TARGET == HWY_AVX3
  // Highway would take three shuffles for each.
  if constexpr (sizeof(LaneOf<V>) == sizeof(float)) {
    __m512i first = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    low.raw = _mm512_permutex2var_ps(a.raw, first, b.raw);
    high.raw = _mm512_permutex2var_ps(a.raw, _mm512_add_epi32(first, _mm512_set1_epi32(8)), b.raw);
  } else {
    __m512i first = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
    low.raw = _mm512_permutex2var_pd(a.raw, first, b.raw);
    high.raw = _mm512_permutex2var_pd(a.raw, _mm512_add_epi64(first, _mm512_set1_epi64(4)), b.raw);
  }
#else
  hn::DFromV<V> d;
  V lower = hn::InterleaveLower(d, a, b);
  V upper = hn::InterleaveUpper(d, a, b);
  low = sizeof(V) == 16 ? lower : hn::ConcatLowerLower(d, upper, lower);
  high = sizeof(V) == 16 ? upper : hn::ConcatUpperUpper(d, upper, lower);
#endif
}

template <class T>
HWY_INLINE void store_pairs(Complexes<T> z, T* to, int64_t count = kLanes<T>) {
  Tag<T> d;
  Vector<T> low;
  Vector<T> high;
  zip(z.re, z.im, low, high);
  if (2 * count < kLanes<T>) return store_first(low, d, to, 2 * count);
  hn::StoreU(low, d, to);
  if (count == kLanes<T>) return hn::StoreU(high, d, to + kLanes<T>);
  store_first(high, d, to + kLanes<T>, 2 * count - kLanes<T>);
}

// How many columns a transposition gives at once. Each of its vectors starts as parts of two rows,
// if it is wider than 16 bytes, since loads can join those and spare a round of shuffles.
template <class T>
inline constexpr int64_t kColumns = sizeof(Vector<T>) > 16 ? kLanes<T> / 2 : kLanes<T>;

// The first columns of a matrix that has a row for each lane.
template <class T>
struct Columns {
  HWY_INLINE Columns(const T* from, int64_t row_stride) {
    Tag<T> d;
#pragma GCC unroll 8
    for (int64_t i = 0; i < kColumns<T>; ++i, from += row_stride) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
      hn::Half<Tag<T>> half;
      at[i] =
          hn::Combine(d, hn::LoadU(half, from + kColumns<T> * row_stride), hn::LoadU(half, from));
#else
      at[i] = hn::LoadU(d, from);
#endif
    }
#if HWY_TARGET != HWY_SCALAR
    constexpr int64_t kBlock = 16 / sizeof(T);
    auto interleave = [d](Vector<T>& a, Vector<T>& b) HWY_ATTR {
      b = hn::InterleaveUpper(d, std::exchange(a, hn::InterleaveLower(d, a, b)), b);
    };
#pragma GCC unroll 2
    for (int64_t i = 0; i < kColumns<T>; i += kBlock) {
      if constexpr (kBlock == 4) {
        interleave(at[i], at[i + 2]);
        interleave(at[i + 1], at[i + 3]);
        interleave(at[i + 2], at[i + 3]);
      }
      interleave(at[i], at[i + 1]);
    }
#endif
#if HWY_TARGET == HWY_AVX3
#pragma GCC unroll 4
    for (int64_t i = 0; i < kBlock; ++i) {
      auto blocks = [a = bits_of(at[i]).raw,
                     b = bits_of(at[kBlock + i]).raw](__m512i order) HWY_ATTR {
        return reinterpret<Vector<T>>(Vector<uint64_t>{_mm512_permutex2var_epi64(a, order, b)});
      };
      at[i] = blocks(_mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13));
      at[kBlock + i] = blocks(_mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15));
    }
#endif
  }

  Vector<T> at[kColumns<T>];
};

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
