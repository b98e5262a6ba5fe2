// What custom ops' `prepare` callbacks have made, by family, payload and types.
#pragma once

#include <atomic>
#include <optional>

#include "base/lru.h"
#include "memory/buffer.h"

namespace tenon {

struct Prepared {
  uint64_t state = 0;
  int64_t bytes = 0;
  Ref<Buffer> keeper;     // Borrows nothing; its releaser destroys the state.
  Ref<Buffer> room = {};  // Its share of the memory limit.
};

// A key starts with its family's id.
class PreparedCache : public LockedCache<Prepared> {
 public:
  int64_t new_family_id() { return next_family_id_++; }

  std::optional<Prepared> find(std::span<const int64_t> key) {
    std::lock_guard guard(mutex_);
    if (const Prepared* found = lru_.find(hash_words(key) & hash_mask, key)) return *found;
    ++lru_.counters.misses;
    return std::nullopt;
  }

  void insert(std::span<const int64_t> key, const Prepared& prepared) {
    Entries gone;
    std::lock_guard guard(mutex_);
    // Another thread may have prepared the same meanwhile.
    lru_.remove_if([&](const auto& entry) { return entry.has(key); }, gone);
    lru_.insert(hash_words(key) & hash_mask, key, prepared, prepared.bytes, /*hot=*/true, gone);
  }

  void forget_family(int64_t id) {
    Entries gone;
    std::lock_guard guard(mutex_);
    lru_.remove_if([&](const auto& entry) { return entry.key[0] == id; }, gone);
  }

 private:
  std::atomic<int64_t> next_family_id_{0};
};

}  // namespace tenon
