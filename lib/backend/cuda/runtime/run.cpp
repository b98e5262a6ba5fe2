#include "backend/cuda/runtime/run.h"

#include <algorithm>
#include <cmath>

#include "backend/cuda/runtime/linked_plan.h"
#include "base/cancellation.h"

namespace tenon::cuda {
namespace {

// The events between a run's steps, if it is being profiled.
class Stopwatch {
 public:
  Stopwatch(const Context& context, size_t marks) : context_(context) {
    while (events_.size() < marks) events_.push_back(context.new_event(CU_EVENT_DEFAULT));
  }

  void mark(size_t steps_done) const {
    if (steps_done < events_.size()) context_.record(events_[steps_done]);
  }

  void read(int64_t* nanoseconds) const {
    if (!events_.empty()) context_.wait(events_.back());
    for (size_t step = 0; step + 1 < events_.size(); ++step) {
      float milliseconds = 0;  // Stays so on failure: the run itself has succeeded.
      context_.driver.cuEventElapsedTime(&milliseconds, events_[step].get(),
                                         events_[step + 1].get());
      nanoseconds[step] = std::llround(milliseconds * 1e6);
    }
  }

 private:
  const Context& context_;
  std::vector<Owned<CUevent_st>> events_;
};

class Run {
 public:
  Run(const Plan& plan, const Bindings& bindings, Queue& queue, PackedCache& packed,
      Address workspace)
      : plan_(plan),
        bindings_(bindings),
        linked_(LinkedPlan::of(plan)),
        context_(*linked_.context),
        queue_(queue),
        failures_(queue.failures),
        session_{.plan = plan,
                 .bindings = bindings,
                 .context = context_,
                 .staging = queue.staging,
                 .functions = linked_.functions,
                 .packed = packed,
                 .packings = packings_,
                 .stream = context_.stream(),
                 .scalars = address_of(linked_.scalar_table.get()),
                 .arena = address_of(bindings.addresses[Plan::kArenaSlot]),
                 .workspace = workspace},
        turn_(queue.turn, std::defer_lock) {}

  void execute() {
    current_.emplace(context_);
    Stopwatch stopwatch(context_, is_profiled() ? plan_.steps.size() + 1 : 0);
    take_turn();
    std::span<Stretch> stretches = choose_stretches();
    try {
      launch_tasks(stretches, stopwatch);
      if (is_watched_) restore_variables();
      end();
    } catch (...) {
      // A plan that calls back overwrites nothing, so it has nothing to put right.
      if (turn_.owns_lock()) abandon();
      throw;
    }
    for (size_t i = 0; i < plan_.outputs.size(); ++i) {
      failures_.note(*outputs()[i], dependency_, linked_.falls_back[i]);
    }
    // No output marks such a result as this run's, so the run is not left in doubt.
    if (linked_.passes_input_on && (linked_.checks_indices || linked_.updates_variables)) {
      failures_.require_sound();
    }
    turn_.unlock();
    stopwatch.read(bindings_.step_nanoseconds);
  }

 private:
  bool is_profiled() const { return bindings_.step_nanoseconds != nullptr; }
  std::span<const Ref<Buffer>> inputs() const {
    return bindings_.buffers.subspan(Plan::kFirstInputSlot, plan_.input_count);
  }
  std::span<const Ref<Buffer>> outputs() const {
    return bindings_.buffers.subspan(plan_.first_output_slot());
  }
  bool is_in_place(size_t output) const {
    int32_t input = plan_.outputs[output].overwrites;
    return input >= 0 && outputs()[output] == inputs()[input];
  }

  void take_turn() {
    turn_.lock();
    dependency_ = failures_.dependency_of(inputs());
    if (linked_.checks_indices || failures_.in_doubt()) failures_.make_room(outputs());
    send_scalars();
    is_watched_ = linked_.checks_indices || (linked_.updates_variables && failures_.in_doubt());
  }

  // The stream orders this after the plan's earlier runs, so they can all share one table.
  void send_scalars() {
    const auto* first = reinterpret_cast<const uint64_t*>(bindings_.addresses[Plan::kScalarSlot]);
    std::span scalars(first, plan_.scalar_table.size());
    if (std::ranges::equal(scalars, linked_.scalars_sent)) return;
    linked_.scalars_sent.clear();
    queue_.staging.upload(session_.scalars, scalars.data(), scalars.size_bytes());
    linked_.scalars_sent.assign(scalars.begin(), scalars.end());
  }

