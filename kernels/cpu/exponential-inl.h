// exp, log and the functions built on them, for vectors of f32 or f64. docs/accuracy.md gives their
// error bounds. A lane's result never depends on the other lanes.

#if defined(TENON_EXPONENTIAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_EXPONENTIAL_INL_H
#undef TENON_EXPONENTIAL_INL_H
#else
#define TENON_EXPONENTIAL_INL_H
#endif

#include <bit>
#include <numbers>

#include "kernels/cpu/arithmetic-inl.h"
#include "kernels/cpu/coefficients.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

template <class V>
using Constants = Coefficients<LaneOf<V>>;
template <class V>
inline constexpr int kFractionBits = Limits<V>::digits - 1;
template <class V>
inline constexpr int kBias = Limits<V>::max_exponent - 1;
// Adding this rounds a small number to an integer, and leaves that in the lowest bits.
template <class V>
inline constexpr LaneOf<V> kRounder = LaneOf<V>{1.5} / Limits<V>::epsilon();

// exp rounds to 0 below the first, and overflows before the second.
template <class V>
inline constexpr LaneOf<V> kExpLowest = sizeof(LaneOf<V>) == sizeof(float) ? -104 : -746;
template <class V>
inline constexpr LaneOf<V> kExpHighest = sizeof(LaneOf<V>) == sizeof(float) ? 89 : 710;
// exp(-this) vanishes beside 1.
template <class V>
inline constexpr LaneOf<V> kExpNegligible = sizeof(LaneOf<V>) == sizeof(float) ? 20 : 40;

template <class V, size_t kCount>
HWY_INLINE V polynomial(V x, const LaneOf<V> (&coefficients)[kCount]) {
  V sum = splat<V>(coefficients[kCount - 1]);
#pragma GCC unroll 32
  for (size_t i = 2; i <= kCount; ++i) sum = fma(sum, x, splat<V>(coefficients[kCount - i]));
  return sum;
}

// The number whose biased exponent is in the lowest bits of `exponent`.
template <class V>
HWY_INLINE V from_exponent(BitsOf<V> exponent) {
  return reinterpret<V>(hn::ShiftLeft<kFractionBits<V>>(exponent));
}

// x = n log(2) + rest, where |rest| is at most log(2) / 2.
template <class V>
struct Octaves {
  V n;
  BitsOf<V> offset_n;  // Its lowest bits hold n + offset.
  V rest;              // Off by n times the second part of kLn2.

  HWY_INLINE V exact_rest() const { return fnma(n, splat<V>(Constants<V>::kLn2[1]), rest); }
};

template <class V>
HWY_INLINE Octaves<V> split_octaves(V x, int offset) {
  V rounder = splat<V>(kRounder<V> + static_cast<LaneOf<V>>(offset));
  V rounded = fma(x, splat<V>(std::numbers::log2e_v<LaneOf<V>>), rounder);
  V n = hn::Sub(rounded, rounder);
  return {n, bits_of(rounded), fnma(n, splat<V>(Constants<V>::kLn2[0]), x)};
}

// x 2^n, or 0 where `vanishes`. The offset must be twice the bias. Vanishing lanes never
// underflow, which would cost Intel's processors over a hundred cycles.
template <class V, class Mask>
HWY_INLINE V scale(V x, const Octaves<V>& octaves, Mask vanishes) {
#if HWY_TARGET == HWY_AVX3
  if constexpr (sizeof(LaneOf<V>) == sizeof(float)) {
    return V{_mm512_maskz_scalef_ps(hn::Not(vanishes).raw, x.raw, octaves.n.raw)};
  } else {
    return V{_mm512_maskz_scalef_pd(hn::Not(vanishes).raw, x.raw, octaves.n.raw)};
  }
#else
  // In two steps, since 2^n itself may overflow or be subnormal.
  BitsOf<V> n = hn::IfThenZeroElse(mask_for<BitsOf<V>>(vanishes), octaves.offset_n);
  BitsOf<V> half = hn::ShiftRight<1>(n);
  V halfway = hn::Mul(hn::IfThenZeroElse(vanishes, x), from_exponent<V>(half));
  return hn::Mul(halfway, from_exponent<V>(hn::Sub(n, half)));
#endif
}

