// The elementwise operations that are exact, on vectors. base/opcode.h defines them.

#if defined(TENON_ARITHMETIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_ARITHMETIC_INL_H
#undef TENON_ARITHMETIC_INL_H
#else
#define TENON_ARITHMETIC_INL_H
#endif

#include "kernels/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

template <class V>
concept Floats = std::is_floating_point_v<LaneOf<V>>;

// clang-format off
template <class V> HWY_INLINE V add(V a, V b) { return hn::Add(a, b); }
template <class V> HWY_INLINE V subtract(V a, V b) { return hn::Sub(a, b); }
template <class V> HWY_INLINE V multiply(V a, V b) { return hn::Mul(a, b); }
template <class V> HWY_INLINE V divide(V a, V b) { return hn::Div(a, b); }
template <class V> HWY_INLINE V square(V a) { return hn::Mul(a, a); }
template <class V> HWY_INLINE V square_root(V a) { return hn::Sqrt(a); }
template <class V> HWY_INLINE V negate(V a) { return hn::Neg(a); }
template <class V> HWY_INLINE V relu(V a) { return larger(splat<V>(0), a); }
template <class V> HWY_INLINE V copy_sign(V a, V b) { return hn::CopySign(a, b); }
template <class V> HWY_INLINE V bit_not(V a) { return hn::Not(a); }
template <class V> HWY_INLINE V bit_and(V a, V b) { return hn::And(a, b); }
template <class V> HWY_INLINE V bit_or(V a, V b) { return hn::Or(a, b); }
template <class V> HWY_INLINE V bit_xor(V a, V b) { return hn::Xor(a, b); }
// clang-format on

template <class V>
HWY_INLINE V absolute(V a) {
  if constexpr (kOneLane && !Floats<V>) return larger(a, hn::Neg(a));
  return hn::Abs(a);
}

// Comparisons give all ones for true.
template <class V>
HWY_INLINE V equal(V a, V b) {
  return hn::VecFromMask(hn::DFromV<V>(), hn::Eq(a, b));
}

// Highway's Ne is false for NaN on x86.
template <class V>
HWY_INLINE V not_equal(V a, V b) {
  return hn::Not(equal(a, b));
}

template <class V>
HWY_INLINE V less(V a, V b) {
  return hn::VecFromMask(hn::DFromV<V>(), hn::Lt(a, b));
}

template <class V>
HWY_INLINE V less_equal(V a, V b) {
  if constexpr (Floats<V>) {
    return hn::VecFromMask(hn::DFromV<V>(), hn::Le(a, b));
  } else {
    return hn::Not(less(b, a));
  }
}

// The two orders of `smaller` disagree only for NaN and for zeros of unlike sign, where joining
// their bits gives NaN and -0. So the result does not depend on the operands' order.
template <class V>
HWY_INLINE V minimum(V a, V b) {
  if constexpr (Floats<V>) return hn::Or(smaller(a, b), smaller(b, a));
  return smaller(a, b);
}

template <class V>
HWY_INLINE V maximum(V a, V b) {
  if constexpr (Floats<V>) {
    V one = larger(a, b);
    V other = larger(b, a);
    return hn::Xor(hn::Or(one, other), sign_of(hn::Xor(one, other)));
  }
  return larger(a, b);
}

// Highway's one-lane rounding adds a half first, which is wrong just below a half.
#if HWY_TARGET == HWY_SCALAR
// clang-format off
template <class V> HWY_INLINE V round_down(V a) { return splat<V>(std::floor(hn::GetLane(a))); }
template <class V> HWY_INLINE V round_up(V a) { return splat<V>(std::ceil(hn::GetLane(a))); }
template <class V> HWY_INLINE V round_even(V a) { return splat<V>(std::rint(hn::GetLane(a))); }
template <class V> HWY_INLINE V round_inward(V a) { return splat<V>(std::trunc(hn::GetLane(a))); }
#else
template <class V> HWY_INLINE V round_down(V a) { return hn::Floor(a); }
template <class V> HWY_INLINE V round_up(V a) { return hn::Ceil(a); }
template <class V> HWY_INLINE V round_even(V a) { return hn::Round(a); }
template <class V> HWY_INLINE V round_inward(V a) { return hn::Trunc(a); }
// clang-format on
#endif

template <class V>
HWY_INLINE V shift_left(V a, V count) {
  using Bits = BitsOf<V>;
  Bits most = splat<Bits>(sizeof(LaneOf<V>) * 8 - 1);
  Bits shifted = hn::Shl(bits_of(a), hn::And(bits_of(count), most));
  return reinterpret<V>(hn::IfThenZeroElse(hn::Gt(bits_of(count), most), shifted));
}

