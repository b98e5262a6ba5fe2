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

// A row's elements, as terms for `fold`.
template <class T>
struct Elements {
  HWY_INLINE Vector<T> whole(int64_t i) const { return hn::LoadU(Tag<T>(), row + i); }
  HWY_INLINE Vector<T> partial(int64_t i, int64_t count) const {
    return load_first(Tag<T>(), row + i, count);
  }

  const T* row;
};

// Combines `length` terms. Four running values hide the latency of each step, and make the chains
// of rounding errors four times shorter.
template <class Way, class T, class Terms>
HWY_INLINE T fold(const Terms& terms, int64_t length) {
  constexpr int64_t kStep = kLanes<T>;
  Vector<T> a = identity<Way, T>();
  int64_t i = 0;
  if (length >= 4 * kStep) {
    Vector<T> b = a;
    Vector<T> c = a;
    Vector<T> d = a;
    for (; i + 4 * kStep <= length; i += 4 * kStep) {
      a = Way::combine(a, terms.whole(i));
      b = Way::combine(b, terms.whole(i + kStep));
      c = Way::combine(c, terms.whole(i + 2 * kStep));
      d = Way::combine(d, terms.whole(i + 3 * kStep));
    }
    a = Way::combine(Way::combine(a, b), Way::combine(c, d));
  }
  for (; i + kStep <= length; i += kStep) a = Way::combine(a, terms.whole(i));
  if (kStep > 1 && i < length) {
    auto present = hn::FirstN(Tag<T>(), static_cast<size_t>(length - i));
    a = hn::IfThenElse(present, Way::combine(a, terms.partial(i, length - i)), a);
  }
  return fold_lanes<Way>(a);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
