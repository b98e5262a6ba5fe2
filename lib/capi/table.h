// The process-wide table of entries that handles index. It is never moved or freed, so any number
// can be looked up, from any thread, with no lock.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "capi/link.h"
#include "capi/object.h"
#include "capi/scope_options.h"

namespace tenon::capi {

// A generation, then the index of an entry. Generations start where handles pass 2^32, so that a
// truncated one is caught, and end where a double would round them.
using Handle = uint64_t;

inline constexpr int kIndexBits = 26;
inline constexpr uint64_t kFirstGeneration = uint64_t{1} << (32 - kIndexBits);
inline constexpr uint64_t kLastGeneration = (uint64_t{1} << (53 - kIndexBits)) - 1;

constexpr Handle make_handle(uint64_t generation, uint32_t index) {
  return generation << kIndexBits | index;
}
constexpr uint64_t generation_of(Handle handle) { return handle >> kIndexBits; }
constexpr uint32_t index_of(Handle handle) { return handle & ((1U << kIndexBits) - 1); }

// Whether an entry's handle is live, and how many calls are using its object. The object is
// destroyed by whoever leaves it neither live nor referenced.
//
// A reference is counted in the word that says whether the handle is live, and that word stands
// still once it is not. A reference may instead be *returned*, to a second count that the root's
// lock guards. That takes no atomic instruction, and an op holds the lock anyway to add its result.
class EntryState {
 public:
  enum class Ended : uint8_t { kAlready, kAlone, kAmongOthers };

  uint64_t generation() const { return word_.load(std::memory_order_relaxed) >> kGenerationShift; }
  bool is_live(uint64_t generation) const {
    return matches(word_.load(std::memory_order_acquire), generation);
  }

  // Publishes the entry under its next generation, which it returns.
  uint64_t begin() {
    uint64_t next = generation() + 1;
    returned_.store(kFirstCount, std::memory_order_relaxed);
    word_.store(next << kGenerationShift | kLive | kFirstCount, std::memory_order_release);
    return next;
  }

  bool acquire(uint64_t generation) { return change_if_live(generation, 1, kLive) != 0; }
  // Fails if the handle has ended. The reference must then be returned.
  bool try_drop_reference() { return change_if_live(generation(), -1, kLive) != 0; }

  // These two need the root's lock. The first fails if the handle has ended, and the second, which
  // is for one that has, says whether the caller must destroy the object.
  bool try_return_reference() {
    if ((word_.load(std::memory_order_relaxed) & kLive) == 0) return false;
    count_return();
    return true;
  }
  bool return_reference() {
    count_return();
    return !is_referenced(word_.load(std::memory_order_acquire));
  }

  // Trades the handle's life for a reference. Nobody else can acquire it any more, so a caller who
  // is alone may destroy the object without dropping that reference.
  Ended end_and_acquire(uint64_t generation) {
    uint64_t before = change_if_live(generation, 1, 0);
    if (before == 0) return Ended::kAlready;
    return is_referenced(before) ? Ended::kAmongOthers : Ended::kAlone;
  }
  // Needs the root's lock. Returns whether the caller must destroy the object.
  bool end() {
    uint64_t before = word_.fetch_and(~kLive, std::memory_order_acq_rel);
    return (before & kLive) != 0 && !is_referenced(before);
  }

 private:
  // Both counts wrap at this width, and only their difference means anything.
  static constexpr int kCountBits = 36;
  static constexpr int kGenerationShift = kCountBits + 1;
  static constexpr uint64_t kLive = uint64_t{1} << kCountBits;
  static constexpr uint64_t kCountMask = kLive - 1;
  // Wrapping is then an everyday path, and not one that first runs after hours.
  static constexpr uint64_t kFirstCount = kCountMask - 1;

  static constexpr bool matches(uint64_t word, uint64_t generation) {
    return word >> kCountBits == (generation << 1 | 1);
  }
  bool is_referenced(uint64_t word) const {
    return ((word - returned_.load(std::memory_order_acquire)) & kCountMask) != 0;
  }
  void count_return() {
    returned_.store(returned_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

  // Adds `references`, and makes the live bit `live`. Returns the word as it was, or 0 if that
  // generation is not live.
  uint64_t change_if_live(uint64_t generation, int64_t references, uint64_t live) {
    uint64_t word = word_.load(std::memory_order_relaxed);
    while (matches(word, generation)) {
      uint64_t changed = generation << kGenerationShift | live | ((word + references) & kCountMask);
      if (word_.compare_exchange_weak(word, changed, std::memory_order_acq_rel,
                                      std::memory_order_relaxed)) {
        return word;
      }
    }
    return 0;
  }

  std::atomic<uint64_t> word_{(kFirstGeneration - 1) << kGenerationShift};
  std::atomic<uint64_t> returned_{0};
};

struct Root;

// As a Link it is one of what its owner owns. Its root's lock guards both lists.
struct Entry : Link {
  EntryState state;
  Object object;
  Root* root = nullptr;
  Entry* owner = nullptr;
  Entry* next = nullptr;  // Among spare entries, or deferred releases.
  uint32_t index = 0;
  std::atomic<bool> cancelled{false};  // It is a cancelled scope, or lies beneath one.

  // Of a scope. The first two may be read without a reference.
  ScopeOptions options;
  std::atomic<const Root*> scope_in{nullptr};  // Its root. Null for any other object.
  Link owned;
};

namespace table {

// The first chunk is never allocated: its indices are left for permanent handles.
inline constexpr uint32_t kChunkEntries = 1024;
extern constinit std::array<std::atomic<Entry*>, (1U << kIndexBits) / kChunkEntries> chunks;

// The entry that `handle` would be in, if there is one.
inline Entry* find(Handle handle) {
  Entry* chunk = chunks[index_of(handle) / kChunkEntries].load(std::memory_order_acquire);
  return chunk != nullptr ? chunk + index_of(handle) % kChunkEntries : nullptr;
}

// The entry of a live handle, referenced; otherwise null.
inline Entry* acquire(Handle handle) {
  Entry* entry = find(handle);
  return entry != nullptr && entry->state.acquire(generation_of(handle)) ? entry : nullptr;
}

// Of a number that is not a live handle: whether it once was.
bool is_stale(Handle handle);
// Whether an entry has used its last generation, and so must never be used again.
bool is_spent(const Entry& entry);

// An unused entry. Throws past the limit on handles.
Entry& take();
void give_back(Entry& entry) noexcept;

// For a forked child: every handle so far becomes stale, and its object is left untouched.
void abandon() noexcept;

}  // namespace table
}  // namespace tenon::capi
