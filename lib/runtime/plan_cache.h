// The graph cache: plans by key, with the least recently used evicted first.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <vector>

#include "compile/key.h"
#include "plan/backend.h"

namespace tenon {

class PlanCache {
 public:
  struct Counters {
    int64_t entries = 0;
    int64_t bytes = 0;
    int64_t hits = 0;
    int64_t misses = 0;
    int64_t evictions = 0;
    int64_t compiler_passes = 0;
  };

  struct Limits {
    int64_t entries = 256;
    int64_t bytes = int64_t{256} << 20;
  };

  // A plan that nobody asked for by name is the first to go, so it displaces no working set.
  enum class Heat : uint8_t { kHot, kCold };

  explicit PlanCache(Backend& backend) : backend_(backend) {}

  // Compiles on a miss, with no lock held. Threads that miss on one key build it once.
  std::shared_ptr<const Plan> get(KeyView key, Heat heat = Heat::kHot);
  void clear();

  Counters counters() const;
  Limits limits() const;
  void set_limit(int64_t Limits::*limit, int64_t value);

  // The bits of a key's hash that count. Tests clear it to force collisions.
  uint64_t hash_mask = ~uint64_t{0};

 private:
  struct Entry {
    uint64_t hash;
    std::vector<int64_t> key;
    std::thread::id builder;
    std::shared_ptr<const Plan> plan = {};  // Null while it is being built.
    int64_t bytes = 0;
  };
  using Entries = std::list<Entry>;

  const Entries::iterator* find(uint64_t hash, KeyView key) const;
  std::shared_ptr<const Plan> build(std::unique_lock<std::mutex>& guard, uint64_t hash, KeyView key,
                                    Heat heat);
  void unlink(Entries& from, Entries::iterator entry, Entries& removed);
  int64_t evict_to(Limits limits, Entries& removed);

  Backend& backend_;
  mutable std::mutex mutex_;
  std::condition_variable built_;
  Entries ready_;  // Most recently used first.
  Entries building_;
  std::unordered_multimap<uint64_t, Entries::iterator> by_hash_;
  Counters counters_;
  Limits limits_;
};

}  // namespace tenon