template <class V>
HWY_INLINE V small_expm1(V x) {
  return fma(polynomial(x, Constants<V>::kExp), square(x), x);
}

// For x up to kExpHighest.
template <class V>
HWY_INLINE V bounded_exp(V x) {
  V one = splat<V>(1);
  Octaves<V> octaves = split_octaves(x, 2 * kBias<V>);
  V rest = octaves.exact_rest();
  V near_one = fma(fma(polynomial(rest, Constants<V>::kExp), rest, one), rest, one);
  return scale(near_one, octaves, hn::Lt(x, splat<V>(kExpLowest<V>)));
}

template <class V>
HWY_INLINE V exp(V x) {
  return bounded_exp(smaller(splat<V>(kExpHighest<V>), x));
}

template <class V>
HWY_INLINE V expm1(V x) {
  V bounded = larger(splat<V>(-kExpNegligible<V>), smaller(splat<V>(kExpHighest<V>), x));
  // Half the result comes first, since 2^n overflows sooner than the result does.
  Octaves<V> octaves = split_octaves(bounded, kBias<V> - 1);
  V power = from_exponent<V>(octaves.offset_n);
  V half = fma(power, small_expm1(octaves.exact_rest()), hn::Sub(power, splat<V>(0.5)));
  auto is_tiny = hn::Lt(hn::Abs(x), splat<V>(Limits<V>::epsilon() / 4));
  return hn::IfThenElse(is_tiny, x, hn::Add(half, half));
}

// 1 - exp(x), for x from -2 kExpNegligible to 0. The rest needs no second part of log(2): as n
// grows, the result depends on it less.
template <class V>
HWY_INLINE V one_minus_exp(V x) {
  Octaves<V> octaves = split_octaves(x, kBias<V>);
  V power = from_exponent<V>(octaves.offset_n);
  return fnma(power, small_expm1(octaves.rest), hn::Sub(splat<V>(1), power));
}

template <class V>
HWY_INLINE V tanh(V x) {
  V twice = smaller(splat<V>(kExpNegligible<V>), hn::Abs(hn::Add(x, x)));
  Octaves<V> octaves = split_octaves(twice, kBias<V>);
  V power = from_exponent<V>(octaves.offset_n);
  V grown = fma(power, small_expm1(octaves.rest), hn::Sub(power, splat<V>(1)));
  return hn::CopySignToAbs(hn::Div(grown, hn::Add(grown, splat<V>(2))), x);
}

template <class V>
HWY_INLINE V sigmoid(V x) {
  V one = splat<V>(1);
  V small = bounded_exp(hn::Or(x, splat<V>(-0.0)));
  return hn::Div(hn::IfThenElse(hn::Lt(x, splat<V>(0)), small, one), hn::Add(one, small));
}

// One formula for every x: -log(1 - erf(x)) / x is smooth enough for a short polynomial.
template <class V>
HWY_INLINE V erf(V x) {
  V size = smaller(splat<V>(Constants<V>::kErfLimit), hn::Abs(x));
  V exponent = hn::Neg(fma(polynomial(size, Constants<V>::kErf), size, size));
  return hn::CopySignToAbs(one_minus_exp(exponent), x);
}

// x = 2^exponent (1 + fraction), where 1 + fraction is between sqrt(1/2) and sqrt(2).
template <class V>
struct Binade {
  V exponent;
  V fraction;
};

