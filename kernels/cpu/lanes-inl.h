// Vectors, and the few operations on them that Highway lacks or defines differently at different
// levels. Like every -inl.h file, this is read once for each level: see per_level.h.

#if defined(TENON_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_LANES_INL_H
#undef TENON_LANES_INL_H
#else
#define TENON_LANES_INL_H
#endif

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "kernels/cpu/per_level.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
template <class V>
using LaneOf = hn::TFromV<V>;
template <class V>
using BitsOf = Vector<hwy::MakeUnsigned<LaneOf<V>>>;
template <class V>
using Limits = std::numeric_limits<LaneOf<V>>;

template <class T>
inline constexpr int64_t kLanes = hn::MaxLanes(Tag<T>());
inline constexpr bool kOneLane = HWY_TARGET == HWY_SCALAR;

template <class V>
HWY_INLINE V splat(LaneOf<V> value) {
  return hn::Set(hn::DFromV<V>(), value);
}

template <class To, class From>
HWY_INLINE To reinterpret(From vector) {
  return hn::BitCast(hn::DFromV<To>(), vector);
}

template <class V>
HWY_INLINE BitsOf<V> bits_of(V vector) {
  return reinterpret<BitsOf<V>>(vector);
}

template <class V, class Mask>
HWY_INLINE auto mask_for(Mask mask) {
  return hn::RebindMask(hn::DFromV<V>(), mask);
}

template <class V>
HWY_INLINE auto is_negative(V vector) {
  using Signed = Vector<hwy::MakeSigned<LaneOf<V>>>;
  return mask_for<V>(hn::Lt(reinterpret<Signed>(vector), splat<Signed>(0)));
}

template <class V>
HWY_INLINE V sign_of(V vector) {
  return hn::And(vector, splat<V>(-0.0));
}

// a > b ? a : b, so b if either is NaN. x86 has exactly that instruction.
template <class V>
HWY_INLINE V larger(V a, V b) {
  if constexpr (HWY_ARCH_X86 && !kOneLane) return hn::Max(a, b);
  return hn::IfThenElse(hn::Gt(a, b), a, b);
}

// a < b ? a : b.
template <class V>
HWY_INLINE V smaller(V a, V b) {
  if constexpr (HWY_ARCH_X86 && !kOneLane) return hn::Min(a, b);
  return hn::IfThenElse(hn::Lt(a, b), a, b);
}

// a * b + c with an exact product, on which range reductions rely.
template <class V>
HWY_INLINE V fma(V a, V b, V c) {
  if constexpr (!kOneLane) {
    return hn::MulAdd(a, b, c);
  } else if constexpr (sizeof(LaneOf<V>) == sizeof(float)) {
    return splat<V>(static_cast<float>(double{hn::GetLane(a)} * hn::GetLane(b) + hn::GetLane(c)));
  } else {
    return splat<V>(std::fma(hn::GetLane(a), hn::GetLane(b), hn::GetLane(c)));
  }
}

// c - a * b, likewise.
template <class V>
HWY_INLINE V fnma(V a, V b, V c) {
  if constexpr (kOneLane) return fma(hn::Neg(a), b, c);
  return hn::NegMulAdd(a, b, c);
}

// Whether the level has masked loads and stores for D, which touch no memory in the other lanes.
template <class D>
inline constexpr bool kHasMaskedAccess = HWY_TARGET == HWY_AVX3 ||
                                         (HWY_TARGET == HWY_AVX2 && sizeof(hn::TFromD<D>) >= 4);

// Reads only the first `count` lanes, and gives zeros in the rest.
template <class D>
HWY_INLINE hn::Vec<D> load_first(D tag, const hn::TFromD<D>* from, int64_t count) {
  if constexpr (kHasMaskedAccess<D>) {
    return hn::MaskedLoad(hn::FirstN(tag, static_cast<size_t>(count)), tag, from);
  } else {
    hn::TFromD<D> lanes[hn::MaxLanes(D())] = {};
    std::memcpy(lanes, from, static_cast<size_t>(count) * sizeof(*from));
    return hn::LoadU(tag, lanes);
  }
}

template <class D>
HWY_INLINE void store_first(hn::Vec<D> vector, D tag, hn::TFromD<D>* to, int64_t count) {
  if constexpr (kHasMaskedAccess<D>) {
    hn::BlendedStore(vector, hn::FirstN(tag, static_cast<size_t>(count)), tag, to);
  } else {
    hn::TFromD<D> lanes[hn::MaxLanes(D())];
    hn::StoreU(vector, tag, lanes);
    std::memcpy(to, lanes, static_cast<size_t>(count) * sizeof(*to));
  }
}

// A vector's lanes in memory, for the rare cases that have no vector form.
template <class V>
struct LaneArray {
  HWY_INLINE explicit LaneArray(V vector) { hn::StoreU(vector, hn::DFromV<V>(), lanes); }
  HWY_INLINE V vector() const { return hn::LoadU(hn::DFromV<V>(), lanes); }

  LaneOf<V> lanes[kLanes<LaneOf<V>>];
};

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
