// Fusion, in one pass from the results back to the inputs. Each operation gets a depth: the fewest
// launches that must follow it. It joins the readers at its own depth, all of them or none. So
// every edge between clusters loses depth, and no cycle can form. Running everything as late as it
// can also keeps cheap work, such as an optimizer's decay, beside its reader and out of memory.
#include <algorithm>
#include <deque>
#include <map>
#include <optional>

#include "compile/passes.h"

namespace tenon {
namespace {

// Bounds a kernel's code, and the temporaries that it spills.
constexpr int32_t kMostOperations = 4096;
// Below this a launch costs more than its work, so even unrelated loops share one.
constexpr int64_t kTinyLoop = 256;
// All that a loop reads is in memory at once. Without a bound, the sum of a weight's gradients from
// each step of a recurrent network would be one loop, and hold them all.
constexpr size_t kMostAnchorsRead = 8;

// What a cluster's operations have committed it to.
struct Traits {
  int64_t count = 0;
  Ints cuts;
  std::optional<Extent> extent;
  bool anchored = false;
  // A cluster that stores to a variable may have to wait until the end, and a recomputed anchor's
  // operands must not wait with it.
  bool replaces = false;
  bool is_recomputed = false;
  int32_t size = 1;
  SmallVector<uint32_t, 2> anchors_read;  // Their values, of those as large as the loop.
};

bool add_cuts(Ints& cuts, IntSpan more) {
  for (int64_t cut : more) {
    auto* place = std::ranges::lower_bound(cuts, cut);
    if (place != cuts.end() && *place == cut) continue;
    if (place != cuts.end() && *place % cut != 0) return false;
    if (place != cuts.begin() && cut % place[-1] != 0) return false;
    cuts.insert(place - cuts.begin(), cut);
  }
  return true;
}

void add_anchor_read(Traits& traits, uint32_t value) {
  if (std::ranges::count(traits.anchors_read, value) == 0) traits.anchors_read.push_back(value);
}

bool merge(Traits& traits, const Traits& other) {
  if (traits.anchored && other.anchored) return false;
  if (traits.extent && other.extent && traits.extent != other.extent) return false;
  if (other.extent) traits.extent = other.extent;
  traits.anchored |= other.anchored;
  traits.replaces |= other.replaces;
  traits.is_recomputed |= other.is_recomputed;
  if (traits.replaces && traits.is_recomputed) return false;
  traits.size += other.size;
  for (uint32_t value : other.anchors_read) add_anchor_read(traits, value);
  if (traits.anchors_read.size() > kMostAnchorsRead) return false;
  return !(traits.anchored && traits.extent) && traits.size <= kMostOperations &&
         add_cuts(traits.cuts, other.cuts);
}

// What an operation asks of the loop that it is in.
Traits loop_traits(const Dataflow& flow, const Operation& operation) {
  Traits traits;
  if (!operation.is_loop_work()) {
    traits.anchored = true;
    traits.is_recomputed = operation.is_recomputed;
    traits.count = flow.values[operation.first_value].count;
    if (traits.count > 0) add_cuts(traits.cuts, flow.details[operation.details].cuts);
    return traits;
  }
  traits.count = flow.view_of(flow.inputs_of(operation)[0]).count;
  if (operation.primitive == Primitive::kReduce) traits.extent = flow.extent_of(operation);
  // The inputs have one shape, so their cuts agree.
  for (const Read& input : flow.inputs_of(operation)) {
    add_cuts(traits.cuts, flow.view_of(input).cuts);
  }
  return traits;
}

class Fuser {
 public:
  Fuser(Dataflow& flow, bool enabled)
      : flow_(flow), enabled_(enabled), states_(flow.operations.size()) {
    readers_.reserve(flow.reads.size());
  }

