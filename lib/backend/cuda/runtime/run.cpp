#include "backend/cuda/runtime/run.h"

#include <algorithm>
#include <cmath>

#include "backend/cuda/runtime/linked_plan.h"
#include "plan/run_steps.h"

namespace tenon::cuda {
namespace {

// An executor for run_steps, which puts the work on the stream.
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
                 .queue = queue,
                 .staging = queue.staging,
                 .functions = linked_.functions,
                 .packed = packed,
                 .packings = packings_,
                 .stream = context_.stream(),
                 .scalars = address_of(linked_.scalar_table.get()),
                 .arena = address_of(bindings.addresses[Plan::kArenaSlot]),
                 .workspace = workspace},
        lock_(queue.mutex, std::defer_lock) {}

  void execute() {
    current_.emplace(context_);
    while (bindings_.is_timed() && marks_.size() <= plan_.steps.size()) {
      marks_.push_back(context_.new_event(CU_EVENT_DEFAULT));
    }
    lock_queue();
    choose_segments();
    run_steps(plan_, bindings_, *this);
    if (has_replayed_) ++queue_.replays;
    for (size_t i = 0; i < plan_.outputs.size(); ++i) {
      if (outputs()[i]) failures_.note(*outputs()[i], dependency_, linked_.falls_back[i]);
    }
    // An input that is passed on as a result records no dependency on this run, so wait for it now.
    if (linked_.passes_input_on && (linked_.checks_indices || linked_.updates_variables)) {
      failures_.wait_and_check();
    }
    lock_.unlock();
    if (bindings_.is_timed()) read_marks();
  }

  // A segment that starts here is replayed whole.
  size_t launch(size_t index) {
    const Task& task = linked_.tasks[index];
    size_t next = index + 1;
    Segment* here = !segments_.empty() && segments_[0].begin == index ? segments_.data() : nullptr;
    if (here != nullptr) segments_ = segments_.subspan(1);
    if (here != nullptr && here->replay(session_, linked_.tasks, queue_.capture_stream.get())) {
      has_replayed_ = true;
      next = here->end;
    } else if (task.kernel->is_on_host) {
      call_back(*task.kernel);
    } else {
      task.kernel->launch(Launch(session_, task.guard));
    }
    packings_.clear();
    launches_of_whole_tasks_ = session_.launches;
    return next;
  }

  void mark(size_t done) const { context_.record(marks_[done]); }

  // The tasks that are left are undos, which store only if a step fails on the device.
  void finish(size_t next) {
    while (next < linked_.tasks.size()) next = launch(next);
    if (is_watched_) restore_variables();
    end();
  }

  // It runs under two guards: for a later step that has failed on the device, and for none.
  void undo(size_t index) const {
    const Task& task = linked_.undos[index];
    if (task.guard.failure == nullptr) return;
    Session undoing = session_;  // Its launches are no part of a task.
    or_lose_device([&] {
      task.kernel->launch(Launch(undoing, task.guard));
      task.kernel->launch(Launch(undoing, {task.guard.failure, 0, 0, task.guard.step}));
    });
  }

  // After a cancellation or a failed launch, leaves the variables as they were or loses the device.
  void abandon(size_t next) {
    // Without the lock, a step on the host has failed. A plan that has one overwrites nothing.
    if (!lock_.owns_lock()) return;
    bool in_place = false;
    for (size_t i = 0; i < plan_.outputs.size(); ++i) in_place |= is_in_place(i);
    size_t begun = next + (session_.launches > launches_of_whole_tasks_ ? 1 : 0);
    if (in_place && begun > linked_.first_final_store) context_.lose();
    or_lose_device([&] { end(); });
  }

 private:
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

  void lock_queue() {
    lock_.lock();
    dependency_ = failures_.dependency_of(inputs());
    if (linked_.checks_indices || failures_.has_unchecked_runs()) failures_.make_room(outputs());
    send_scalars();
    is_watched_ =
        linked_.checks_indices || (linked_.updates_variables && failures_.has_unchecked_runs());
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

  void choose_segments() {
    if (!queue_.may_replay || linked_.calls_back || bindings_.is_timed()) return;
    Session steady = session_;
    Address scratch = address_of(queue_.scratch.get());
    if (plan_.arena_bytes <= Queue::kScratchBytes) steady.arena = scratch;
    if (plan_.workspace_bytes <= Queue::kScratchBytes) {
      steady.workspace = scratch + Queue::kScratchBytes;
    }
    segments_ = linked_.replay.segments_for(steady, linked_.tasks);
    if (segments_.empty()) return;
    session_.arena = steady.arena;
    session_.workspace = steady.workspace;
  }

  // The callback must not see poisoned inputs, and may use the device, even to run this plan.
  void call_back(const CudaKernel& kernel) {
    end();
    failures_.wait_and_check();
    lock_.unlock();
    current_.reset();
    kernel.launch(Launch(session_, {}));
    current_.emplace(context_);
    lock_queue();
  }

  // After a failure, guards stop stores in place. A variable that gets a new buffer instead needs
  // its old value copied there.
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

  template <class Work>
  void or_lose_device(const Work& work) const {
    try {
      work();
    } catch (const std::exception&) {
      context_.lose();
    }
  }

  void read_marks() const {
    context_.wait(marks_.back());
    for (size_t step = 0; step < plan_.steps.size(); ++step) {
      float milliseconds = 0;  // Stays so on failure: the run itself has succeeded.
      context_.driver.cuEventElapsedTime(&milliseconds, marks_[step].get(), marks_[step + 1].get());
      bindings_.step_nanoseconds[step] = std::llround(milliseconds * 1e6);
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
  QueueLock lock_;
  std::vector<Owned<CUevent_st>> marks_;
  std::span<Segment> segments_;  // Those still to come.
  int64_t launches_of_whole_tasks_ = 0;
  bool has_replayed_ = false;
  bool is_watched_ = false;
  uint64_t dependency_ = 0;  // Of the outputs.
};

}  // namespace

void enqueue_run(const Plan& plan, const Bindings& bindings, Queue& queue, PackedCache& packed,
                 Address workspace) {
  Run(plan, bindings, queue, packed, workspace).execute();
}

}  // namespace tenon::cuda