// For positive normal numbers.
template <class V>
HWY_INLINE Binade<V> split_normal(V x) {
  using Bits = BitsOf<V>;
  constexpr LaneOf<V> kWhole = 1 / Limits<V>::epsilon();  // Its lowest bit is worth 1.
  Bits lowest = bits_of(splat<V>(std::numbers::sqrt2_v<LaneOf<V>> / 2));
  Bits shifted = hn::Add(bits_of(x), hn::Sub(bits_of(splat<V>(1)), lowest));
  Bits fraction_mask = splat<Bits>((LaneOf<Bits>{1} << kFractionBits<V>)-1);
  V near_one = reinterpret<V>(hn::Add(hn::And(shifted, fraction_mask), lowest));
  V biased = hn::Or(reinterpret<V>(hn::ShiftRight<kFractionBits<V>>(shifted)), splat<V>(kWhole));
  return {hn::Sub(biased, splat<V>(kWhole + kBias<V>)), hn::Sub(near_one, splat<V>(1))};
}

// For any x. Where log(x) is not finite, the exponent is that value and the fraction is finite.
template <class V>
HWY_INLINE Binade<V> split_binade(V x) {
  V infinity = splat<V>(Limits<V>::infinity());
  auto is_small = hn::Lt(x, splat<V>(Limits<V>::min()));
  auto is_bounded = hn::Lt(x, infinity);
  if (HWY_LIKELY(hn::AllTrue(hn::DFromV<V>(), hn::AndNot(is_small, is_bounded)))) {
    return split_normal(x);
  }
  V enlarged = hn::Mul(x, splat<V>(1 / Limits<V>::epsilon()));
  auto [exponent, fraction] = split_normal(hn::IfThenElse(is_small, enlarged, x));
  exponent = hn::Sub(exponent, hn::IfThenElseZero(is_small, splat<V>(kFractionBits<V>)));
  exponent = hn::IfThenElse(hn::Eq(x, splat<V>(0)), hn::Neg(infinity), exponent);
  exponent = hn::IfThenElse(hn::Lt(x, splat<V>(0)), splat<V>(Limits<V>::quiet_NaN()), exponent);
  return {hn::IfThenElse(is_bounded, exponent, x), fraction};
}

// log(1 + x) - x. In f64 a division costs less than the longer polynomial would.
template <class V>
HWY_INLINE V log1p_tail(V x, V addend) {
  if constexpr (sizeof(LaneOf<V>) == sizeof(float)) {
    return fma(polynomial(x, Constants<V>::kLog), square(x), addend);
  } else {
    // log(1 + x) = 2 atanh(ratio), and 2 ratio = x - x ratio.
    V ratio = hn::Div(x, hn::Add(x, splat<V>(2)));
    V squared = square(ratio);
    V series = polynomial(squared, Constants<V>::kAtanh);
    return fnma(ratio, fnma(hn::Add(squared, squared), series, x), addend);
  }
}

// log(x) + correction, for a correction that is small beside it. The part of log(2) that is left
// out is worth less than half a unit in the last place.
template <class V>
HWY_INLINE V corrected_log(V x, V correction) {
  auto [exponent, fraction] = split_binade(x);
  V small = hn::Add(fraction, log1p_tail(fraction, correction));
  return fma(exponent, splat<V>(Constants<V>::kLn2[0]), small);
}

template <class V>
HWY_INLINE V log(V x) {
  return corrected_log(x, splat<V>(-0.0));
}

template <class V>
HWY_INLINE V log1p(V x) {
  V one = splat<V>(1);
  V sum = hn::Add(x, one);
  V lost = hn::Div(hn::Sub(x, hn::Sub(sum, one)), sum);
  V result = corrected_log(sum, hn::IfThenElseZero(hn::IsFinite(lost), lost));
  return hn::IfThenElse(hn::Eq(sum, one), x, result);
}

// A sum that is not rounded, for twice the precision.
template <class V>
struct Unrounded {
  V high;
  V low;
};

// For |a| at least |b|, or a = 0.
template <class V>
HWY_INLINE Unrounded<V> exact_sum(V a, V b) {
  V high = hn::Add(a, b);
  return {high, hn::Add(hn::Sub(a, high), b)};
}

