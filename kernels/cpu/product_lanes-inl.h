// The vectors that matrix products and convolutions compute with, loaded from and stored to bytes.
// Include <cstring>, <type_traits> and base/scalar.h before per_level.h, and this after it.
#if defined(TENON_PRODUCT_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_PRODUCT_LANES_INL_H
#undef TENON_PRODUCT_LANES_INL_H
#else
#define TENON_PRODUCT_LANES_INL_H
#endif

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE::products {

using F16 = hwy::float16_t;
using Bf16 = hwy::bfloat16_t;
// Unsigned, so that it wraps.
using Integer = uint64_t;

// Not every level can multiply vectors of 64-bit integers, so those go one at a time.
template <class T>
using Tag = std::conditional_t<std::is_same_v<T, Integer>, hn::FixedTag<T, 1>, hn::ScalableTag<T>>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
template <class T>
constexpr int64_t kLanes = hn::MaxLanes(Tag<T>());
template <class T>
constexpr int64_t kSize = sizeof(T);
template <class T>
constexpr int64_t kVectorBytes = kLanes<T>* kSize<T>;

// Hides where a value came from. Otherwise g++ derives more counters from a loop's addresses than
// it has general registers, and parks them in vector registers, whose moves compete with
// arithmetic.
template <class Value>
HWY_INLINE Value opaque(Value value) {
  asm("" : "+r"(value));
  return value;
}

template <class T>
HWY_INLINE Vector<T> multiply_add(Vector<T> a, Vector<T> b, Vector<T> sum) {
  if constexpr (std::is_same_v<T, Integer>) {
    return hn::Add(sum, hn::Set(Tag<T>(), hn::GetLane(a) * hn::GetLane(b)));
  } else {
    return hn::MulAdd(a, b, sum);
  }
}

template <class T, class Stored>
HWY_INLINE T read(const std::byte* from) {
  std::conditional_t<sizeof(Stored) == 2, uint16_t, Stored> value;
  std::memcpy(&value, from, sizeof(value));
  if constexpr (std::is_same_v<Stored, F16>) return float_from_f16(value);
  if constexpr (std::is_same_v<Stored, Bf16>) return float_from_bf16(value);
  return value;
}

// Loads a vector, widening it if it is stored in half precision.
template <class Stored, class D>
HWY_INLINE hn::Vec<D> load_as(D d, const std::byte* from) {
  const auto* elements = reinterpret_cast<const Stored*>(from);
  if constexpr (std::is_same_v<Stored, hn::TFromD<D>>) {
    return hn::LoadU(d, elements);
  } else if constexpr (HWY_TARGET == HWY_SCALAR) {
    return hn::Set(d, read<float, Stored>(from));  // Highway's own loses infinities.
  } else {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<Stored, D>(), elements));
  }
}

template <class T, class Stored = T>
HWY_INLINE Vector<T> load(const std::byte* from) {
  return load_as<Stored>(Tag<T>(), from);
}

// The first `count` elements, and zeros after them.
template <class T, class Stored = T>
HWY_INLINE Vector<T> load_first(const std::byte* from, int64_t count) {
  Tag<T> d;
  if constexpr (!HWY_MEM_OPS_MIGHT_FAULT && std::is_same_v<T, Stored>) {
    return hn::MaskedLoad(hn::FirstN(d, count), d, reinterpret_cast<const T*>(from));
  } else {
    std::byte padded[kVectorBytes<T>] = {};
    std::memcpy(padded, from, count * sizeof(Stored));
    return load<T, Stored>(padded);
  }
}

template <class T>
HWY_INLINE void store(Vector<T> vector, std::byte* to) {
  hn::StoreU(vector, Tag<T>(), reinterpret_cast<T*>(to));
}

}  // namespace tenon::cpu::HWY_NAMESPACE::products
HWY_AFTER_NAMESPACE();

#endif