  void run() {
    for (const Dataflow::Result& result : flow_.results) {
      State* state = producer(result.value);
      if (state == nullptr) continue;
      state->needed = true;
      state->replaces |= result.replaces != kNone;
    }
    for (auto index = static_cast<int32_t>(states_.size()); index-- > 0;) {
      states_[index].needed |= flow_.operations[index].is_ordered;
      if (states_[index].needed) place(index);
    }
    if (enabled_) join_tiny_loops();
    collect_clusters();
    mark_stored();
  }

 private:
  struct State {
    bool needed = false;
    bool replaces = false;
    int32_t depth = 0;             // The least so far, until it is placed.
    int32_t first_reader = kNone;  // Of those that could take its value from a register.
    int32_t parent = kNone;        // In the union-find forest.
    int32_t traits = kNone;        // Of a root's cluster.
  };

  struct Reader {
    int32_t operation;
    int32_t next;
  };

  Traits& traits_of(int32_t root) { return traits_[states_[root].traits]; }

  int32_t add_traits(Traits traits) {
    if (spare_traits_.empty()) {
      traits_.push_back(std::move(traits));
      return static_cast<int32_t>(traits_.size()) - 1;
    }
    int32_t place = spare_traits_.back();
    spare_traits_.pop_back();
    traits_[place] = std::move(traits);
    return place;
  }

  State* producer(uint32_t value) {
    const Value& entry = flow_.values[value];
    return entry.kind == Value::Kind::kComputed ? &states_[entry.source] : nullptr;
  }

  int32_t root(int32_t index) {
    int32_t top = index;
    while (states_[top].parent != kNone) top = states_[top].parent;
    while (index != top) index = std::exchange(states_[index].parent, top);
    return top;
  }

  bool is_from_anchor(uint32_t value, int64_t least_count) const {
    const Value& entry = flow_.values[value];
    return entry.kind == Value::Kind::kComputed && entry.count >= least_count &&
           !flow_.operations[entry.source].is_loop_work();
  }

  Traits own_traits(const Operation& operation) const {
    Traits traits = loop_traits(flow_, operation);
    if (!operation.is_loop_work()) return traits;
    for (const Read& input : flow_.inputs_of(operation)) {
      if (traits.count > kTinyLoop && is_from_anchor(input.value, traits.count)) {
        add_anchor_read(traits, input.value);
      }
    }
    return traits;
  }

  bool feeds_loops(const Operation& operation) const {
    if (!enabled_ || operation.primitive == Primitive::kReduce) return false;
    return operation.is_loop_work() || operation.takes_epilogue;
  }

  // Makes one cluster of `index`, a root, and the clusters of `others`, if they agree.
  bool try_join(int32_t index, std::span<const int32_t> others) {
    SmallVector<int32_t, 8> roots;
    for (int32_t other : others) roots.push_back(root(other));
    std::ranges::sort(roots);
    roots.resize(std::unique(roots.begin(), roots.end()) - roots.begin());
    Traits traits = traits_of(index);
    for (int32_t other : roots) {
      if (!merge(traits, traits_of(other))) return false;
    }
    for (int32_t other : roots) {
      states_[other].parent = index;
      spare_traits_.push_back(states_[other].traits);
    }
    traits_of(index) = std::move(traits);
    return true;
  }

  void place(int32_t index) {
    const Operation& operation = flow_.operations[index];
    State& state = states_[index];
    state.traits = add_traits(own_traits(operation));
    traits_of(index).replaces = state.replaces;
    SmallVector<int32_t, 8> neighbours;
    for (int32_t link = state.first_reader; link != kNone; link = readers_[link].next) {
      int32_t reader = readers_[link].operation;
      if (states_[reader].depth == state.depth) neighbours.push_back(reader);
    }
    if (!neighbours.empty() && !(feeds_loops(operation) && try_join(index, neighbours))) {
      ++state.depth;
    }
    for (const Read& input : flow_.inputs_of(operation)) {
      State* source = producer(input.value);
      if (source == nullptr) continue;
      bool in_register = operation.is_loop_work() && flow_.is_straight(input);
      source->needed = true;
      source->depth = std::max(source->depth, state.depth + (in_register ? 0 : 1));
      if (in_register) {
        readers_.push_back({index, std::exchange(source->first_reader, readers_.size())});
      }
    }
    for (int32_t before : {operation.after, operation.gate}) {
      if (before < 0) continue;
      states_[before].needed = true;
      states_[before].depth = std::max(states_[before].depth, state.depth + 1);
    }
  }

