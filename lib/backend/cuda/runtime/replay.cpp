#include "backend/cuda/runtime/replay.h"

#include <algorithm>
#include <exception>
#include <utility>

namespace tenon::cuda {
namespace {

// Threads that share a plan, or buffers of one size, alternate among a few arenas.
constexpr size_t kMostRecordings = 4;
// A slot may move just once, as a variable does that shared its first value. But capturing costs as
// much as several runs, so each time that a settled slot moves, it must stay put for longer.
constexpr uint32_t kPatienceFactor = 16;
constexpr uint32_t kMostPatience = 4096;
// A graph of one task would save nothing.
constexpr size_t kFewestTasks = 2;

// Work on other streams goes on meanwhile, and in the relaxed mode so may any call by any thread.
template <class Enqueue>
Owned<CUgraph_st> capture_graph(const Context& context, CUstream stream, const Enqueue& enqueue) {
  const Driver& driver = context.driver;
  context.check(driver.cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED),
                "beginning a capture");
  std::exception_ptr failure;
  try {
    enqueue();
  } catch (...) {
    failure = std::current_exception();
  }
  CUgraph graph = nullptr;
  CUresult result = driver.cuStreamEndCapture(stream, &graph);
  Owned<CUgraph_st> owned(graph, {&context, driver.cuGraphDestroy});
  if (failure) std::rethrow_exception(failure);
  context.check(result, "ending a capture");
  return owned;
}

}  // namespace

void Segment::capture(Session session, std::span<const Task> tasks, CUstream spare) {
  const Context& context = session.context;
  session.stream = spare;
  Owned<CUgraph_st> graph = capture_graph(context, spare, [&] {
    for (const Task& task : tasks) task.kernel->launch(Launch(session, task.guard));
  });
  packings_.clear();
  for (const auto& [slot, key, packing] : session.packings) {
    packings_.push_back({slot, key, packing->data()});
  }
  CUgraphExec executable = nullptr;
  context.check(context.driver.cuGraphInstantiate(&executable, graph.get(), 0), "making a graph");
  graph_ = {executable, {&context, context.driver.cuGraphExecDestroy}};
}

bool Segment::hold_packings(Session& session) const {
  for (const auto& [slot, key, data] : packings_) {
    Ref<Packing> packing = session.packed.find(*session.bindings.buffers[slot], key);
    if (!packing || packing->data() != data) return false;
    session.packings.push_back({slot, key, std::move(packing)});
  }
  return true;
}

bool Segment::replay(Session& session, std::span<const Task> tasks, CUstream spare) {
  if (refused_) return false;
  try {
    if (!graph_) {
      capture(session, tasks.subspan(begin, end - begin), spare);
    } else if (!hold_packings(session)) {
      graph_.reset();  // A weight has changed. If it now stays, the next capture packs it.
      return false;
    }
  } catch (const std::exception&) {
    // Another library can invalidate a capture by waiting for the whole device. Any fault of the
    // tasks themselves comes up again when they are launched.
    refused_ = true;
    return false;
  }
  const Context& context = session.context;
  context.check(context.driver.cuGraphLaunch(graph_.get(), session.stream), "launching a graph");
  return true;
}

// Returns whether any slot has started to move, or has settled.
bool Replay::Recording::follow(std::span<std::byte* const> addresses) {
  bool changed = false;
  for (size_t i = Plan::kFirstInputSlot; i < slots.size(); ++i) {
    Slot& slot = slots[i];
    if (slot.address != addresses[i]) {
      if (slot.unsettled_runs == 0) {
        changed = true;
        slot.patience = std::clamp(slot.patience * kPatienceFactor, 1U, kMostPatience);
      }
      slot.address = addresses[i];
      slot.unsettled_runs = slot.patience;
    } else if (slot.unsettled_runs > 0) {
      changed |= --slot.unsettled_runs == 0;
    }
  }
  return changed;
}

// A segment that comes out as before keeps its graph, since none of its slots has moved.
void Replay::Recording::divide(std::span<const Task> tasks) {
  auto moves = [&](uint32_t slot) { return slots[slot].unsettled_runs > 0; };
  std::vector<Segment> before = std::exchange(segments, {});
  size_t begin = 0;
  for (size_t end = 0; end <= tasks.size(); ++end) {
    if (end < tasks.size() && std::ranges::none_of(tasks[end].slots, moves)) continue;
    if (end - begin >= kFewestTasks) {
      auto old = std::ranges::lower_bound(before, begin, {}, &Segment::begin);
      bool same = old != before.end() && old->begin == begin && old->end == end;
      segments.push_back(same ? std::move(*old) : Segment(begin, end));
    }
    begin = end + 1;
  }
}

std::span<Segment> Replay::segments_for(const Session& session, std::span<const Task> tasks) {
  if (tasks.size() < kFewestTasks) return {};
  std::span<std::byte* const> addresses = session.bindings.addresses;
  auto found = std::ranges::find_if(recordings_, [&](const Recording& recording) {
    return recording.arena == session.arena && recording.workspace == session.workspace;
  });
  if (found == recordings_.end()) {
    Recording fresh{session.arena, session.workspace, {}, {}};
    for (const std::byte* address : addresses) fresh.slots.push_back({address});
    fresh.divide(tasks);
    if (recordings_.size() == kMostRecordings) recordings_.pop_back();
    recordings_.insert(recordings_.begin(), std::move(fresh));
    return {};
  }
  std::rotate(recordings_.begin(), found, found + 1);
  Recording& recording = recordings_.front();
  if (!recording.follow(addresses)) return recording.segments;
  recording.divide(tasks);
  return {};  // Nothing is captured until a run agrees with the one before.
}

}  // namespace tenon::cuda
