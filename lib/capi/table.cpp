#include "capi/table.h"

#include <mutex>

#include "base/spin_lock.h"

// A test builds this file with small limits, to reach them.
#ifndef TENON_HANDLE_LIMIT
#define TENON_HANDLE_LIMIT ((1U << kIndexBits) - kChunkEntries)
#endif
#ifndef TENON_GENERATIONS
#define TENON_GENERATIONS (kLastGeneration - kFirstGeneration + 1)
#endif

namespace tenon::capi::table {
namespace {

struct Unused {
  SpinLock lock;
  Entry* returned = nullptr;
  uint32_t next_index = kChunkEntries;  // Of the first entry that was never taken.
};

constinit Unused unused;
// Entries before this one belong to the processes that this one was forked from.
constinit uint32_t first_own_index = kChunkEntries;

Entry* new_chunk(uint32_t first_index) {
  auto* chunk = new Entry[kChunkEntries];
  for (uint32_t i = 0; i < kChunkEntries; ++i) chunk[i].index = first_index + i;
  return chunk;
}

}  // namespace

constinit decltype(chunks) chunks{};

bool is_stale(Handle handle) {
  uint64_t generation = generation_of(handle);
  if (generation < kFirstGeneration || generation > kLastGeneration) return false;
  if (const Entry* entry = find(handle)) return generation <= entry->state.generation();
  return index_of(handle) >= kChunkEntries && index_of(handle) < first_own_index;
}

bool is_spent(const Entry& entry) {
  return entry.state.generation() == kFirstGeneration + TENON_GENERATIONS - 1;
}

Entry& take() {
  std::lock_guard guard(unused.lock);
  if (unused.returned != nullptr) return *std::exchange(unused.returned, unused.returned->next);

  uint32_t index = unused.next_index;
  if (index >= kChunkEntries + TENON_HANDLE_LIMIT) {
    fail(Code::kLimitExceeded, "the limit of ", TENON_HANDLE_LIMIT, " live handles is reached");
  }
  if (index % kChunkEntries == 0) {
    chunks[index / kChunkEntries].store(new_chunk(index), std::memory_order_release);
  }
  ++unused.next_index;
  return *find(index);
}

void give_back(Entry& entry) noexcept {
  if (is_spent(entry)) return;
  std::lock_guard guard(unused.lock);
  entry.next = std::exchange(unused.returned, &entry);
}

// Forgetting whole chunks writes to no entry, so a fork copies none of their pages.
void abandon() noexcept {
  uint32_t chunk_count = (unused.next_index + kChunkEntries - 1) / kChunkEntries;
  for (uint32_t i = 0; i < chunk_count; ++i) chunks[i].store(nullptr, std::memory_order_relaxed);
  first_own_index = chunk_count * kChunkEntries;
  new (&unused) Unused{.lock = {}, .next_index = first_own_index};
}

}  // namespace tenon::capi::table
