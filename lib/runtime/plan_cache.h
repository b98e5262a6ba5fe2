// The graph cache: plans by key.
#pragma once

#include <condition_variable>
#include <memory>
#include <vector>

#include "base/lru.h"
#include "compile/key.h"
#include "plan/backend.h"
#include "runtime/outlines.h"

namespace tenon {

// `Pool::reserve` for what a cache keeps on the host, which is device memory only to the CPU.
Ref<Buffer> reserve_host_bytes(Backend& backend, int64_t bytes);

struct CachedPlan {
  std::shared_ptr<const Plan> plan;
  std::shared_ptr<const Outline> outline;  // If it came with one.
  Ref<Buffer> room;                        // Its share of the memory limit.
};

class PlanCache : public LockedCache<CachedPlan> {
 public:
  // A plan that no caller asked for enters cold, so that it displaces no working set.
  enum class Heat : uint8_t { kHot, kCold };

  explicit PlanCache(Backend& backend) : backend_(backend) {}

  // Compiles on a miss, with no lock held. Threads that miss on one key build it once. A plan
  // that the memory limit has no room for is not kept. `outlines` are those of the key's function.
  std::shared_ptr<const Plan> get(KeyView key, Heat heat = Heat::kHot,
                                  Outlines* outlines = nullptr);

 private:
  Backend& backend_;
  std::vector<uint64_t> building_;  // Hashes.
  std::condition_variable built_;
};

}  // namespace tenon
