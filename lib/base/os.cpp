#include "base/os.h"

#include <pthread.h>
#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace tenon::os {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20;

}  // namespace

void* allocate(size_t bytes) noexcept {
  bool huge = bytes >= kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : kCacheLine, bytes) != 0) return nullptr;
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);  // Advice: a refusal costs only speed.
  return memory;
}

void free(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }

void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  if (pthread_atfork(before, in_parent, in_child) != 0) throw std::bad_alloc();
}

}  // namespace tenon::os
