// Compiles a kernel file once for each SIMD level, with Highway's headers and not its library:
//
//   #include "kernels/cpu/scale.h"  // And every other plain header, before the next two lines.
//
//   #define HWY_TARGET_INCLUDE "kernels/cpu/scale.cpp"
//   #include "kernels/cpu/per_level.h"
//
//   HWY_BEFORE_NAMESPACE();
//   namespace tenon::cpu::HWY_NAMESPACE {
//   namespace {
//   void scale(float* x, int64_t count) { ... hn::Mul ... }
//   constexpr ScaleKernels kKernels = {scale};
//   }
//   }
//   HWY_AFTER_NAMESPACE();
//
//   #if HWY_ONCE
//   namespace tenon::cpu {
//   const ScaleKernels& scale_kernels(Simd level) { return TENON_AT_LEVEL(level, kKernels); }
//   }
//   #endif
//
// The portable level is Highway's scalar target: one lane, and a MulAdd that rounds twice.
// For quick builds while tuning, define TENON_ONLY_LEVEL as HWY_AVX3, say, at the top of a file:
// that one then stands for every level.
//
// No include guard, since each level reads this file again.

#ifndef TENON_AT_LEVEL

#include "base/enums.h"

// Highway's other fallback depends on the compiler's version; one fallback is one to test.
#define HWY_BROKEN_EMU128 1
#define HWY_DISABLE_PCLMUL_AES
#define HWY_COMPILE_ALL_ATTAINABLE

#if defined(TENON_ONLY_LEVEL)
#define HWY_BASELINE_TARGETS TENON_ONLY_LEVEL
#define HWY_DISABLED_TARGETS (~TENON_ONLY_LEVEL)
#define TENON_AT_LEVEL(level, name) (static_cast<void>(level), HWY_NAMESPACE::name)
#elif defined(__x86_64__)
#define HWY_BASELINE_TARGETS HWY_SCALAR
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_AVX2 | HWY_AVX3))
#define TENON_AT_LEVEL(level, name)                 \
  ((level) == ::tenon::Simd::kAvx512 ? N_AVX3::name \
   : (level) == ::tenon::Simd::kAvx2 ? N_AVX2::name \
                                     : N_SCALAR::name)
#elif defined(__aarch64__)
#define HWY_BASELINE_TARGETS (HWY_SCALAR | HWY_NEON)
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_NEON))
#define TENON_AT_LEVEL(level, name) \
  ((level) == ::tenon::Simd::kNeon ? N_NEON::name : N_SCALAR::name)
#else
#define HWY_BASELINE_TARGETS HWY_SCALAR
#define HWY_DISABLED_TARGETS (~HWY_SCALAR)
#define TENON_AT_LEVEL(level, name) (static_cast<void>(level), N_SCALAR::name)
#endif

#endif  // TENON_AT_LEVEL

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace tenon::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
}
