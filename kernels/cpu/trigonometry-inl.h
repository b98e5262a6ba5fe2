// The circular functions and their inverses, for vectors of f32 or f64. docs/accuracy.md gives
// their error bounds. A lane's result never depends on the other lanes.

#if defined(TENON_TRIGONOMETRY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_TRIGONOMETRY_INL_H
#undef TENON_TRIGONOMETRY_INL_H
#else
#define TENON_TRIGONOMETRY_INL_H
#endif

#include "kernels/cpu/exponential-inl.h"
#include "kernels/cpu/large_angle.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// |x| = quarters pi / 2 + rest, where |rest| is at most about pi / 4.
template <class V>
struct Angle {
  BitsOf<V> quarters;  // Only the lowest two bits count.
  V rest;
};

// Up to here, three parts of pi / 2 are enough even for the angles nearest to its multiples.
template <class V>
inline constexpr LaneOf<V> kLargeAngle = sizeof(LaneOf<V>) == sizeof(float) ? 0x1p17 : 0x1p40;

template <class V>
HWY_NOINLINE void reduce_large_lanes(V size, Angle<V>& angle) {
  LaneArray<V> sizes(size);
  LaneArray<BitsOf<V>> quarters(angle.quarters);
  LaneArray<V> rests(angle.rest);
  for (int64_t i = 0; i < kLanes<LaneOf<V>>; ++i) {
    if (sizes.lanes[i] <= kLargeAngle<V> || !std::isfinite(sizes.lanes[i])) continue;
    ReducedAngle reduced = reduce_large_angle(sizes.lanes[i]);
    quarters.lanes[i] = reduced.quarters;
    rests.lanes[i] = static_cast<LaneOf<V>>(reduced.rest);
  }
  angle = {quarters.vector(), rests.vector()};
}

template <class V>
HWY_INLINE Angle<V> reduce_angle(V x) {
  V size = hn::Abs(x);
  V rounded = fma(size, splat<V>(2 * std::numbers::inv_pi_v<LaneOf<V>>), splat<V>(kRounder<V>));
  V quarters = hn::Sub(rounded, splat<V>(kRounder<V>));
  V rest = size;
  for (LaneOf<V> part : Constants<V>::kHalfPi) rest = fnma(quarters, splat<V>(part), rest);
  if (HWY_LIKELY(hn::AllFalse(hn::DFromV<V>(), hn::Gt(size, splat<V>(kLargeAngle<V>))))) {
    return {bits_of(rounded), rest};
  }
  Angle<V> angle = {bits_of(rounded), rest};
  reduce_large_lanes(size, angle);
  return angle;
}

// x + x^3 p(x^2).
template <class V, size_t kCount>
HWY_INLINE V odd_series(V x, V squared, const LaneOf<V> (&coefficients)[kCount]) {
  return fma(hn::Mul(polynomial(squared, coefficients), squared), x, x);
}

// The sine and the cosine of an angle's rest, exchanged if it has an odd number of quarters.
template <class V>
struct Legs {
  HWY_INLINE explicit Legs(const Angle<V>& angle) {
    V squared = square(angle.rest);
    V sine = odd_series(angle.rest, squared, Constants<V>::kSin);
    V cosine = fma(polynomial(squared, Constants<V>::kCos), squared, splat<V>(1));
    auto is_odd = mask_for<V>(hn::TestBit(angle.quarters, splat<BitsOf<V>>(1)));
    opposite = hn::IfThenElse(is_odd, cosine, sine);
    adjacent = hn::IfThenElse(is_odd, hn::Neg(sine), cosine);
  }

  V opposite;
  V adjacent;
};

// A sign bit, set for an odd number of half turns.
template <class V>
HWY_INLINE V half_turn_sign(const Angle<V>& angle) {
  return sign_of(reinterpret<V>(hn::ShiftLeft<sizeof(LaneOf<V>) * 8 - 2>(angle.quarters)));
}

template <class V>
HWY_INLINE V sin(V x) {
  Angle<V> angle = reduce_angle(x);
  return hn::Xor(Legs<V>(angle).opposite, hn::Xor(half_turn_sign(angle), sign_of(x)));
}

template <class V>
HWY_INLINE V cos(V x) {
  Angle<V> angle = reduce_angle(x);
  return hn::Xor(Legs<V>(angle).adjacent, half_turn_sign(angle));
}

template <class V>
HWY_INLINE V tan(V x) {
  Legs<V> legs(reduce_angle(x));
  return hn::Xor(hn::Div(legs.opposite, legs.adjacent), sign_of(x));
}

// quarters pi / 2 - x.
template <class V>
HWY_INLINE V complement(LaneOf<V> quarters, V x) {
  V small = hn::Sub(splat<V>(quarters * Constants<V>::kHalfPi[1]), x);
  return hn::Add(splat<V>(quarters * Constants<V>::kHalfPi[0]), small);
}

// asin(size) up to a half. Past that, where the series would converge slowly, acos(size).
template <class V, class Mask>
HWY_INLINE V nearer_arc(V size, Mask is_large) {
  V half = splat<V>(0.5);
  V squared = hn::IfThenElse(is_large, fnma(size, half, half), square(size));
  V root = hn::Sqrt(squared);
  return odd_series(hn::IfThenElse(is_large, hn::Add(root, root), size), squared,
                    Constants<V>::kAsin);
}

template <class V>
HWY_INLINE V asin(V x) {
  auto is_large = hn::Gt(hn::Abs(x), splat<V>(0.5));
  V arc = nearer_arc(hn::Abs(x), is_large);
  return hn::CopySign(hn::IfThenElse(is_large, complement(1, arc), arc), x);
}

template <class V>
HWY_INLINE V acos(V x) {
  auto is_large = hn::Gt(hn::Abs(x), splat<V>(0.5));
  V arc = nearer_arc(hn::Abs(x), is_large);
  return hn::IfThenElse(is_large, hn::IfThenElse(is_negative(x), complement(2, arc), arc),
                        complement(1, hn::CopySign(arc, x)));
}

template <class V>
HWY_INLINE V atan2(V y, V x) {
  V rise = hn::Abs(y);
  V run = hn::Abs(x);
  auto is_steep = hn::Gt(rise, run);
  V slope = hn::Div(hn::IfThenElse(is_steep, run, rise), hn::IfThenElse(is_steep, rise, run));
  // Two zeros lie along the axis, and two infinities along the diagonal.
  V tie = hn::IfThenZeroElse(hn::Eq(run, splat<V>(0)), splat<V>(1));
  slope = hn::IfThenElse(hn::Eq(rise, run), tie, slope);
  V arc = odd_series(slope, square(slope), Constants<V>::kAtan);
  V shallow = hn::IfThenElse(is_negative(x), complement(2, arc), arc);
  return hn::CopySign(hn::IfThenElse(is_steep, complement(1, hn::CopySign(arc, x)), shallow), y);
}

template <class V>
HWY_INLINE V atan(V x) {
  return atan2(x, splat<V>(1));
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
