#include "base/caller.h"

#include <atomic>
#include <mutex>
#include <new>

#include "base/os.h"

namespace tenon {
namespace {

constinit std::mutex list_mutex;
constinit std::atomic<Delegation*> newest{nullptr};

// Done on loading, since no later moment is safe from another thread's fork.
[[gnu::constructor]] void prepare_for_forks() {
  try {
    os::around_fork([] { list_mutex.lock(); }, [] { list_mutex.unlock(); },
                    [] { list_mutex.unlock(); });
  } catch (const std::bad_alloc&) {
    return;  // There is nobody to tell.
  }
}

}  // namespace

std::thread::id caller_id() {
  std::thread::id self = std::this_thread::get_id();
  // Only this thread can have added an entry for itself, so it cannot miss one.
  if (newest.load(std::memory_order_relaxed) == nullptr) return self;
  std::lock_guard guard(list_mutex);
  for (const Delegation* each = newest; each != nullptr; each = each->older_) {
    if (each->thread_ == self) return each->caller_;
  }
  return self;
}

Delegation::Delegation(std::thread::id caller) : caller_(caller) {
  std::lock_guard guard(list_mutex);
  older_ = newest.exchange(this);
}

Delegation::~Delegation() {
  std::lock_guard guard(list_mutex);
  if (newest == this) {
    newest = older_;
    return;
  }
  Delegation* newer = newest;
  while (newer->older_ != this) newer = newer->older_;
  newer->older_ = older_;
}

}  // namespace tenon
