// The bookkeeping of a cache: values by key, least recently used evicted first, within limits on
// entries and bytes. Of a cycle of keys that is too long for it, it keeps a part. It has no lock of
// its own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <list>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/heap.h"

namespace tenon {

struct CacheLimits {
  int64_t entries = 256;
  int64_t bytes = int64_t{256} << 20;
};

struct CacheCounters {
  int64_t entries = 0;
  int64_t bytes = 0;
  int64_t hits = 0;
  int64_t misses = 0;
  int64_t evictions = 0;
};

uint64_t hash_words(std::span<const int64_t> words);

template <class Value>
class Lru {
 public:
  using Key = std::span<const int64_t>;

  struct Entry {
    // The whole key is compared, so a collision of hashes costs only time.
    bool has(Key other) const {
      return std::equal(key.data(), key.data() + key.size(), other.data(),
                        other.data() + other.size());
    }

    uint64_t hash;
    std::vector<int64_t> key;
    Value value;
    int64_t bytes;
    uint64_t used_at;
  };
  // Entries that leave go to one of these, for the caller to destroy once its lock is released.
  using Entries = std::list<Entry>;

  // Counts a hit, but leaves a miss for the caller to count.
  const Value* find(uint64_t hash, Key key) {
    for (auto [place, end] = by_hash_.equal_range(hash); place != end; ++place) {
      if (!place->second->has(key)) continue;
      ++counters.hits;
      place->second->used_at = ++clock_;
      entries_.splice(entries_.begin(), entries_, place->second);
      return &place->second->value;
    }
    return nullptr;
  }

  // An entry that is not `hot` is the next to go. One that could never fit displaces nothing.
  void insert(uint64_t hash, Key key, Value value, int64_t value_bytes, bool hot, Entries& gone) {
    constexpr size_t kLinkBytes = 64;  // In the list, and in the map.
    auto entry =
        gone.insert(gone.end(), {hash, {key.begin(), key.end()}, std::move(value), 0, ++clock_});
    entry->bytes =
        value_bytes + static_cast<int64_t>(sizeof(Entry) + kLinkBytes + heap_bytes(entry->key));
    if (entry->bytes > limits_.bytes || limits_.entries == 0) {
      ++counters.evictions;
      return;
    }
    CacheLimits room = {limits_.entries - 1, std::min(limits_.bytes, budget_) - entry->bytes};
    if (is_past(room)) {
      if (evicted_.empty()) evicted_.resize(kRemembered);
      hot = hot && !is_in_long_cycle(hash);
    }
    evict_to(room, gone);
    by_hash_.emplace(hash, entry);
    entries_.splice(hot ? entries_.begin() : entries_.end(), gone, entry);
    counters.entries += 1;
    counters.bytes += entry->bytes;
  }

  template <class Predicate>
  void remove_if(const Predicate& unwanted, Entries& gone) {
    for (auto next = entries_.begin(); next != entries_.end();) {
      if (auto entry = next++; unwanted(*entry)) remove(entry, gone);
    }
  }
  void clear(Entries& gone) {
    remove_if([](const Entry&) { return true; }, gone);
  }

  CacheLimits limits() const { return limits_; }
  void set_limit(int64_t CacheLimits::*limit, int64_t value, Entries& gone) {
    limits_.*limit = value;
    evict_to(limits_, gone);
  }

  // A second limit on bytes, which any one entry may pass alone.
  void set_budget(int64_t bytes) { budget_ = bytes; }

  CacheCounters counters;

 private:
  struct Evicted {
    uint64_t hash = 0;
    uint64_t used_at = 0;
  };

  static constexpr size_t kRemembered = 4096;

  bool is_past(CacheLimits limits) const {
    return !entries_.empty() &&
           (counters.entries > limits.entries || counters.bytes > limits.bytes);
  }

  // Whether a key was evicted, and the next entries to go have been used since it was. The very
  // next may have entered cold, so its age says nothing of the others'.
  bool is_in_long_cycle(uint64_t hash) const {
    const Evicted& known = evicted_[hash % kRemembered];
    if (known.hash != hash || known.used_at == 0) return false;
    auto last = std::prev(entries_.end());
    return last->used_at > known.used_at &&
           (last == entries_.begin() || std::prev(last)->used_at > known.used_at);
  }

  void remove(typename Entries::iterator entry, Entries& gone) {
    auto [first, end] = by_hash_.equal_range(entry->hash);
    by_hash_.erase(std::find_if(first, end, [&](auto& item) { return item.second == entry; }));
    counters.entries -= 1;
    counters.bytes -= entry->bytes;
    gone.splice(gone.end(), entries_, entry);
  }

  void evict_to(CacheLimits limits, Entries& gone) {
    for (; is_past(limits); ++counters.evictions) {
      const Entry& last = entries_.back();
      if (!evicted_.empty()) evicted_[last.hash % kRemembered] = {last.hash, last.used_at};
      remove(std::prev(entries_.end()), gone);
    }
  }

  Entries entries_;  // Most recently used first.
  std::unordered_multimap<uint64_t, typename Entries::iterator> by_hash_;
  CacheLimits limits_;
  int64_t budget_ = INT64_MAX;
  uint64_t clock_ = 0;
  std::vector<Evicted> evicted_;  // By hash. Empty until the cache first fills.
};

// An Lru under a mutex, with what every cache offers its device.
template <class Value>
class LockedCache {
 public:
  void clear() {
    Entries gone;
    std::lock_guard guard(mutex_);
    lru_.clear(gone);
  }
  CacheCounters counters() const {
    std::lock_guard guard(mutex_);
    return lru_.counters;
  }
  CacheLimits limits() const {
    std::lock_guard guard(mutex_);
    return lru_.limits();
  }
  void set_limit(int64_t CacheLimits::*limit, int64_t value) {
    Entries gone;
    std::lock_guard guard(mutex_);
    lru_.set_limit(limit, value, gone);
  }

  // The bits of a key's hash that count. Tests clear it to force collisions.
  uint64_t hash_mask = ~uint64_t{0};

 protected:
  using Entries = typename Lru<Value>::Entries;

  mutable std::mutex mutex_;
  Lru<Value> lru_;
};

}  // namespace tenon
