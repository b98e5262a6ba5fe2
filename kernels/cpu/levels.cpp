#include "kernels/cpu/levels.h"

#include <atomic>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace tenon::cpu {
namespace {

#ifdef __x86_64__
// __builtin_cpu_supports also asks whether the operating system saves the wide registers, but not
// every compiler's knows F16C.
Simd detect_level() {
  __builtin_cpu_init();
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  bool has_f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_F16C) != 0;
  bool has_avx2 = has_f16c && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                  __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  if (!has_avx2) return Simd::kPortable;
  bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                    __builtin_cpu_supports("avx512cd");
  return has_avx512 ? Simd::kAvx512 : Simd::kAvx2;
}
#elif defined(__aarch64__)
Simd detect_level() { return Simd::kNeon; }
#else
Simd detect_level() { return Simd::kPortable; }
#endif

}  // namespace

Simd best_level() {
  // CPUID traps to the hypervisor in a virtual machine, so its answer is kept. A static's guard
  // would do that too, but a child that was forked while it was held would wait for ever.
  constexpr auto kUnknown = static_cast<Simd>(-1);
  static constinit std::atomic<Simd> level{kUnknown};
  if (level.load(std::memory_order_relaxed) == kUnknown) level = detect_level();
  return level.load(std::memory_order_relaxed);
}

bool is_supported(Simd level) {
  return level == Simd::kPortable || level == best_level() ||
         (level == Simd::kAvx2 && best_level() == Simd::kAvx512);
}

std::string_view name(Simd level) {
  constexpr std::array<std::string_view, kLevels.size()> kNames = {"portable", "NEON", "AVX2",
                                                                   "AVX-512"};
  return kNames[static_cast<size_t>(level)];
}

}  // namespace tenon::cpu
