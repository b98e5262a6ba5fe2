// Combines many elements into one: the lanes of a vector, or a row in memory.

#if defined(TENON_FOLD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_FOLD_INL_H
#undef TENON_FOLD_INL_H
#else
#define TENON_FOLD_INL_H
#endif

#include "kernels/cpu/arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

template <class T>
inline constexpr T kHighest = std::numeric_limits<T>::has_infinity
                                  ? std::numeric_limits<T>::infinity()
                                  : std::numeric_limits<T>::max();
template <class T>
inline constexpr T kLowest = std::numeric_limits<T>::has_infinity
                                 ? -std::numeric_limits<T>::infinity()
                                 : std::numeric_limits<T>::min();

// clang-format off
struct Sum {
  template <class T> static constexpr T kIdentity = 0;
  template <class V> static HWY_INLINE V combine(V a, V b) { return add(a, b); }
};

struct Product {
  template <class T> static constexpr T kIdentity = 1;
  template <class V> static HWY_INLINE V combine(V a, V b) { return multiply(a, b); }
};

struct Maximum {
  template <class T> static constexpr T kIdentity = kLowest<T>;
  template <class V> static HWY_INLINE V combine(V a, V b) { return maximum(a, b); }
};

struct Minimum {
  template <class T> static constexpr T kIdentity = kHighest<T>;
  template <class V> static HWY_INLINE V combine(V a, V b) { return minimum(a, b); }
};
// clang-format on

template <class Way, class T>
HWY_INLINE Vector<T> identity() {
  return splat<Vector<T>>(Way::template kIdentity<T>);
}

template <class Way, class V>
HWY_INLINE LaneOf<V> fold_lanes(V vector) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (hn::MaxLanes(hn::DFromV<V>()) > 1) {
    hn::Half<hn::DFromV<V>> half;
    return fold_lanes<Way>(Way::combine(hn::LowerHalf(half, vector), hn::UpperHalf(half, vector)));
  }
#endif
  return hn::GetLane(vector);
}

// One vector's worth of a row, and the shorter rest at its end. Terms are functions of these, so
// that each formula is written once for both.
template <class T>
struct Whole {
  HWY_INLINE Vector<T> load(const T* row) const { return hn::LoadU(Tag<T>(), row + first); }
  HWY_INLINE void store(Vector<T> values, T* row) const {
    hn::StoreU(values, Tag<T>(), row + first);
  }

  int64_t first;
};

template <class T>
struct Partial {
  HWY_INLINE Vector<T> load(const T* row) const { return load_first(Tag<T>(), row + first, count); }
  HWY_INLINE void store(Vector<T> values, T* row) const {
    store_first(values, Tag<T>(), row + first, count);
  }

  int64_t first;
  int64_t count;
};

template <class T>
struct Elements {
  template <class Span>
  HWY_INLINE Vector<T> operator()(const Span& span) const {
    return span.load(row);
  }

  const T* row;
};

// Combines the terms in [first, end). Four running values hide the latency of each step, and make
// the chains of rounding errors four times shorter.
template <class Way, class T, class Terms>
HWY_INLINE T fold(const Terms& terms, int64_t first, int64_t end) {
  constexpr int64_t kStep = kLanes<T>;
  Vector<T> a = identity<Way, T>();
  int64_t i = first;
  if (i + 4 * kStep <= end) {
    Vector<T> b = a;
    Vector<T> c = a;
    Vector<T> d = a;
    for (; i + 4 * kStep <= end; i += 4 * kStep) {
      a = Way::combine(a, terms(Whole<T>{i}));
      b = Way::combine(b, terms(Whole<T>{i + kStep}));
      c = Way::combine(c, terms(Whole<T>{i + 2 * kStep}));
      d = Way::combine(d, terms(Whole<T>{i + 3 * kStep}));
    }
    a = Way::combine(Way::combine(a, b), Way::combine(c, d));
  }
  for (; i + kStep <= end; i += kStep) a = Way::combine(a, terms(Whole<T>{i}));
  if (!kOneLane && i < end) {
    auto present = hn::FirstN(Tag<T>(), static_cast<size_t>(end - i));
    a = hn::IfThenElse(present, Way::combine(a, terms(Partial<T>{i, end - i})), a);
  }
  return fold_lanes<Way>(a);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