  // Clusters of one depth never depend on each other.
  void join_tiny_loops() {
    std::map<std::tuple<int32_t, int64_t, bool>, int32_t> latest;
    for (int32_t index = 0; index < static_cast<int32_t>(states_.size()); ++index) {
      const State& state = states_[index];
      if (!state.needed || state.parent != kNone) continue;
      const Traits& traits = traits_of(index);
      if (traits.anchored || traits.count == 0 || traits.count > kTinyLoop) continue;
      auto [entry, is_first] =
          latest.try_emplace({state.depth, traits.count, traits.extent.has_value()}, index);
      if (!is_first && !try_join(entry->second, {&index, 1})) entry->second = index;
    }
  }

  void collect_clusters() {
    std::vector<int32_t> cluster_of_root(traits_.size(), kNone);
    flow_.clusters.reserve(traits_.size() - spare_traits_.size());
    for (int32_t index = 0; index < static_cast<int32_t>(states_.size()); ++index) {
      if (!states_[index].needed) continue;
      int32_t top = root(index);
      int32_t& cluster = cluster_of_root[states_[top].traits];
      if (cluster == kNone) {
        cluster = static_cast<int32_t>(flow_.clusters.size());
        flow_.clusters.push_back({{}, traits_of(top).count, traits_of(top).cuts});
      }
      auto& members = flow_.clusters[cluster].operations;
      Operation& operation = flow_.operations[index];
      members.insert(operation.is_loop_work() ? members.size() : 0, index);
      operation.cluster = cluster;
    }
  }

  void mark_stored() {
    for (const Dataflow::Result& result : flow_.results) flow_.values[result.value].stored = true;
    for (const Operation& operation : flow_.operations) {
      if (operation.cluster == kNone) continue;
      for (const Read& input : flow_.inputs_of(operation)) {
        flow_.values[input.value].stored |= flow_.cluster_of(input.value) != operation.cluster;
      }
      // A kernel with no epilogue writes all its outputs, wanted or not.
      bool alone = flow_.clusters[operation.cluster].operations.size() == 1;
      for (uint32_t i = 0; alone && i < operation.value_count; ++i) {
        flow_.values[operation.first_value + i].stored = true;
      }
    }
  }

  Dataflow& flow_;
  bool enabled_;
  std::vector<State> states_;  // By operation.
  std::vector<Reader> readers_;
  std::deque<Traits> traits_;  // Only a root has any, so they are kept apart.
  std::vector<int32_t> spare_traits_;
};

}  // namespace

Extent Dataflow::extent_of(const Operation& reduce) const {
  auto axes = unpack<attr::Reduce>(details[reduce.details].attributes);
  IntSpan shape = view_of(inputs_of(reduce)[0]).shape;
  return {element_count(shape.first(axes.first)),
          element_count(shape.subspan(axes.first, axes.last - axes.first)),
          element_count(shape.subspan(axes.last))};
}

void fuse(Dataflow& flow, bool enabled) { Fuser(flow, enabled).run(); }

bool refit(const Dataflow& flow, Cluster& cluster) {
  Traits all = loop_traits(flow, flow.operations[cluster.operations[0]]);
  for (size_t i = 1; i < cluster.operations.size(); ++i) {
    Traits own = loop_traits(flow, flow.operations[cluster.operations[i]]);
    if (own.count != all.count || !merge(all, own)) return false;
  }
  cluster.count = all.count;
  cluster.cuts = std::move(all.cuts);
  return true;
}

}  // namespace tenon
