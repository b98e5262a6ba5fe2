#include "runtime/plan_cache.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "base/heap.h"
#include "compile/compile.h"

namespace tenon {

const PlanCache::Entries::iterator* PlanCache::find(uint64_t hash, KeyView key) const {
  for (auto [place, end] = by_hash_.equal_range(hash); place != end; ++place) {
    const std::vector<int64_t>& known = place->second->key;
    if (std::equal(key.data(), key.data() + key.size(), known.data(),
                   known.data() + known.size())) {
      return &place->second;
    }
  }
  return nullptr;
}

std::shared_ptr<const Plan> PlanCache::get(KeyView key, Heat heat) {
  uint64_t hash = XXH3_64bits(key.data(), key.size_bytes()) & hash_mask;
  std::unique_lock guard(mutex_);
  while (const Entries::iterator* found = find(hash, key)) {
    auto entry = *found;
    if (entry->plan) {
      ++counters_.hits;
      ready_.splice(ready_.begin(), ready_, entry);
      return entry->plan;
    }
    if (entry->builder == std::this_thread::get_id()) {
      fail(Code::kInvalidArgument, "a callback asked for the plan that it is helping to build");
    }
    built_.wait(guard);
  }
  ++counters_.misses;
  return build(guard, hash, key, heat);
}

std::shared_ptr<const Plan> PlanCache::build(std::unique_lock<std::mutex>& guard, uint64_t hash,
                                             KeyView key, Heat heat) {
  Entries removed;
  removed.push_back({hash, {key.begin(), key.end()}, std::this_thread::get_id()});
  auto entry = removed.begin();
  by_hash_.emplace(hash, entry);
  building_.splice(building_.begin(), removed);
  counters_.compiler_passes += kPassesPerPlan;

  std::shared_ptr<const Plan> plan;
  std::exception_ptr failure;
  guard.unlock();
  try {
    plan = std::make_shared<const Plan>(compile(key, backend_));
  } catch (...) {
    failure = std::current_exception();
  }
  guard.lock();
  built_.notify_all();
  if (failure) {
    unlink(building_, entry, removed);
    std::rethrow_exception(failure);
  }

  constexpr size_t kLinks = 4 * sizeof(void*);  // In the list, and in the map.
  entry->plan = plan;
  entry->bytes = static_cast<int64_t>(heap_block(sizeof(Entry)) + 2 * kLinks +
                                      heap_bytes(entry->key) + plan->retained_bytes());
  if (entry->bytes > limits_.bytes || limits_.entries == 0) {
    unlink(building_, entry, removed);
    ++counters_.evictions;
  } else {
    counters_.evictions += evict_to({limits_.entries - 1, limits_.bytes - entry->bytes}, removed);
    ready_.splice(heat == Heat::kHot ? ready_.begin() : ready_.end(), building_, entry);
    counters_.entries += 1;
    counters_.bytes += entry->bytes;
  }
  guard.unlock();
  return plan;
}

// Entries move to `removed` so that their plans are destroyed after the lock is released.
void PlanCache::unlink(Entries& from, Entries::iterator entry, Entries& removed) {
  auto [first, end] = by_hash_.equal_range(entry->hash);
  by_hash_.erase(std::find_if(first, end, [&](const auto& item) { return item.second == entry; }));
  removed.splice(removed.end(), from, entry);
}

int64_t PlanCache::evict_to(Limits limits, Entries& removed) {
  int64_t evicted = 0;
  for (; counters_.entries > limits.entries || counters_.bytes > limits.bytes; ++evicted) {
    counters_.entries -= 1;
    counters_.bytes -= ready_.back().bytes;
    unlink(ready_, std::prev(ready_.end()), removed);
  }
  return evicted;
}

void PlanCache::clear() {
  Entries removed;
  std::lock_guard guard(mutex_);
  evict_to({0, 0}, removed);
}

PlanCache::Counters PlanCache::counters() const {
  std::lock_guard guard(mutex_);
  return counters_;
}

PlanCache::Limits PlanCache::limits() const {
  std::lock_guard guard(mutex_);
  return limits_;
}

void PlanCache::set_limit(int64_t Limits::*limit, int64_t value) {
  Entries removed;
  std::lock_guard guard(mutex_);
  limits_.*limit = value;
  counters_.evictions += evict_to(limits_, removed);
}

}  // namespace tenon
