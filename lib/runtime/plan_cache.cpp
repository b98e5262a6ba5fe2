#include "runtime/plan_cache.h"

#include "compile/outline.h"

namespace tenon {
namespace {

constexpr int64_t kEntryBytes = 256;  // At least what the cache's own bookkeeping takes for one.
// Plans keep this much, or an eighth of the work's peak.
constexpr int64_t kLeastBudget = int64_t{64} << 20;

}  // namespace

Ref<Buffer> reserve_host_bytes(Backend& backend, int64_t bytes) {
  return backend.pool().reserve(backend.place().is_host() ? bytes : 0);
}

std::shared_ptr<const Plan> PlanCache::get(KeyView key, Heat heat, Outlines* outlines) {
  uint64_t hash = hash_words(key) & hash_mask;
  Entries gone;
  std::unique_lock guard(mutex_);
  while (true) {
    if (const CachedPlan* found = lru_.find(hash, key)) return found->plan;
    if (std::ranges::find(building_, hash) == building_.end()) break;
    built_.wait(guard);
  }
  ++lru_.counters.misses;
  building_.push_back(hash);
  guard.unlock();

  std::shared_ptr<const Plan> plan;
  std::shared_ptr<const Outline> outline;
  Ref<Buffer> room;
  int64_t bytes = 0;
  std::exception_ptr failure;
  try {
    Outlines::Compiled compiled = outlines != nullptr
                                      ? outlines->compile(key, backend_)
                                      : Outlines::Compiled{compile(key, backend_), nullptr};
    plan = std::make_shared<const Plan>(std::move(compiled.plan));
    outline = std::move(compiled.outline);
    bytes =
        static_cast<int64_t>(plan->retained_bytes() + (outline ? outline->retained_bytes() : 0));
    room =
        reserve_host_bytes(backend_, bytes + static_cast<int64_t>(key.size_bytes()) + kEntryBytes);
  } catch (...) {
    failure = std::current_exception();
  }

  const Pool& pool = backend_.pool();
  int64_t budget = pool.cache_budget(std::max(kLeastBudget, pool.counters().peak_bytes / 8), 16);

  guard.lock();
  lru_.set_budget(budget);
  std::erase(building_, hash);
  built_.notify_all();
  if (failure) std::rethrow_exception(failure);
  if (room)
    lru_.insert(hash, key, {plan, std::move(outline), std::move(room)}, bytes, heat == Heat::kHot,
                gone);
  return plan;
}

}  // namespace tenon
