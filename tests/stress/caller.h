// States that a host may call the library in: another floating-point mode, or a small stack.
#pragma once

#include <pthread.h>

#include <cfenv>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <vector>

namespace tenon::testing {

#if defined(__x86_64__)
inline constexpr uint64_t kFlushToZero = 0x8040;
inline uint64_t float_register() { return __builtin_ia32_stmxcsr() & ~0x3FU; }  // Less its flags.
inline void set_float_register(uint64_t bits) { __builtin_ia32_ldmxcsr(bits); }
#else
inline constexpr uint64_t kFlushToZero = uint64_t{1} << 24;
inline uint64_t float_register() {
  uint64_t bits = 0;
  asm volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}
inline void set_float_register(uint64_t bits) { asm volatile("msr fpcr, %0" ::"r"(bits)); }
#endif

struct FloatMode {
  // Runs `body` in this mode, and returns whether the mode was still in force afterwards.
  bool run(const std::function<void()>& body) const {
    std::fenv_t before;
    std::fegetenv(&before);
    std::feclearexcept(FE_ALL_EXCEPT);
    std::fesetround(rounding);
    if (traps) feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    if (flushes) set_float_register(float_register() | kFlushToZero);
    uint64_t wanted = float_register();
    body();
    bool kept = float_register() == wanted && std::fegetround() == rounding;
    std::fesetenv(&before);
    return kept;
  }

  int rounding = FE_TONEAREST;
  bool flushes = false;
  bool traps = false;
};

// The standard mode comes first.
inline std::vector<FloatMode> float_modes() {
  std::vector<FloatMode> modes;
  for (int rounding : {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    for (bool flushes : {false, true}) modes.push_back({rounding, flushes});
  }
  modes.push_back({.traps = true});
  return modes;
}

// Runs `body` on a thread of its own. Past `bytes` of stack it meets a guard page.
inline void on_stack_of(size_t bytes, std::function<void()> body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread{};
  if (pthread_attr_setstacksize(&attributes, bytes) != 0 ||
      pthread_create(&thread, &attributes, start, &body) != 0) {
    throw std::runtime_error("cannot start a thread");
  }
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

// How far beneath this function's frame `body` writes, up to 256 KiB.
[[gnu::noinline]] inline size_t stack_used_by(const std::function<void()>& body) {
  constexpr size_t kPainted = 256 << 10;
  constexpr size_t kOwnFrame = 512;
  constexpr uint64_t kPaint = 0x5AC3'5AC3'5AC3'5AC3;
  auto* top = static_cast<volatile uint64_t*>(__builtin_frame_address(0));
  volatile uint64_t* bottom = top - kPainted / sizeof(kPaint);
  for (auto* word = top - kOwnFrame / sizeof(kPaint); word >= bottom; --word) *word = kPaint;
  body();
  while (*bottom == kPaint) ++bottom;
  return (top - bottom) * sizeof(kPaint);
}

}  // namespace tenon::testing
