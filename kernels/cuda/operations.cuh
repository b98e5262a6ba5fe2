// The elementwise operations, on bool, i32, i64, u64, f32 and f64. base/opcode.h defines them, and
// they have its names. Long ones stay out of line, so that a program compiles each only once.
#pragma once

#include "types.cuh"

namespace tenon::cuda::op {

// Overflow is undefined on signed types, so their arithmetic takes place on unsigned ones.
template <class T>
__device__ auto wrapping(T x) {
  if constexpr (kIsSame<T, i32>) {
    return static_cast<u32>(x);
  } else if constexpr (kIsSame<T, i64>) {
    return static_cast<u64>(x);
  } else {
    return x;
  }
}

// clang-format off
template <class T> __device__ T neg(T a) { return -wrapping(a); }
template <class T> __device__ T add(T a, T b) { return wrapping(a) + wrapping(b); }
template <class T> __device__ T sub(T a, T b) { return wrapping(a) - wrapping(b); }
template <class T> __device__ T mul(T a, T b) { return wrapping(a) * wrapping(b); }
template <class T> __device__ T div(T a, T b) { return a / b; }
template <class T> __device__ T relu(T a) { return a < T(0) ? T(0) : a; }
template <class T> __device__ T copy_sign(T a, T b) { return ::copysign(a, b); }

template <class T> __device__ T bit_not(T a) { return a ^ T(-1); }
template <class T> __device__ T bit_and(T a, T b) { return a & b; }
template <class T> __device__ T bit_or(T a, T b) { return a | b; }
template <class T> __device__ T bit_xor(T a, T b) { return a ^ b; }

template <class T> __device__ bool equal(T a, T b) { return a == b; }
template <class T> __device__ bool not_equal(T a, T b) { return a != b; }
template <class T> __device__ bool less(T a, T b) { return a < b; }
template <class T> __device__ bool less_equal(T a, T b) { return a <= b; }
template <class T> __device__ T select(bool condition, T a, T b) { return condition ? a : b; }

template <class T> __device__ T sqrt(T a) { return ::sqrt(a); }
template <class T> __device__ T exp(T a) { return ::exp(a); }
template <class T> __device__ T expm1(T a) { return ::expm1(a); }
template <class T> __device__ T log(T a) { return ::log(a); }
template <class T> __device__ T log1p(T a) { return ::log1p(a); }
template <class T> __device__ T asin(T a) { return ::asin(a); }
template <class T> __device__ T acos(T a) { return ::acos(a); }
template <class T> __device__ T atan(T a) { return ::atan(a); }
template <class T> __device__ T tanh(T a) { return ::tanh(a); }
template <class T> __device__ T erf(T a) { return ::erf(a); }
template <class T> __device__ T floor(T a) { return ::floor(a); }
template <class T> __device__ T ceil(T a) { return ::ceil(a); }
template <class T> __device__ T round(T a) { return ::rint(a); }
template <class T> __device__ T trunc(T a) { return ::trunc(a); }
template <class T> __device__ __noinline__ T sin(T a) { return ::sin(a); }
template <class T> __device__ __noinline__ T cos(T a) { return ::cos(a); }
template <class T> __device__ __noinline__ T tan(T a) { return ::tan(a); }
template <class T> __device__ __noinline__ T atan2(T a, T b) { return ::atan2(a, b); }
// clang-format on

template <class T>
__device__ T abs(T a) {
  if constexpr (kIsFloat<T>) {
    return ::fabs(a);
  } else {
    return a < T(0) ? neg(a) : a;
  }
}

template <class T>
__device__ T sigmoid(T a) {
  T small = ::exp(-::fabs(a));
  return (a < 0 ? small : T(1)) / (1 + small);
}

// +0 is above -0, so that the order of the operands never matters.
template <class T>
__device__ T maximum(T a, T b) {
  if constexpr (kIsFloat<T>) {
    if (a != a || (a == b && ::signbit(b))) return a;
  }
  return a > b ? a : b;
}

template <class T>
__device__ T minimum(T a, T b) {
  if constexpr (kIsFloat<T>) {
    if (a != a || (a == b && ::signbit(a))) return a;
  }
  return a < b ? a : b;
}

template <class T>
__device__ T shift_left(T a, T count) {
  return wrapping(count) < 8 * sizeof(T) ? wrapping(a) << count : 0;
}

template <class T>
__device__ T shift_right(T a, T count) {
  if (wrapping(count) < 8 * sizeof(T)) return a >> count;
  return a < T(0) ? -1 : 0;
}

// Whether a remainder that was truncated lies on the wrong side of 0 for a floored one.
template <class T>
__device__ bool opposes(T rest, T divisor) {
  return rest != 0 && (rest < T(0)) != (divisor < T(0));
}

template <class T>
__device__ __noinline__ T remainder(T a, T b) {
  if constexpr (kIsFloat<T>) {
    T rest = ::fmod(a, b);
    return ::copysign(opposes(rest, b) ? rest + b : rest, b);
  } else {
    if (b == 0 || (kIsSigned<T> && b == T(-1))) return 0;
    return opposes(a % b, b) ? a % b + b : a % b;
  }
}

// floor(a / b) would be one too large wherever a float's division rounds up to an integer.
template <class T>
__device__ __noinline__ T floor_divide(T a, T b) {
  if constexpr (kIsFloat<T>) {
    if (b == 0) return a / b;
    T rest = ::fmod(a, b);
    T near = (a - rest) / b - opposes(rest, b);
    T below = ::floor(near);
    return ::copysign(below + (near - below > T(0.5)), a / b);
  } else {
    if (b == 0) return 0;
    return kIsSigned<T> && b == T(-1) ? neg(a) : a / b - opposes(a % b, b);
  }
}

// Multiplies `product` by `factor`, and says whether nothing was rounded off.
template <class T>
__device__ bool multiply_exactly(T& product, T factor) {
  T before = product;
  product *= factor;
  return ::fma(before, factor, -product) == 0;
}

// NVIDIA's pow may miss a power that the type holds exactly, so repeated squaring is tried first.
template <class T>
requires kIsFloat<T> __device__ __noinline__ T pow(T base, T exponent) {
  constexpr T kLargestUseful = 1024;  // Any higher power of 2 overflows.
  T size = ::fabs(exponent);
  bool is_exact = size <= kLargestUseful && size == ::trunc(size);
  T power = 1;
  T factor = base;
  for (int left = is_exact ? static_cast<int>(size) : 0; is_exact && left > 0; left /= 2) {
    if (left % 2 == 1) is_exact &= multiply_exactly(power, factor);
    if (left > 1) is_exact &= multiply_exactly(factor, factor);
  }
  if (!is_exact) return ::pow(base, exponent);
  return exponent < 0 ? 1 / power : power;
}

template <class T>
__device__ __noinline__ T pow(T base, T exponent) {
  if (exponent < T(0)) {
    if (base != 1 && base != T(-1)) return 0;
    exponent &= 1;
  }
  T power = 1;
  for (; exponent > 0; exponent >>= 1, base = mul(base, base)) {
    if ((exponent & 1) == 1) power = mul(power, base);
  }
  return power;
}

}  // namespace tenon::cuda::op

// The combiners. Each gives the same bits for either order of its operands, NaN's payload aside.
namespace tenon::cuda::combiner {

// clang-format off
struct sum {
  template <class T> __device__ static T identity() { return 0; }
  template <class T> __device__ static T combine(T a, T b) { return op::add(a, b); }
};

struct prod {
  template <class T> __device__ static T identity() { return 1; }
  template <class T> __device__ static T combine(T a, T b) { return op::mul(a, b); }
};

struct max {
  template <class T> __device__ static T identity() { return lowest<T>(); }
  template <class T> __device__ static T combine(T a, T b) { return op::maximum(a, b); }
};

struct min {
  template <class T> __device__ static T identity() { return highest<T>(); }
  template <class T> __device__ static T combine(T a, T b) { return op::minimum(a, b); }
};
// clang-format on

}  // namespace tenon::cuda::combiner
