// The process-wide table of slots that handles index. It is never moved or freed, so any number
// can be looked up, from any thread, with no lock.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "capi/link.h"
#include "capi/object.h"
#include "capi/scope_options.h"

namespace tenon::capi {

// A generation, then the index of a slot. Generations start where handles pass 2^32, so that a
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

// Whether a slot's handle is live, and how many calls are using its object. The object is destroyed
// by whoever leaves it neither live nor pinned.
//
// A pin is counted in the word that says whether the handle is live, and that word stands still
// once it is not. A pin may instead be *returned*, to a second count that the root's lock guards.
// That takes no atomic instruction, and an op holds the lock anyway to add its result.
class SlotState {
 public:
  enum class Ended : uint8_t { kAlready, kAlone, kAmongOthers };

  uint64_t generation() const { return word_.load(std::memory_order_relaxed) >> kGenerationShift; }
  bool is_live(uint64_t generation) const {
    return matches(word_.load(std::memory_order_acquire), generation);
  }

  // Publishes the slot under its next generation, which it returns.
  uint64_t begin() {
    uint64_t next = generation() + 1;
    returned_.store(kFirstCount, std::memory_order_relaxed);
    word_.store(next << kGenerationShift | kLive | kFirstCount, std::memory_order_release);
    return next;
  }

  bool pin(uint64_t generation) { return change_if_live(generation, 1, kLive) != 0; }
  // Fails if the handle has ended. The pin must then be returned.
  bool try_unpin() { return change_if_live(generation(), -1, kLive) != 0; }

  // These two need the root's lock. The first fails if the handle has ended, and the second, which
  // is for one that has, says whether the caller must destroy the object.
  bool try_return_pin() {
    if ((word_.load(std::memory_order_relaxed) & kLive) == 0) return false;
    count_return();
    return true;
  }
  bool return_pin() {
    count_return();
    return !is_pinned(word_.load(std::memory_order_acquire));
  }

  // Trades the handle's life for a pin. Nobody else can pin it any more, so a caller who is alone
  // may destroy the object without unpinning it.
  Ended end_and_pin(uint64_t generation) {
    uint64_t before = change_if_live(generation, 1, 0);
    if (before == 0) return Ended::kAlready;
    return is_pinned(before) ? Ended::kAmongOthers : Ended::kAlone;
  }
  // Needs the root's lock. Returns whether the caller must destroy the object.
  bool end() {
    uint64_t before = word_.fetch_and(~kLive, std::memory_order_acq_rel);
    return (before & kLive) != 0 && !is_pinned(before);
  }

 private:
  // Both counts wrap at this width, and only their difference means anything.
  static constexpr int kPinBits = 36;
  static constexpr int kGenerationShift = kPinBits + 1;
  static constexpr uint64_t kLive = uint64_t{1} << kPinBits;
  static constexpr uint64_t kPins = kLive - 1;
  // Wrapping is then an everyday path, and not one that first runs after hours.
  static constexpr uint64_t kFirstCount = kPins - 1;

  static constexpr bool matches(uint64_t word, uint64_t generation) {
    return word >> kPinBits == (generation << 1 | 1);
  }
  bool is_pinned(uint64_t word) const {
    return ((word - returned_.load(std::memory_order_acquire)) & kPins) != 0;
  }
  void count_return() {
    returned_.store(returned_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

  // Adds `pins`, and makes the live bit `live`. Returns the word as it was, or 0 if that generation
  // is not live.
  uint64_t change_if_live(uint64_t generation, int64_t pins, uint64_t live) {
    uint64_t word = word_.load(std::memory_order_relaxed);
    while (matches(word, generation)) {
      uint64_t changed = generation << kGenerationShift | live | ((word + pins) & kPins);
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
struct Slot : Link {
  SlotState state;
  Object object;
  Root* root = nullptr;
  Slot* owner = nullptr;
  Slot* next = nullptr;  // Among spare slots, or deferred releases.
  uint32_t index = 0;
  std::atomic<bool> cancelled{false};  // It is a cancelled scope, or lies beneath one.

  // Of a scope. The first two may be read without a pin.
  ScopeOptions options;
  std::atomic<const Root*> scope_in{nullptr};  // Its root. Null for any other object.
  Link owned;
};

namespace table {

// The first chunk is never allocated: its indices are left for permanent handles.
inline constexpr uint32_t kChunkSlots = 1024;
extern constinit std::array<std::atomic<Slot*>, (1U << kIndexBits) / kChunkSlots> chunks;

// The slot that `handle` would be in, if there is one.
inline Slot* find(Handle handle) {
  Slot* chunk = chunks[index_of(handle) / kChunkSlots].load(std::memory_order_acquire);
  return chunk != nullptr ? chunk + index_of(handle) % kChunkSlots : nullptr;
}

// The slot of a live handle, pinned; otherwise null.
inline Slot* pin(Handle handle) {
  Slot* slot = find(handle);
  return slot != nullptr && slot->state.pin(generation_of(handle)) ? slot : nullptr;
}

// Of a number that is not a live handle: whether it once was.
bool is_stale(Handle handle);
// Whether a slot has used its last generation, and so must never be used again.
bool is_spent(const Slot& slot);

// An unused slot. Throws past the limit on handles.
Slot& take();
void give_back(Slot& slot) noexcept;

// For a forked child: every handle so far becomes stale, and its object is left untouched.
void abandon() noexcept;

}  // namespace table
}  // namespace tenon::capi
