// A device: a back end, its plan cache, and the locks and settings of what is recorded on it.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "base/stock.h"
#include "graph/variable.h"
#include "plan/backend.h"
#include "runtime/ordered.h"
#include "runtime/recipes.h"
#include "runtime/voters.h"
#include "runtime/work.h"

namespace tenon {

class PlanCache;
class PreparedCache;
class Profile;
struct Evaluation;
struct PlanSettings;

class Device {
 public:
  explicit Device(std::unique_ptr<Backend> backend);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  // Every option and counter but those that belong to scopes and handles.
  void set_option(Option option, int64_t value);
  int64_t option(Option option) const;
  int64_t stat(Stat stat) const;
  void clear(Cache cache);

  // Before it reports that memory is out, this empties the caches and tries again.
  Ref<Buffer> allocate(int64_t bytes, Pool::Use use = Pool::Use::kTensor);
  // The same, but it fails without emptying them.
  Ref<Buffer> allocate_beside_caches(int64_t bytes, Pool::Use use);
  void shed_caches();
  // Gives back the memory that is kept for reuse.
  void trim();

  // Whether tensors have grown enough for a look at what unread results keep alive.
  bool is_review_due() const {
    return pool_.growth() > review_interval.load(std::memory_order_relaxed);
  }

  Backend& backend() const { return *backend_; }
  PlanCache& plans() const { return *plans_; }
  Stock<Evaluation>& evaluations() { return evaluations_; }
  const std::shared_ptr<PreparedCache>& prepared() const { return prepared_; }
  Profile& profile() const { return *profile_; }
  PlanSettings plan_settings() const;
  const std::shared_ptr<VariableLock>& variable_lock() const { return variable_lock_; }

  // Guards `inputs`, `buffers`, `watch` and `times_dropped` in this device's nodes. It is never
  // held while planning or computing, but for edits in place: see edits.h.
  std::mutex graph_lock;
  Recipes recipes;

  // Whoever hands out this device's tensors sets these. The first gives those that callers hold and
  // that pass a test, and must not be called under the graph lock.
  std::function<Tensors(bool (*)(const Node&))> held_tensors = [](auto) { return Tensors(); };
  std::function<int64_t()> handle_count = [] { return 0; };

  OrderedQueue ordered;
  Voters voters;

  std::atomic<bool> fusion{true};
  std::atomic<bool> profiling{false};
  std::atomic<bool> ops_compute{true};
  std::atomic<int64_t> pending_nodes_limit{4096};
  std::atomic<int64_t> pending_bytes_limit{int64_t{256} << 20};
  std::atomic<int64_t> review_interval{0};  // In bytes of growth.

  std::atomic<int64_t> kernel_launches{0};
  std::atomic<int64_t> nodes_visited{0};

 private:
  std::unique_ptr<Backend> backend_;
  Pool& pool_;
  std::unique_ptr<PlanCache> plans_;
  std::shared_ptr<PreparedCache> prepared_;
  std::unique_ptr<Profile> profile_;
  Stock<Evaluation> evaluations_;
  std::shared_ptr<VariableLock> variable_lock_;
};

}  // namespace tenon
