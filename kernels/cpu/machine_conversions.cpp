// The elementwise machine's casts.
#include "base/dtype.h"
#include "kernels/cpu/machine.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/machine_conversions.cpp"
#include "kernels/cpu/per_level.h"

#include "kernels/cpu/arithmetic-inl.h"
#include "kernels/cpu/half-inl.h"
#include "kernels/cpu/machine-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using F32 = Vector<float>;
using F64 = Vector<double>;
using I32 = Vector<int32_t>;
using I64 = Vector<int64_t>;
using U64 = Vector<uint64_t>;

template <class To, class From>
HWY_INLINE Vector<To> promote(Register value) {
  return hn::PromoteTo(Tag<To>(), condense<From, uint64_t>(value));
}

HWY_INLINE Register f64_to_f32(F64 x) {
  // With one lane, Highway turns overflow into the largest finite number.
  if constexpr (kOneLane) return to_register(splat<F32>(static_cast<float>(hn::GetLane(x))));
  return spread<uint64_t>(hn::DemoteTo(DenseTag<float, uint64_t>(), x));
}

HWY_INLINE U64 low_half_twice(U64 x) {
  U64 high = hn::ShiftLeft<32>(x);
  return hn::Or(high, hn::ShiftRight<32>(high));
}

HWY_INLINE F32 round_to_f16(F32 x) { return widen_f16(narrow_to_f16(x)); }

template <class V>
HWY_INLINE auto to_float(V x) {
  return hn::ConvertTo(Tag<hwy::MakeFloat<LaneOf<V>>>(), x);
}

// Rounding to f64 and again to f32 could break a tie that was none. So in a number too long for
// f64, the lowest bits are first replaced by one that says whether any of them was set.
template <class V>
HWY_INLINE Register long_to_f32(V x) {
  V low = splat<V>(0x7FF);
  V sticky = hn::AndNot(low, hn::Or(x, hn::Add(hn::And(x, low), low)));
  auto is_long = mask_for<V>(hn::Gt(hn::Abs(to_float(x)), splat<F64>(0x1p52)));
  return f64_to_f32(to_float(hn::IfThenElse(is_long, sticky, x)));
}

template <class V>
HWY_INLINE auto to_signed(V x) {
  using Signed = Vector<hwy::MakeSigned<LaneOf<V>>>;
  V end = splat<V>(-static_cast<LaneOf<V>>(Limits<Signed>::min()));
  Signed fitting =
      hn::ConvertTo(hn::DFromV<Signed>(), hn::IfThenElseZero(hn::Lt(hn::Abs(x), end), x));
  fitting = hn::IfThenElse(mask_for<Signed>(hn::Ge(x, end)), splat<Signed>(Limits<Signed>::max()),
                           fitting);
  return hn::IfThenElse(mask_for<Signed>(hn::Le(x, hn::Neg(end))),
                        splat<Signed>(Limits<Signed>::min()), fitting);
}

HWY_INLINE I64 f64_to_u64(F64 x) {
  F64 half_range = splat<F64>(0x1p63);
  F64 upper = hn::IfThenElseZero(hn::Ge(x, half_range), half_range);
  I64 top_bit = reinterpret<I64>(sign_of(less(splat<F64>(0), upper)));
  return hn::Or(to_signed(hn::Sub(relu(x), upper)), top_bit);
}

Routines convert(Conversion conversion) {
  // clang-format off
  switch (conversion) {
    case Conversion::kF32ToF64: return unary<Register, promote<double, float>>();
    case Conversion::kF64ToF32: return unary<F64, f64_to_f32>();
    case Conversion::kF32ToF16: return unary<F32, round_to_f16>();
    case Conversion::kF32ToBf16: return unary<F32, round_to_bf16<F32>>();
    case Conversion::kI32ToF32: return unary<I32, to_float<I32>>();
    case Conversion::kI64ToF32: return unary<I64, long_to_f32<I64>>();
    case Conversion::kU64ToF32: return unary<U64, long_to_f32<U64>>();
    case Conversion::kI64ToF64: return unary<I64, to_float<I64>>();
    case Conversion::kU64ToF64: return unary<U64, to_float<U64>>();
    case Conversion::kF64ToI64: return unary<F64, to_signed<F64>>();
    case Conversion::kF64ToU64: return unary<F64, f64_to_u64>();
    case Conversion::kI32ToI64: return unary<Register, promote<int64_t, int32_t>>();
    case Conversion::kI64ToI32: return unary<U64, low_half_twice>();
  }
  // clang-format on
  return {};
}