template <class V>
HWY_INLINE V shift_right(V a, V count) {
  using Bits = BitsOf<V>;
  Bits most = splat<Bits>(sizeof(LaneOf<V>) * 8 - 1);
  V shifted = hn::Shr(a, reinterpret<V>(smaller(bits_of(count), most)));
  if constexpr (std::is_signed_v<LaneOf<V>>) {
    return shifted;
  } else {
    return hn::IfThenZeroElse(hn::Gt(count, most), shifted);
  }
}

// Exact, with the sign of `a`. A quotient that fits the significand is right or one too large, and
// either way one fused step leaves no rounding error.
template <Floats V>
HWY_INLINE V truncated_remainder(V a, V b) {
  V divisor = hn::Abs(b);
  V quotient = round_inward(hn::Div(hn::Abs(a), divisor));
  auto fits = hn::And(hn::Lt(quotient, splat<V>(1 / Limits<V>::epsilon())), hn::IsFinite(b));
  if (HWY_UNLIKELY(!hn::AllTrue(hn::DFromV<V>(), fits))) {
    LaneArray<V> left(a);
    LaneArray<V> right(b);
    for (int64_t i = 0; i < kLanes<LaneOf<V>>; ++i) {
      left.lanes[i] = std::fmod(left.lanes[i], right.lanes[i]);
    }
    return left.vector();
  }
  V rest = fnma(quotient, divisor, hn::Abs(a));
  return hn::CopySign(hn::Add(rest, hn::IfThenElseZero(hn::Lt(rest, splat<V>(0)), divisor)), a);
}

template <Floats V>
HWY_INLINE auto opposes(V rest, V divisor) {
  return hn::AndNot(hn::Eq(rest, splat<V>(0)), is_negative(hn::Xor(rest, divisor)));
}

template <Floats V>
HWY_INLINE V floored_remainder(V a, V b) {
  V rest = truncated_remainder(a, b);
  return hn::CopySign(hn::IfThenElse(opposes(rest, b), hn::Add(rest, b), rest), b);
}

// floor(a / b) would be one too large wherever the division rounds up to an integer.
template <Floats V>
HWY_INLINE V floored_quotient(V a, V b) {
  V one = splat<V>(1);
  V rest = truncated_remainder(a, b);
  V near = hn::Sub(hn::Div(hn::Sub(a, rest), b), hn::IfThenElseZero(opposes(rest, b), one));
  V below = round_down(near);
  V whole = hn::Add(below, hn::IfThenElseZero(hn::Gt(hn::Sub(near, below), splat<V>(0.5)), one));
  V plain = hn::Div(a, b);
  return hn::IfThenElse(hn::Eq(b, splat<V>(0)), plain, hn::CopySign(whole, plain));
}

template <class T>
struct Division {
  T quotient;
  T remainder;
};

template <class T>
HWY_INLINE Division<T> divide_floored(T a, T b) {
  if (b == 0) return {0, 0};
  if constexpr (std::is_signed_v<T>) {
    // Dividing the lowest value by -1 would trap.
    if (b == -1) return {static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(a)), 0};
    if (a % b != 0 && (a < 0) != (b < 0)) return {a / b - 1, a % b + b};
  }
  return {a / b, a % b};
}

// No level has a vector instruction for integer division.
template <class V, bool kRemainder>
HWY_INLINE V integer_division(V a, V b) {
  LaneArray<V> left(a);
  LaneArray<V> right(b);
  for (int64_t i = 0; i < kLanes<LaneOf<V>>; ++i) {
    auto division = divide_floored(left.lanes[i], right.lanes[i]);
    left.lanes[i] = kRemainder ? division.remainder : division.quotient;
  }
  return left.vector();
}

template <class V>
HWY_INLINE V integer_power(V base, V exponent) {
  using Bits = BitsOf<V>;
  Bits one = splat<Bits>(1);
  Bits result = one;
  Bits left = bits_of(exponent);
  if constexpr (std::is_signed_v<LaneOf<V>>) {
    // Only 1 and -1 survive a negative exponent, and for them its last bit decides.
    auto inverts = mask_for<Bits>(is_negative(exponent));
    auto is_unit = hn::Eq(bits_of(absolute(base)), one);
    result = hn::IfThenZeroElse(hn::AndNot(is_unit, inverts), one);
    left = hn::IfThenElse(inverts, hn::And(left, one), left);
  }
  Bits factor = bits_of(base);
  while (!hn::AllTrue(hn::DFromV<Bits>(), hn::Eq(left, splat<Bits>(0)))) {
    result = hn::IfThenElse(hn::TestBit(left, one), hn::Mul(result, factor), result);
    factor = square(factor);
    left = hn::ShiftRight<1>(left);
  }
  return reinterpret<V>(result);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
