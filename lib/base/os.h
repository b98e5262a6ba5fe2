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
void free(void* memory, size_t bytes) noexcept;

// Registers handlers that run before a fork, and after it in the parent and in the child.
void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

// The CPUs that the process may use, by its affinity and its cgroup quota. At least 1.
int usable_cpus();
// The cgroup quota in whole CPUs, rounded up, as the /proc and /sys under `root` give it.
std::optional<int> cpu_quota(const std::string& root);

// The bytes in one core's second-level cache, or a cautious guess.
int64_t level2_cache_bytes();

// A thread that never handles a signal. Throws if it cannot start.
std::thread start_thread(std::function<void()> body);

// The calling thread's floating-point control register: rounding, flushing and traps.
uint64_t float_control() noexcept;
void set_float_control(uint64_t control) noexcept;
// The control that rounds to nearest and traps on nothing.
uint64_t standard_float_control(bool flush_subnormals) noexcept;

// Tells the processor that this thread is spinning.
void relax() noexcept;

}  // namespace tenon::os
