// The element types under the names that base/dtype.h prints, conversions between them, and
// vectors of them. NVIDIA's headers for halves would add half again to the time of a compilation.
#pragma once

// Generated sources hold no directive, so that several can be joined into one program.
#define TENON_UNROLL _Pragma("unroll")

namespace tenon::cuda {

using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;

struct f16 {
  u16 bits;
};

struct bf16 {
  u16 bits;
};

template <class A, class B>
constexpr bool kIsSame = false;
template <class T>
constexpr bool kIsSame<T, T> = true;

template <class T>
constexpr bool kIsFloat = kIsSame<T, f32> || kIsSame<T, f64>;
template <class T>
constexpr bool kIsSigned = T(-1) < T(0);

template <class To, class From>
__device__ To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(to));
  return to;
}

// Infinity, for a float.
template <class T>
__device__ T highest() {
  if constexpr (kIsFloat<T>) {
    return __int_as_float(0x7F800000);
  } else {
    return static_cast<T>(~0ULL >> (64 - 8 * sizeof(T) + kIsSigned<T>));
  }
}

template <class T>
__device__ T lowest() {
  if constexpr (kIsFloat<T>) {
    return -highest<T>();
  } else {
    return static_cast<T>(~highest<T>());
  }
}

__device__ inline f32 widen(f16 x) {
  f32 wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x.bits));
  return wide;
}

__device__ inline f32 widen(bf16 x) { return __uint_as_float(u32{x.bits} << 16); }

__device__ inline f16 round_to_f16(f32 x) {
  f16 half;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half.bits) : "f"(x));
  return half;
}

__device__ inline bf16 round_to_bf16(f32 x) {
  bf16 half;
#if __CUDA_ARCH__ >= 800
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(half.bits) : "f"(x));
#else
  u32 bits = __float_as_uint(x);
  half.bits = x != x ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
#endif
  return half;
}

// Opcode::kCast. A half is reached through f32.
template <class To, class From>
__device__ To convert(From x) {
  if constexpr (kIsSame<To, From>) {
    return x;
  } else if constexpr (kIsSame<From, f16> || kIsSame<From, bf16>) {
    return convert<To>(widen(x));
  } else if constexpr (kIsSame<To, f16>) {
    return round_to_f16(static_cast<f32>(x));
  } else if constexpr (kIsSame<To, bf16>) {
    return round_to_bf16(static_cast<f32>(x));
  } else if constexpr (kIsFloat<From> && !kIsFloat<To> && !kIsSame<To, bool>) {
    if (x != x) return 0;
    if (x <= static_cast<From>(lowest<To>())) return lowest<To>();
    return x >= static_cast<From>(highest<To>()) ? highest<To>() : static_cast<To>(x);
  } else {
    return static_cast<To>(x);
  }
}

// Consecutive elements, aligned so that one instruction moves up to 16 bytes of them.
template <class T, int kWidth>
struct alignas(sizeof(T) * kWidth < 16 ? sizeof(T) * kWidth : 16) Lanes {
  __device__ T& operator[](int lane) { return lanes[lane]; }
  __device__ const T& operator[](int lane) const { return lanes[lane]; }

  T lanes[kWidth];
};

// What kernels that only move data take for an element of 16 bytes.
using u128 = Lanes<u64, 2>;

template <int kWidth, class T>
__device__ Lanes<T, kWidth> splat(T value) {
  Lanes<T, kWidth> lanes;
  TENON_UNROLL
  for (int lane = 0; lane < kWidth; ++lane) lanes[lane] = value;
  return lanes;
}

// These two need an address that is aligned as the lanes are.
template <int kWidth, class T>
__device__ Lanes<T, kWidth> load(const T* from) {
  return *reinterpret_cast<const Lanes<T, kWidth>*>(from);
}

template <class T, int kWidth>
__device__ void store(T* to, const Lanes<T, kWidth>& lanes) {
  *reinterpret_cast<Lanes<T, kWidth>*>(to) = lanes;
}

// And these two do not.
template <int kWidth, class T>
__device__ Lanes<T, kWidth> load_each(const T* from) {
  Lanes<T, kWidth> lanes;
  TENON_UNROLL
  for (int lane = 0; lane < kWidth; ++lane) lanes[lane] = from[lane];
  return lanes;
}

template <class T, int kWidth>
__device__ void store_each(T* to, const Lanes<T, kWidth>& lanes, int step) {
  TENON_UNROLL
  for (int lane = 0; lane < kWidth; ++lane) to[lane * step] = lanes[lane];
}

}  // namespace tenon::cuda
