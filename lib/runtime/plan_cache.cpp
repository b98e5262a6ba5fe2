#include "runtime/plan_cache.h"

#include "compile/compile.h"

namespace tenon {

std::shared_ptr<const Plan> PlanCache::get(KeyView key, Heat heat) {
  uint64_t hash = hash_words(key) & hash_mask;
  Entries gone;
  std::unique_lock guard(mutex_);
  while (true) {
    if (const auto* plan = lru_.find(hash, key)) return *plan;
    if (std::ranges::find(building_, hash) == building_.end()) break;
    built_.wait(guard);
  }
  ++lru_.counters.misses;
  building_.push_back(hash);
  guard.unlock();

  std::shared_ptr<const Plan> plan;
  std::exception_ptr failure;
  try {
    plan = std::make_shared<const Plan>(compile(key, backend_));
  } catch (...) {
    failure = std::current_exception();
  }

  guard.lock();
  std::erase(building_, hash);
  built_.notify_all();
  if (failure) std::rethrow_exception(failure);
  auto bytes = static_cast<int64_t>(plan->retained_bytes());
  lru_.insert(hash, key, plan, bytes, heat == Heat::kHot, gone);
  return plan;
}

}  // namespace tenon
