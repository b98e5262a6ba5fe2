// Conversions between f32 and the two 16-bit floats, with the bits that base/scalar.h gives.

#if defined(TENON_HALF_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_HALF_INL_H
#undef TENON_HALF_INL_H
#else
#define TENON_HALF_INL_H
#endif

#include "kernels/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// Elsewhere, Highway's conversions mishandle infinities or do not round to nearest.
inline constexpr bool kHasF16c = HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3;

// Drops the lowest kCount bits, rounding to nearest with ties to even.
template <int kCount, class Bits>
HWY_INLINE Bits shift_to_nearest_even(Bits bits) {
  Bits odd = hn::And(hn::ShiftRight<kCount>(bits), splat<Bits>(1));
  return hn::ShiftRight<kCount>(hn::Add(hn::Add(bits, odd), splat<Bits>((1 << (kCount - 1)) - 1)));
}

inline constexpr uint32_t kF16BiasGap = (127 - 15) << 23;

// From a vector of uint16_t.
template <class Halves>
HWY_INLINE auto widen_f16(Halves halves) {
  hn::Rebind<float, hn::DFromV<Halves>> floats;
  if constexpr (kHasF16c) {
    return hn::PromoteTo(floats,
                         hn::BitCast(hn::Rebind<hwy::float16_t, decltype(floats)>(), halves));
  } else {
    using V = hn::Vec<decltype(floats)>;
    auto bits = hn::PromoteTo(hn::RebindToUnsigned<decltype(floats)>(), halves);
    using Bits = decltype(bits);
    Bits size = hn::And(bits, splat<Bits>(0x7FFF));
    Bits gap = splat<Bits>(kF16BiasGap);
    Bits normal = hn::Add(hn::ShiftLeft<13>(size), gap);
    normal = hn::Add(normal, hn::IfThenElseZero(hn::Gt(size, splat<Bits>(0x7BFF)), gap));
    // The lowest bit of a half is worth as much as that of a subnormal f16.
    V subnormal = hn::Sub(hn::Or(reinterpret<V>(size), splat<V>(0.5F)), splat<V>(0.5F));
    Bits result =
        hn::IfThenElse(hn::Lt(size, splat<Bits>(0x400)), reinterpret<Bits>(subnormal), normal);
    return reinterpret<V>(hn::Or(result, hn::ShiftLeft<16>(hn::Xor(bits, size))));
  }
}

// To a vector of uint16_t.
template <class V>
HWY_INLINE auto narrow_to_f16(V x) {
  hn::Rebind<uint16_t, hn::DFromV<V>> halves;
  if constexpr (kHasF16c) {
    return hn::BitCast(halves, hn::DemoteTo(hn::Rebind<hwy::float16_t, decltype(halves)>(), x));
  } else {
    using Bits = hn::Vec<hn::RebindToUnsigned<hn::DFromV<V>>>;
    V size = hn::Abs(x);
    Bits bits = reinterpret<Bits>(size);
    Bits normal = shift_to_nearest_even<13>(hn::Sub(bits, splat<Bits>(kF16BiasGap)));
    Bits subnormal = hn::And(reinterpret<Bits>(hn::Add(size, splat<V>(0.5F))), splat<Bits>(0x7FF));
    Bits nan = hn::Or(hn::And(hn::ShiftRight<13>(bits), splat<Bits>(0x3FF)), splat<Bits>(0x7E00));
    Bits result = hn::IfThenElse(mask_for<Bits>(hn::Lt(size, splat<V>(0x1p-14F))), subnormal,
                                 hn::Min(normal, splat<Bits>(0x7C00)));
    result = hn::IfThenElse(mask_for<Bits>(hn::IsNaN(x)), nan, result);
    return hn::TruncateTo(halves,
                          hn::Or(result, hn::ShiftRight<16>(reinterpret<Bits>(sign_of(x)))));
  }
}

// The nearest f32 whose lower half is zero.
template <class V>
HWY_INLINE V round_to_bf16(V x) {
  using Bits = BitsOf<V>;
  Bits nan = hn::Or(hn::ShiftRight<16>(bits_of(x)), splat<Bits>(0x40));
  Bits half =
      hn::IfThenElse(mask_for<Bits>(hn::IsNaN(x)), nan, shift_to_nearest_even<16>(bits_of(x)));
  return reinterpret<V>(hn::ShiftLeft<16>(half));
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