template <class V>
HWY_INLINE V is_not_zero(V x) {
  return not_equal(x, splat<V>(0));
}

Routines to_bool(DType dtype) {
  if (dtype == DType::kF32) return unary<F32, is_not_zero<F32>>();
  if (dtype == DType::kF64) return unary<F64, is_not_zero<F64>>();
  return dtype == DType::kI32 ? unary<I32, is_not_zero<I32>>() : unary<I64, is_not_zero<I64>>();
}

template <class V>
HWY_INLINE V one_if(V mask) {
  return hn::And(mask, splat<V>(1));
}

Routines from_bool(DType dtype) {
  if (dtype == DType::kF32) return unary<F32, one_if<F32>>();
  if (dtype == DType::kF64) return unary<F64, one_if<F64>>();
  return dtype == DType::kI32 ? unary<I32, one_if<I32>>() : unary<I64, one_if<I64>>();
}

template <class T, class V>
struct Wrap {
  static HWY_INLINE V apply(V x) {
    constexpr int kSpare = 8 * (sizeof(LaneOf<V>) - sizeof(T));
    if constexpr (std::is_signed_v<T>) return hn::ShiftRight<kSpare>(hn::ShiftLeft<kSpare>(x));
    return hn::And(x, splat<V>(std::numeric_limits<T>::max()));
  }
};

template <class T, class V>
struct Saturate {
  static HWY_INLINE V apply(V x) {
    return larger(splat<V>(std::numeric_limits<T>::min()),
                  smaller(splat<V>(std::numeric_limits<T>::max()), x));
  }
};

template <class T>
HWY_INLINE I32 f32_to_narrow(F32 x) {
  if constexpr (std::is_signed_v<T>) x = hn::IfThenElseZero(hn::Eq(x, x), x);
  x = larger(x, splat<F32>(std::numeric_limits<T>::min()));
  return hn::ConvertTo(Tag<int32_t>(), smaller(x, splat<F32>(std::numeric_limits<T>::max())));
}

Routines from_f32(DType dtype) {
  if (dtype == DType::kI8) return unary<F32, f32_to_narrow<int8_t>>();
  if (dtype == DType::kU8) return unary<F32, f32_to_narrow<uint8_t>>();
  if (dtype == DType::kI16) return unary<F32, f32_to_narrow<int16_t>>();
  if (dtype == DType::kU16) return unary<F32, f32_to_narrow<uint16_t>>();
  return unary<F32, to_signed<F32>>();
}

template <template <class, class> class Fit>
Routines fit(DType dtype) {
  // clang-format off
  switch (dtype) {
    case DType::kI8: return unary<I32, Fit<int8_t, I32>::apply>();
    case DType::kU8: return unary<I32, Fit<uint8_t, I32>::apply>();
    case DType::kI16: return unary<I32, Fit<int16_t, I32>::apply>();
    case DType::kU16: return unary<I32, Fit<uint16_t, I32>::apply>();
    case DType::kI32: return unary<I64, Fit<int32_t, I64>::apply>();
    case DType::kU32: return unary<I64, Fit<uint32_t, I64>::apply>();
    default: return {};
  }
  // clang-format on
}

constexpr Conversions kConversions = {convert,  to_bool,   from_bool,
                                      from_f32, fit<Wrap>, fit<Saturate>};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

const Conversions& machine_conversions(Simd level) { return TENON_AT_LEVEL(level, kConversions); }

}  // namespace tenon::cpu
#endif