  std::span<Stretch> choose_stretches() {
    if (!queue_.may_replay || linked_.calls_back || is_profiled()) return {};
    Session steady = session_;
    Address scratch = address_of(queue_.scratch.get());
    if (plan_.arena_bytes <= Queue::kScratchBytes) steady.arena = scratch;
    if (plan_.workspace_bytes <= Queue::kScratchBytes) {
      steady.workspace = scratch + Queue::kScratchBytes;
    }
    std::span<Stretch> stretches = linked_.replay.stretches_for(steady, linked_.tasks);
    if (stretches.empty()) return {};
    session_.arena = steady.arena;
    session_.workspace = steady.workspace;
    return stretches;
  }

  void launch_tasks(std::span<Stretch> stretches, const Stopwatch& stopwatch) {
    const std::vector<Task>& tasks = linked_.tasks;
    bool replayed = false;
    stopwatch.mark(0);
    for (auto stretch = stretches.begin(); next_ < tasks.size(); packings_.clear()) {
      launches_before_next_ = session_.launches;
      if (bindings_.cancellation != nullptr && next_ < plan_.cancellable_steps) {
        bindings_.cancellation->check();
      }
      Stretch* here = stretch != stretches.end() && stretch->begin == next_ ? &*stretch++ : nullptr;
      if (here != nullptr && here->replay(session_, tasks, queue_.capture_stream.get())) {
        replayed = true;
        next_ = here->end;
      } else {
        const Task& task = tasks[next_];
        task.kernel->is_on_host ? call_back() : task.kernel->launch(Launch(session_, task.guard));
        stopwatch.mark(++next_);
      }
    }
    if (replayed) ++queue_.replays;
  }

  // The callback must not see spoiled inputs, and may use the device, even to run this plan.
  void call_back() {
    end();
    failures_.require_sound();
    turn_.unlock();
    current_.reset();
    linked_.tasks[next_].kernel->launch(Launch(session_, {}));
    current_.emplace(context_);
    take_turn();
  }

  // Guards keep the variables that are overwritten. This sees to those that get new buffers.
  void restore_variables() {
    constexpr Grid kGrid = {{32}, {128}};
    Restores restores{};
    auto flush = [&] {
      Launch(session_, {})
          .run(linked_.restore_variables, kGrid, address_of(failures_.record()), restores);
      restores.count = 0;
    };
    for (size_t i = 0; i < plan_.outputs.size(); ++i) {
      if (!linked_.falls_back[i] || is_in_place(i)) continue;
      const Plan::Output& output = plan_.outputs[i];
      restores.variables[restores.count++] = {address_of(outputs()[i]->data()),
                                              address_of(inputs()[output.replaces]->data()),
                                              static_cast<uint64_t>(output.bytes)};
      if (restores.count == std::size(restores.variables)) flush();
    }
    if (restores.count > 0) flush();
  }

  void end() {
    if (is_watched_) dependency_ = failures_.end_run(Launch(session_, {}), linked_.end_run);
    is_watched_ = false;
  }

  // After a cancellation or a failed launch, leaves the variables as they were or loses the device.
  void abandon() {
    bool in_place = false;
    for (size_t i = 0; i < plan_.outputs.size(); ++i) in_place |= is_in_place(i);
    size_t begun = next_ + (session_.launches > launches_before_next_ ? 1 : 0);
    if (in_place && begun > linked_.first_final_store) context_.lose();
    try {
      for (const auto& [step, kernel, after_failure] : linked_.undos) {
        if (step >= next_) continue;
        kernel->launch(Launch(session_, after_failure));
        kernel->launch(Launch(session_, {after_failure.failure, 0, 0, after_failure.step}));
      }
      end();
    } catch (const std::exception&) {
      context_.lose();
    }
  }

  const Plan& plan_;
  const Bindings& bindings_;
  LinkedPlan& linked_;
  const Context& context_;
  Queue& queue_;
  Failures& failures_;
  SmallVector<PackingUse, 4> packings_;
  Session session_;

  std::optional<Current> current_;
  Turn turn_;
  size_t next_ = 0;  // The first task that is not on the stream.
  int64_t launches_before_next_ = 0;
  bool is_watched_ = false;
  uint64_t dependency_ = 0;  // Of the outputs.
};

}  // namespace

void enqueue_run(const Plan& plan, const Bindings& bindings, Queue& queue, PackedCache& packed,
                 Address workspace) {
  Run(plan, bindings, queue, packed, workspace).execute();
}

}  // namespace tenon::cuda
