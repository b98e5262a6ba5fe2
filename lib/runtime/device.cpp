#include "runtime/device.h"

#include "base/os.h"
#include "compile/compile.h"
#include "graph/prepared_cache.h"
#include "graph/spare_nodes.h"
#include "runtime/evaluation.h"
#include "runtime/plan_cache.h"
#include "runtime/profile.h"

namespace tenon {
namespace {

// Spare nodes serve every device, so they go only after work that was large enough to scatter them.
void unpin_heap(const Device& device) {
  constexpr int64_t kManyBytes = int64_t{16} << 20;
  constexpr int64_t kManyNodes = int64_t{1} << 16;
  if (device.backend().pool().counters().peak_bytes >= kManyBytes ||
      device.nodes_visited >= kManyNodes) {
    free_spare_nodes();
  }
}

}  // namespace

Device::Device(std::unique_ptr<Backend> backend)
    : backend_(std::move(backend)),
      pool_(backend_->pool()),
      plans_(std::make_unique<PlanCache>(*backend_)),
      prepared_(std::make_shared<PreparedCache>()),
      profile_(std::make_unique<Profile>()),
      variable_lock_(std::make_shared<VariableLock>()) {
  set_option(Option::kPendingBytes, pool_.cache_budget(pending_bytes_limit, 4));
}

Device::~Device() { unpin_heap(*this); }

PlanSettings Device::plan_settings() const {
  return {fusion.load(std::memory_order_relaxed), backend_->variant()};
}

void Device::set_option(Option option, int64_t value) {
  if (backend_->set_option(option, value)) return;
  if (value < 0) fail(Code::kInvalidArgument, "the value ", value, " is negative");
  switch (option) {
    case Option::kFusion:
      fusion = value != 0;
      return;
    case Option::kProfile:
      if (value != 0) profile_->clear();
      profiling = value != 0;
      return;
    case Option::kCustomEntries:
      return prepared_->set_limit(&CacheLimits::entries, value);
    case Option::kCustomBytes:
      return prepared_->set_limit(&CacheLimits::bytes, value);
    case Option::kMemoryLimit:
      backend_->pool().set_memory_limit(value);
      if (bool is_over = !backend_->pool().reserve(0); is_over) shed_caches();
      return;
    case Option::kPoolLimit:
      return backend_->pool().set_retain_limit(value);
    case Option::kOpsCompute:
      ops_compute = value != 0;
      return;
    case Option::kPendingNodes:
      pending_nodes_limit = value;
      return;
    case Option::kPendingBytes:
      pending_bytes_limit = value;
      review_interval = value / 4;
      return;
    case Option::kCacheEntries:
      return plans_->set_limit(&CacheLimits::entries, value);
    case Option::kCacheBytes:
      return plans_->set_limit(&CacheLimits::bytes, value);
    default:
      fail(Code::kUnsupported, "this device has no option ", static_cast<int32_t>(option));
  }
}

int64_t Device::option(Option option) const {
  if (std::optional<int64_t> value = backend_->option(option)) return *value;
  switch (option) {
    case Option::kFusion:
      return fusion ? 1 : 0;
    case Option::kProfile:
      return profiling ? 1 : 0;
    case Option::kCustomEntries:
      return prepared_->limits().entries;
    case Option::kCustomBytes:
      return prepared_->limits().bytes;
    case Option::kMemoryLimit:
      return backend_->pool().memory_limit();
    case Option::kPoolLimit:
      return backend_->pool().retain_limit();
    case Option::kOpsCompute:
      return ops_compute ? 1 : 0;
    case Option::kPendingNodes:
      return pending_nodes_limit;
    case Option::kPendingBytes:
      return pending_bytes_limit;
    case Option::kCacheEntries:
      return plans_->limits().entries;
    case Option::kCacheBytes:
      return plans_->limits().bytes;
    default:
      fail(Code::kUnsupported, "this device has no option ", static_cast<int32_t>(option));
  }
}

int64_t Device::stat(Stat stat) const {
  if (std::optional<int64_t> value = backend_->stat(stat)) return *value;
  switch (stat) {
    case Stat::kLiveBytes:
      return backend_->pool().counters().live_bytes;
    case Stat::kPeakBytes:
      return backend_->pool().counters().peak_bytes;
    case Stat::kPoolBytes:
      return backend_->pool().counters().retained_bytes;
    case Stat::kTotalBytes:
      return backend_->pool().counters().held_bytes;
    case Stat::kAllocations:
      return backend_->pool().counters().allocations;
    case Stat::kKernelLaunches:
      return kernel_launches;
    case Stat::kNodesVisited:
      return nodes_visited;
    case Stat::kCompilerPasses:
      return plans_->counters().misses * kPassesPerPlan;
    case Stat::kCustomEntries:
      return prepared_->counters().entries;
    case Stat::kCustomBytes:
      return prepared_->counters().bytes;
    case Stat::kCustomHits:
      return prepared_->counters().hits;
    case Stat::kCustomMisses:
      return prepared_->counters().misses;
    case Stat::kCustomEvictions:
      return prepared_->counters().evictions;
    case Stat::kCacheEntries:
      return plans_->counters().entries;
    case Stat::kCacheBytes:
      return plans_->counters().bytes;
    case Stat::kCacheHits:
      return plans_->counters().hits;
    case Stat::kCacheMisses:
      return plans_->counters().misses;
    case Stat::kCacheEvictions:
      return plans_->counters().evictions;
    default:
      fail(Code::kUnsupported, "this device has no counter ", static_cast<int32_t>(stat));
  }
}

void Device::clear(Cache cache) {
  switch (cache) {
    case Cache::kPlans:
      return plans_->clear();
    case Cache::kCustom:
      return prepared_->clear();
    case Cache::kPacked:
    case Cache::kModules:
      return backend_->clear(cache);
  }
}

void Device::shed_caches() {
  plans_->clear();
  backend_->clear(Cache::kPacked);
  backend_->clear(Cache::kModules);
  prepared_->clear();
  evaluations_.clear();
}

void Device::trim() {
  evaluations_.clear();
  pool_.trim();
  unpin_heap(*this);
  os::trim_heap();
}

Ref<Buffer> Device::allocate_beside_caches(int64_t bytes, Pool::Use use) {
  Ref<Buffer> buffer = pool_.allocate(bytes, use);
  if (pool_.take_pressure()) backend_->clear(Cache::kPacked);  // Before it is written.
  return buffer;
}

Ref<Buffer> Device::allocate(int64_t bytes, Pool::Use use) {
  try {
    return allocate_beside_caches(bytes, use);
  } catch (const std::exception&) {
    shed_caches();
    return pool_.allocate(bytes, use);
  }
}

}  // namespace tenon
