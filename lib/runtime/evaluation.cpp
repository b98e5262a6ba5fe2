#include "runtime/evaluation.h"

#include <algorithm>

#include "graph/history.h"

namespace tenon {
namespace {

// Whether computing a node again would repeat work, so that a buffer would save some.
bool does_work(const Node& node) {
  return !is_leaf(node.primitive) && !is_identity(node.primitive) && !is_view(node.primitive);
}

// Pending, such a node would hold on to the history that it exists to cut off.
bool cuts_history(Node& node) {
  if (!has_traits(node.primitive, trait::kStopsGradients)) return false;
  Node& operand = node.inputs[0].node();
  return operand.primitive != Primitive::kRead && is_tracked(operand);
}

void require_bound(const Tensor& root) {
  if (!root.node().lineage.unbound) return;
  fail(Code::kInvalidArgument, "the tensor ", root,
       " depends on a placeholder or a symbolic size, so only a program can compute it");
}

}  // namespace

void Evaluation::capture(Device& device, TensorSpan roots, Purpose purpose) {
  std::ranges::for_each(roots, require_bound);
  purpose_ = purpose;
  key.begin(device.plan_settings());
  auto descend = [&](const Node& node) {
    return !node.is_computed() || (purpose == Purpose::kBackward && node.lineage.trainable);
  };
  auto visit_node = [&](Node& node, std::span<const int32_t> inputs) { visit(node, inputs); };

  std::lock_guard guard(device.graph_lock);
  for (const Tensor& root : roots) {
    keeps_for_history_ = purpose != Purpose::kStep || root_numbers.empty();
    root_numbers.push_back(walk_.from(root.node(), descend, visit_node));
    entries_[root_numbers.back()].keep = true;
  }
  device.nodes_visited.fetch_add(walk_.count(), std::memory_order_relaxed);
  if (purpose == Purpose::kPeek) {
    for (size_t i = 0; i < roots.size(); ++i)
      key.add_result(value_word(root_numbers[i], roots[i].index()));
    return;
  }
  if (times_third_ > 0) keep_checkpoints();
  if (purpose == Purpose::kOverdue || purpose == Purpose::kEarly) keep_state();
  ask_for_kept(device);
}

std::vector<Transaction::Read> Evaluation::capture_step(Device& device, TensorSpan roots,
                                                        History history, const Draft& draft) {
  std::ranges::for_each(roots, require_bound);
  for (const Update& update : draft.updates()) require_bound(update.value);
  purpose_ = Purpose::kStep;
  is_in_place_ = true;
  small_bytes_left_ = small_bytes_ = history.small_bytes;
  key.begin(device.plan_settings());
  auto descend = [](const Node& node) { return !node.is_computed(); };
  auto visit_node = [&](Node& node, std::span<const int32_t> inputs) { visit(node, inputs); };

  std::lock_guard guard(device.graph_lock);
  keeps_for_history_ = history.beneath_roots;
  for (const Tensor& root : roots) {
    int32_t number = walk_.from(root.node(), descend, visit_node);
    entries_[number].keep = true;
  }
  keeps_for_history_ = false;
  for (const Update& update : draft.updates()) walk_.from(update.value.node(), descend, visit_node);
  device.nodes_visited.fetch_add(walk_.count(), std::memory_order_relaxed);
  ask_for_kept(device);

  NodeIndex inputs;
  for (const Tensor& read : draft.reads()) {
    int32_t number = walk_.number(read.node());
    if (number == NodeIndex::kAbsent || inputs.find(read.node().variable) != NodeIndex::kAbsent)
      continue;
    inputs.insert(read.node().variable, entries_[number].first_input);
  }
  std::vector<Transaction::Read> reads;
  for (const auto& [variable, value] : draft.updates()) {
    int32_t input = inputs.find(variable.get());
    key.add_result(value_word(walk_.number(value.node()), value.index()), input);
    if (input != NodeIndex::kAbsent) reads.push_back({variable, static_cast<uint32_t>(input)});
  }
  std::ranges::sort(reads, {}, &Transaction::Read::input);
  return reads;
}

void Evaluation::visit(Node& node, std::span<const int32_t> inputs) {
  auto number = static_cast<int32_t>(entries_.size());
  bool given = node.is_computed();
  if (node.has_given_up_value()) {
    fail(Code::kInvalidArgument, "the value that the variable ", node.type,
         " had when a program was recorded was let go when that was compiled; record this again");
  }
  key.add_node(node, inputs, given);
  bool may_be_kept = node.primitive != Primitive::kScalar && !stays_pending(node.primitive);
  entries_.push_back(
      {&node, number, !given && may_be_kept, false, static_cast<int32_t>(frame.input_count())});
  if (node.primitive == Primitive::kScalar) scalars_.push_back(node.scalar);
  has_custom_history |= node.lineage.trainable && node.calls_back();
  if (given) {
    for (const Ref<Buffer>& buffer : node.buffers) frame.add_input(buffer);
    if (purpose_ == Purpose::kBackward && node.variable != nullptr && node.lineage.trainable) {
      trainable_reads.push_back({node.output(), number});
    }
    return;
  }
  if (node.is_ordered() && node.abandoned) throw AbandonedOp();
  if (purpose_ == Purpose::kPeek) return;

  bool saves_work = is_costly(node.primitive) && !node.lineage.recomputed;
  bool for_history = keeps_for_history_ && ((saves_work && is_tracked(node)) || cuts_history(node));
  if (saves_work && node.lineage.trainable && small_bytes_left_ > 0) {
    int64_t bytes = byte_count(node.type.dtype, node.type.shape);
    for_history = bytes <= std::min(small_bytes_left_, small_bytes_ / 4);
    if (for_history) small_bytes_left_ -= bytes;
  }
  entries_.back().keep = for_history || node.is_ordered();
  if (is_in_place_ && node.lineage.trainable) return;  // A step is the last to read its history.
  // What an earlier evaluation dropped is kept once something new turns out to read it.
  for (int32_t input : inputs) {
    Entry& operand = entries_[input];
    operand.last_reader = number;
    operand.keep |= node.times_dropped == 0 && operand.node->times_dropped > 0;
  }
  // Differentiating one loss many times should need one plan, so that does not count.
  bool differentiated = purpose_ == Purpose::kBackward && node.lineage.trainable;
  if (node.times_dropped >= 2 && !differentiated) ++times_third_;
}

// Keeps what is live at eight evenly spaced points among the nodes computed for a third time. The
// segment that a later read must repeat is then a ninth as long, so any order of reads is n log n.
void Evaluation::keep_checkpoints() {
  constexpr int64_t kSegments = 9;
  int64_t left = times_third_;
  int64_t segment = kSegments;
  auto next_point = static_cast<int32_t>(entries_.size());
  for (int32_t number = next_point; number-- > 0;) {
    Entry& entry = entries_[number];
    if (!entry.pending || entry.node->times_dropped < 2) continue;
    if (purpose_ == Purpose::kBackward && entry.node->lineage.trainable) continue;
    if (int64_t now = --left * kSegments / times_third_; now != segment) {
      if (std::exchange(segment, now) != kSegments) next_point = number;
    }
    entry.keep |= entry.last_reader > next_point;
  }
}

// A loop's state is often several tensors, and the op that passes the limit computes one. The
// others would each repeat the whole chain, with a plan of its own. So this keeps all that crosses
// two depths: the nearer is cheap to go on from, and the farther lies before the last step of any
// length.
void Evaluation::keep_state() {
  constexpr uint32_t kShortestChain = 64;
  const uint32_t top = entries_.back().node->pending_depth;
  if (top < kShortestChain) return;
  std::vector<uint32_t> deepest_reader(entries_.size());
  for (size_t number = entries_.size(); number-- > 0;) {
    Entry& entry = entries_[number];
    if (!entry.pending) continue;
    const Node& node = *entry.node;
    uint32_t depth = node.pending_depth;
    for (uint32_t cut : {top - top / 16, top / 2}) {
      // A shallow node costs little to repeat, and may be large.
      entry.keep |=
          does_work(node) && depth > top / 4 && depth <= cut && deepest_reader[number] > cut;
    }
    if (!does_work(node)) depth = std::max(depth, deepest_reader[number]);
    for (const Tensor& input : node.inputs) {
      uint32_t& known = deepest_reader[walk_.number(input.node())];
      known = std::max(known, depth);
    }
  }
}

void Evaluation::ask_for_kept(Device& device) {
  for (int32_t number = 0; number < static_cast<int32_t>(entries_.size()); ++number) {
    if (!entries_[number].pending) continue;
    Node& node = *entries_[number].node;
    if (!entries_[number].keep) {
      if (does_work(node) && node.times_dropped < 2) ++node.times_dropped;
      continue;
    }
    node.buffers.reserve(node.output_count());
    bool keeps_recipe = purpose_ == Purpose::kEarly && node.lineage.from_variable;
    if (keeps_recipe) device.recipes.add(node);
    kept_.push_back({Ref<Node>::share(&node), keeps_recipe || is_tracked(node)});
    for (uint32_t output = 0; output < node.output_count(); ++output) {
      key.add_result(value_word(number, output));
    }
    result_count += node.output_count();
  }
}

void Evaluation::plan_with(Device& device, PlanCache::Heat heat) {
  plan = device.plans().get(key.words(), heat);
  frame.set_scalars(*plan, scalars_);
}

void Evaluation::commit(Device& device) noexcept {
  if (kept_.empty()) return;
  std::lock_guard guard(device.graph_lock);
  size_t result = 0;
  for (const auto& [node, keeps_inputs] : kept_) {
    size_t first = std::exchange(result, result + node->output_count());
    if (node->is_computed()) continue;  // Another thread was quicker.
    for (size_t i = first; i < result; ++i) node->buffers.push_back(frame.result(*plan, i));
    node->computed.store(true, std::memory_order_release);
    if (!keeps_inputs) node->inputs.clear();
  }
}

bool Evaluation::reset() noexcept {
  constexpr size_t kMostNodesKept = 1 << 14;
  key.clear();
  frame.clear();
  plan.reset();
  result_count = 0;
  has_custom_history = false;
  root_numbers.clear();
  trainable_reads.clear();
  walk_.clear();
  entries_.clear();
  scalars_.clear();
  kept_.clear();
  times_third_ = 0;
  is_in_place_ = false;
  small_bytes_left_ = 0;
  return entries_.capacity() <= kMostNodesKept;
}

}  // namespace tenon
