// List scheduling. Among the clusters whose operands are ready, those that free memory go first,
// and those that would overwrite a variable too early go last. A recomputed block is finished
// before the next one starts, so that only one block's temporaries are live.
#include <algorithm>
#include <set>
#include <tuple>

#include "compile/passes.h"

namespace tenon {
namespace {

class Scheduler {
 public:
  explicit Scheduler(Dataflow& flow)
      : flow_(flow), tasks_(flow.clusters.size()), inputs_(flow.input_count) {}

  void run() {
    std::vector<bool> is_result(flow_.values.size());
    for (const Dataflow::Result& result : flow_.results) is_result[result.value] = true;
    for (int32_t cluster = 0; cluster < task_count(); ++cluster) survey(cluster, is_result);
    for (const Dataflow::Result& result : flow_.results) {
      SmallVector<uint32_t, 4> edits = flow_.edits_of(result);
      int32_t writer = flow_.cluster_of(edits.empty() ? result.value : edits.back());
      if (result.replaces == kNone || writer == kNone) continue;
      tasks_[writer].replaces.push_back(result.replaces);
      inputs_[result.replaces].writer = writer;
    }
    for (int32_t cluster = 0; cluster < task_count(); ++cluster) {
      if (tasks_[cluster].missing == 0) offer(cluster);
    }
    flow_.order.reserve(tasks_.size());
    while (!ready_.empty()) finish(std::get<2>(ready_.extract(ready_.begin()).value()));
  }

 private:
  enum class Urgency : uint8_t { kFreesMemory, kOrdinary, kHeldForReaders, kHeldToTheEnd };

  using Rank = std::tuple<Urgency, size_t, int32_t>;

  struct Task {
    SmallVector<int32_t, 4> readers;  // Clusters.
    SmallVector<uint32_t, 4> inputs;  // Of the plan, each once.
    SmallVector<int32_t, 4> replaces;
    int32_t missing = 0;
    bool gates = false;
    size_t block = 0;  // When the last gate before it opened.
    bool can_fail = false;
    bool frees_memory = false;
    Urgency urgency = Urgency::kOrdinary;
  };

  struct Input {
    int32_t readers_left = 0;
    int32_t last_surveyed = kNone;
    int32_t writer = kNone;
  };

  int32_t task_count() const { return static_cast<int32_t>(tasks_.size()); }

  void survey(int32_t cluster, const std::vector<bool>& is_result) {
    Task& task = tasks_[cluster];
    int64_t largest_read = 0;
    int64_t largest_written = 0;
    for (int32_t index : flow_.clusters[cluster].operations) {
      const Operation& operation = flow_.operations[index];
      task.can_fail |= can_fail(operation.primitive);
      if (operation.gate >= 0) tasks_[flow_.operations[operation.gate].cluster].gates = true;
      for (int32_t before : {operation.after, operation.gate}) {
        if (before < 0) continue;
        tasks_[flow_.operations[before].cluster].readers.push_back(cluster);
        ++task.missing;
      }
      const Value& output = flow_.values[operation.first_value];
      if (output.stored && !is_result[operation.first_value]) {
        largest_written = std::max(largest_written, output.bytes());
      }
      for (const Read& input : flow_.inputs_of(operation)) {
        int32_t source = flow_.cluster_of(input.value);
        if (source != kNone && source != cluster) {
          tasks_[source].readers.push_back(cluster);
          ++task.missing;
          largest_read = std::max(largest_read, flow_.values[input.value].bytes());
        } else if (input.value < flow_.input_count &&
                   std::exchange(inputs_[input.value].last_surveyed, cluster) != cluster) {
          task.inputs.push_back(input.value);
          ++inputs_[input.value].readers_left;
        }
      }
    }
    task.frees_memory = largest_written < largest_read / 4;
    failing_left_ += task.can_fail ? 1 : 0;
  }

  Urgency urgency_of(const Task& task) const {
    bool held = !task.replaces.empty() && !task.can_fail && failing_left_ > 0;
    for (int32_t input : task.replaces) {
      int32_t own = std::ranges::find(task.inputs, input) != task.inputs.end() ? 1 : 0;
      held |= inputs_[input].readers_left > own;
    }
    // When only held clusters are ready, one that others wait for has to give way.
    if (held) return task.readers.empty() ? Urgency::kHeldToTheEnd : Urgency::kHeldForReaders;
    return task.frees_memory ? Urgency::kFreesMemory : Urgency::kOrdinary;
  }

  Rank rank_of(int32_t cluster) const {
    return {tasks_[cluster].urgency, tasks_[cluster].block, cluster};
  }

  void offer(int32_t cluster) {
    tasks_[cluster].urgency = urgency_of(tasks_[cluster]);
    ready_.insert(rank_of(cluster));
  }

  void reconsider(int32_t cluster) {
    if (cluster != kNone && ready_.erase(rank_of(cluster)) > 0) offer(cluster);
  }

  void finish(int32_t cluster) {
    flow_.order.push_back(cluster);
    const Task& task = tasks_[cluster];
    for (uint32_t input : task.inputs) {
      if (--inputs_[input].readers_left <= 1) reconsider(inputs_[input].writer);
    }
    if (task.can_fail && --failing_left_ == 0) {
      for (const Input& input : inputs_) reconsider(input.writer);
    }
    for (int32_t reader : task.readers) {
      Task& next = tasks_[reader];
      next.block = std::max(next.block, task.gates ? flow_.order.size() : task.block);
      if (--next.missing == 0) offer(reader);
    }
  }

  Dataflow& flow_;
  std::vector<Task> tasks_;  // By cluster.
  std::vector<Input> inputs_;
  std::set<Rank> ready_;
  int32_t failing_left_ = 0;
};

}  // namespace

void schedule(Dataflow& flow) { Scheduler(flow).run(); }

}  // namespace tenon
