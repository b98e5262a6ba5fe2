#include "nn/used_loss.h"

#include <algorithm>

#include "graph/walk.h"

namespace tenon::nn {

UsedLoss::UsedLoss(Device& device, const Tensor& loss, std::span<const Ref<Variable>> variables) {
  NodeIndex positions;
  for (size_t i = 0; i < variables.size(); ++i) {
    positions.insert(variables[i].get(), static_cast<int32_t>(i));
  }
  std::vector<Tensors> marked_reads(variables.size());
  auto descend = [](const Node& node) { return node.lineage.trainable; };
  auto visit = [&](Node& node, std::span<const int32_t> inputs) {
    bool was_marked = node.stepped_from;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Tensor& input = node.inputs[i];
      if (input.node().primitive != Primitive::kRead) continue;
      int32_t position = positions.find(input.node().variable);
      if (position == NodeIndex::kAbsent) continue;
      node.stepped_from = true;
      if (was_marked) marked_reads[position].push_back(input);
    }
  };
  std::unique_lock guard(device.graph_lock);
  Walk().from(loss.node(), descend, visit);
  guard.unlock();

  for (size_t i = 0; i < variables.size(); ++i) {
    if (!marked_reads[i].empty()) repeats_.push_back({i, marked_reads[i]});
  }
}

void UsedLoss::refuse_repeat(const State& state) const {
  for (const auto& [position, reads] : repeats_) {
    Tensor present = state(Ref<Variable>::share(reads[0].node().variable));
    if (std::ranges::all_of(reads, [&](const Tensor& read) {
          return read.is(present) || read.node().has_given_up_value();
        }))
      continue;
    fail(Code::kInvalidArgument, "the loss holds an old value of variable ", position,
         ", from which a step has been taken already; record the loss afresh for each step");
  }
}

}  // namespace tenon::nn
