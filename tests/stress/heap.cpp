#include "heap.h"

#include <malloc.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <new>

#include "tenon.h"

namespace tenon::testing::heap {
namespace {

std::atomic<int64_t> live{0};
std::atomic<int64_t> peak{0};
thread_local int64_t count = 0;
thread_local int64_t first_refused = 0;
thread_local int64_t refusals = 0;
thread_local uint64_t budget = UINT64_MAX;

bool grants(size_t bytes) {
  int64_t past_first = count++ - first_refused;
  if ((past_first >= 0 && past_first < refusals) || bytes > budget) return false;
  budget -= bytes;
  return true;
}

// Each block starts with its size, because malloc's own figure depends on what it had at hand.
void* take(size_t bytes, size_t alignment) {
  void* block = grants(bytes) ? memalign(alignment, alignment + bytes) : nullptr;
  if (block == nullptr) return nullptr;
  auto size = *static_cast<int64_t*>(block) = static_cast<int64_t>(bytes);
  int64_t now = live.fetch_add(size, std::memory_order_relaxed) + size;
  if (now > peak.load(std::memory_order_relaxed)) peak.store(now, std::memory_order_relaxed);
  return static_cast<char*>(block) + alignment;
}

void* take_or_throw(size_t bytes, size_t alignment) {
  void* memory = take(bytes, alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void give_back(void* memory, size_t alignment) {
  if (memory == nullptr) return;
  void* block = static_cast<char*>(memory) - alignment;
  live.fetch_sub(*static_cast<int64_t*>(block), std::memory_order_relaxed);
  std::free(block);
}

}  // namespace

int64_t live_bytes() { return live; }
int64_t take_peak() { return peak.exchange(live); }
int64_t allocations() { return count; }

Shortage::Shortage(int64_t granted, int64_t refused) {
  first_refused = count + granted;
  refusals = refused;
}
Shortage::~Shortage() { refusals = 0; }

Budget::Budget(int64_t bytes) { budget = bytes; }
Budget::~Budget() { budget = UINT64_MAX; }

// Spare nodes, and entries for handles.
void warm_up() {
  tn_device cpu = tn_device_open("cpu");
  for (int i = 0; i < 5000; ++i) tn_scalar(cpu, 0);
  tn_release(cpu);
}

}  // namespace tenon::testing::heap

using tenon::testing::heap::give_back;
using tenon::testing::heap::take;
using tenon::testing::heap::take_or_throw;
constexpr size_t kUsual = __STDCPP_DEFAULT_NEW_ALIGNMENT__;

// A sanitizer has its own version of each form, so none can be left to call another.
void* operator new(size_t bytes) { return take_or_throw(bytes, kUsual); }
void* operator new[](size_t bytes) { return take_or_throw(bytes, kUsual); }
void* operator new(size_t bytes, const std::nothrow_t&) noexcept { return take(bytes, kUsual); }
void* operator new[](size_t bytes, const std::nothrow_t&) noexcept { return take(bytes, kUsual); }
void* operator new(size_t bytes, std::align_val_t alignment) {
  return take_or_throw(bytes, static_cast<size_t>(alignment));
}
void operator delete(void* memory) noexcept { give_back(memory, kUsual); }
void operator delete[](void* memory) noexcept { give_back(memory, kUsual); }
void operator delete(void* memory, size_t) noexcept { give_back(memory, kUsual); }
void operator delete[](void* memory, size_t) noexcept { give_back(memory, kUsual); }
void operator delete(void* memory, std::align_val_t alignment) noexcept {
  give_back(memory, static_cast<size_t>(alignment));
}
void operator delete(void* memory, size_t, std::align_val_t alignment) noexcept {
  give_back(memory, static_cast<size_t>(alignment));
}

// The linker's --wrap sends the library's calls here.
extern "C" int __real_posix_memalign(void** memory, size_t alignment, size_t bytes);
extern "C" int __wrap_posix_memalign(void** memory, size_t alignment, size_t bytes) {
  if (!tenon::testing::heap::grants(bytes)) return ENOMEM;
  return __real_posix_memalign(memory, alignment, bytes);
}
