// Everything that is specific to the operating system.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <thread>

namespace tenon::os {

// Memory aligned to a cache line, or null. Large blocks ask for huge pages.
void* allocate(size_t bytes) noexcept;
// A large block stops being resident at once, whatever the allocator keeps.
void free(void* memory, size_t bytes) noexcept;
// Gives the system back the pages that the allocator keeps for the process and that hold nothing.
void trim_heap() noexcept;
// Of a fresh block from `allocate`, whose user wants only the first `used` bytes: keeps a huge page
// from making much of the rest resident.
void spare_the_rest(void* memory, size_t used, size_t bytes) noexcept;
// Gives the system back the huge pages that lie within these bytes. They stay usable, but their
// contents are lost.
void discard(void* memory, size_t bytes) noexcept;
// The same for pages of any size.
void discard_pages(void* memory, size_t bytes) noexcept;

// Registers handlers that run before a fork, and after it in the parent and in the child.
void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

// The cgroup quota in whole CPUs, rounded up, as the /proc and /sys under `root` give it.
std::optional<int> cpu_quota(const std::string& root);

// The cgroup's limit on memory, likewise.
std::optional<int64_t> memory_quota(const std::string& root);
// That of this process when it first asked, or INT64_MAX.
int64_t container_bytes();

// The bytes in one core's second-level cache, or a cautious guess.
int64_t level2_cache_bytes();

// A thread that never handles a signal. Throws if it cannot start.
std::thread start_thread(std::function<void()> body);

// The calling thread's floating-point control register: rounding, flushing and traps. Every call
// through the ABI compares it with the standard one, which rounds to nearest and traps on nothing.
#if defined(__x86_64__)

// These share the register, and are the caller's to clear.
inline constexpr uint32_t kExceptionFlags = 0x3F;

inline uint64_t float_control() noexcept { return __builtin_ia32_stmxcsr() & ~kExceptionFlags; }

constexpr uint64_t standard_float_control(bool flush_subnormals) noexcept {
  constexpr uint64_t kMaskExceptions = 0x1F80;
  constexpr uint64_t kFlushInputsAndResults = 0x8040;
  return kMaskExceptions | (flush_subnormals ? kFlushInputsAndResults : 0);
}

#else

inline uint64_t float_control() noexcept {
  uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  return control;
}

constexpr uint64_t standard_float_control(bool flush_subnormals) noexcept {
  constexpr uint64_t kFlushToZero = uint64_t{1} << 24;
  return flush_subnormals ? kFlushToZero : 0;
}

#endif

void set_float_control(uint64_t control) noexcept;

// Tells the processor that this thread is spinning.
void relax() noexcept;

}  // namespace tenon::os