template <class V>
HWY_INLINE Unrounded<V> fine_sum(const Unrounded<V>& a, const Unrounded<V>& b) {
  auto [high, low] = exact_sum(a.high, b.high);
  return exact_sum(high, hn::Add(low, hn::Add(a.low, b.low)));
}

template <class V>
HWY_INLINE Unrounded<V> fine_product(const Unrounded<V>& a, const Unrounded<V>& b) {
  V high = hn::Mul(a.high, b.high);
  return {high, fma(a.high, b.low, fma(a.low, b.high, fma(a.high, b.high, hn::Neg(high))))};
}

// log(x), with the eleven or more extra bits that multiplying by a large exponent uses up.
template <class V>
HWY_INLINE Unrounded<V> fine_log(V x) {
  using Fine = Unrounded<V>;
  auto [exponent, fraction] = split_binade(x);
  Fine divisor = exact_sum(splat<V>(2), fraction);
  V rough = hn::Div(fraction, divisor.high);
  V rest = fnma(rough, divisor.low, fnma(rough, divisor.high, fraction));
  Fine ratio = {rough, hn::Div(rest, divisor.high)};
  Fine squared = fine_product(ratio, ratio);
  V tail = fma(polynomial(squared.high, Constants<V>::kFineAtanh), squared.high,
               splat<V>(Constants<V>::kThird[1]));
  Fine series = exact_sum(splat<V>(Constants<V>::kThird[0]), tail);
  Fine half = fine_sum(ratio, fine_product(fine_product(squared, ratio), series));
  Fine ln2 = {splat<V>(Constants<V>::kLn2[0]), splat<V>(Constants<V>::kLn2[1])};
  Fine sum = fine_sum(fine_product(Fine{exponent, splat<V>(0)}, ln2),
                      Fine{hn::Add(half.high, half.high), hn::Add(half.low, half.low)});
  return {hn::IfThenElse(hn::IsFinite(exponent), sum.high, exponent), sum.low};
}

// Errs by well under half a unit before its last rounding, so exact powers come out exact.
template <class V>
HWY_INLINE V fine_exp(const Unrounded<V>& x) {
  auto overflows = hn::Gt(x.high, splat<V>(kExpHighest<V>));
  Octaves<V> octaves = split_octaves(smaller(splat<V>(kExpHighest<V>), x.high), 2 * kBias<V>);
  V low = fnma(octaves.n, splat<V>(Constants<V>::kLn2[1]), hn::IfThenZeroElse(overflows, x.low));
  V rest = hn::Add(octaves.rest, low);
  Unrounded<V> linear = exact_sum(splat<V>(1), octaves.rest);
  V tail = fma(polynomial(rest, Constants<V>::kExp), square(rest), hn::Add(linear.low, low));
  return scale(hn::Add(linear.high, tail), octaves, hn::Lt(x.high, splat<V>(kExpLowest<V>)));
}

template <class V>
HWY_INLINE V pow(V x, V y) {
  V zero = splat<V>(0);
  V one = splat<V>(1);
  V result = fine_exp(fine_product(fine_log(hn::Abs(x)), Unrounded<V>{y, zero}));
  result = hn::IfThenElse(hn::And(hn::Eq(hn::Abs(x), one), hn::IsInf(y)), one, result);

  V half = hn::Mul(y, splat<V>(0.5));
  auto is_whole = hn::Eq(round_inward(y), y);
  auto is_odd = hn::AndNot(hn::Eq(round_inward(half), half), is_whole);
  result = hn::Or(result, hn::IfThenElseZero(is_odd, sign_of(x)));
  auto is_complex = hn::AndNot(is_whole, hn::And(hn::Lt(x, zero), hn::IsFinite(x)));
  result = hn::IfThenElse(is_complex, splat<V>(Limits<V>::quiet_NaN()), result);
  return hn::IfThenElse(hn::Or(hn::Eq(x, one), hn::Eq(y, zero)), one, result);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
