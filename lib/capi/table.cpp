#include "capi/table.h"

#include <mutex>

#include "base/spin_lock.h"

// A test builds this file with small limits, to reach them.
#ifndef TENON_HANDLE_LIMIT
#define TENON_HANDLE_LIMIT ((1U << kIndexBits) - kChunkSlots)
#endif
#ifndef TENON_GENERATIONS
#define TENON_GENERATIONS (kLastGeneration - kFirstGeneration + 1)
#endif

namespace tenon::capi::table {
namespace {

struct Unused {
  SpinLock lock;
  Slot* returned = nullptr;
  uint32_t next_index = kChunkSlots;  // Of the first slot that was never taken.
};

constinit Unused unused;
// Slots before this one belong to the processes that this one was forked from.
constinit uint32_t first_own_index = kChunkSlots;

Slot* new_chunk(uint32_t first_index) {
  auto* chunk = new Slot[kChunkSlots];
  for (uint32_t i = 0; i < kChunkSlots; ++i) chunk[i].index = first_index + i;
  return chunk;
}

}  // namespace

constinit decltype(chunks) chunks{};

bool is_stale(Handle handle) {
  uint64_t generation = generation_of(handle);
  if (generation < kFirstGeneration || generation > kLastGeneration) return false;
  if (const Slot* slot = find(handle)) return generation <= slot->state.generation();
  return index_of(handle) >= kChunkSlots && index_of(handle) < first_own_index;
}

bool is_spent(const Slot& slot) {
  return slot.state.generation() == kFirstGeneration + TENON_GENERATIONS - 1;
}

Slot& take() {
  std::lock_guard guard(unused.lock);
  if (unused.returned != nullptr) return *std::exchange(unused.returned, unused.returned->next);

  uint32_t index = unused.next_index;
  if (index >= kChunkSlots + TENON_HANDLE_LIMIT) {
    fail(Code::kLimitExceeded, "the limit of ", TENON_HANDLE_LIMIT, " live handles is reached");
  }
  if (index % kChunkSlots == 0) {
    chunks[index / kChunkSlots].store(new_chunk(index), std::memory_order_release);
  }
  ++unused.next_index;
  return *find(index);
}

void give_back(Slot& slot) noexcept {
  if (is_spent(slot)) return;
  std::lock_guard guard(unused.lock);
  slot.next = std::exchange(unused.returned, &slot);
}

// Forgetting whole chunks writes to no slot, so a fork copies none of their pages.
void abandon() noexcept {
  uint32_t chunk_count = (unused.next_index + kChunkSlots - 1) / kChunkSlots;
  for (uint32_t i = 0; i < chunk_count; ++i) chunks[i].store(nullptr, std::memory_order_relaxed);
  first_own_index = chunk_count * kChunkSlots;
  new (&unused) Unused{.lock = {}, .next_index = first_own_index};
}

}  // namespace tenon::capi::table
