#include "memory/counted_source.h"

#include <mutex>
#include <unordered_map>

namespace tenon {
namespace {

class Ledger {
 public:
  Ledger(Pool& pool, Pool::Source source) : pool_(pool), source_(std::move(source)) {}

  void* allocate(size_t bytes) noexcept {
    Ref<Buffer> room = pool_.reserve(static_cast<int64_t>(bytes));
    void* memory = room ? source_.allocate(bytes) : nullptr;
    if (memory == nullptr) return nullptr;
    try {
      std::lock_guard guard(mutex_);
      rooms_.emplace(memory, std::move(room));
      return memory;
    } catch (const std::bad_alloc&) {
      source_.free(memory, bytes);
      return nullptr;
    }
  }

  void free(void* memory, size_t bytes) noexcept {
    std::unique_lock guard(mutex_);
    auto room = rooms_.extract(memory);
    guard.unlock();
    source_.free(memory, bytes);
  }

 private:
  Pool& pool_;
  Pool::Source source_;
  std::mutex mutex_;
  std::unordered_map<void*, Ref<Buffer>> rooms_;
};

}  // namespace

Pool::Source counted_against(Pool& pool, Pool::Source source) {
  bool on_host = source.on_host;
  auto ledger = std::make_shared<Ledger>(pool, std::move(source));
  return {[ledger](size_t bytes) { return ledger->allocate(bytes); },
          [ledger](void* memory, size_t bytes) { ledger->free(memory, bytes); }, on_host};
}

}  // namespace tenon
