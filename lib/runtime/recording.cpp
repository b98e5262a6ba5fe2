#include "runtime/recording.h"

#include <algorithm>

#include "graph/walk.h"

namespace tenon {
namespace {

class Recording {
 public:
  // `is_referenced` says that `root` is itself a reference that will never be computed.
  void add(const Tensor& root, bool is_referenced) {
    auto visit = [&](Node& node, std::span<const int32_t> inputs) {
      for (int32_t input : inputs) ++items_[input].references;
      items_.push_back({&node});
    };
    int32_t number = walk_.from(root.node(), may_lead_to_reads, visit);
    items_[number].references += is_referenced ? 1 : 0;
  }

  size_t size() const { return items_.size(); }

  bool has_large_read() const {
    constexpr int64_t kLargeBytes = 4096;
    return std::ranges::any_of(items_, [](const Item& item) {
      const Node& node = *item.node;
      return node.variable != nullptr && node.is_computed() && node.storage.bytes >= kLargeBytes;
    });
  }

  // Of the reads among the first `count` nodes.
  void release_values(size_t count) {
    for (size_t number = items_.size(); number-- > 0;) {
      auto [node, references, is_needed] = items_[number];
      if (node->variable != nullptr) {
        if (number < count && !is_needed) node->give_up_value(references);
        continue;
      }
      is_needed = !node->lineage.unbound && (is_needed || node->references.count() != references);
      // A callback that differentiates the node is handed its operands, and may read them.
      if (!may_lead_to_reads(*node) || !(is_needed || node->calls_back())) continue;
      for (const Tensor& input : node->inputs) items_[walk_.number(input.node())].is_needed = true;
    }
  }

 private:
  struct Item {
    Node* node;
    uint32_t references = 0;  // From within the recording.
    bool is_needed = false;
  };

  static bool may_lead_to_reads(const Node& node) {
    return node.lineage.from_variable && !node.is_computed();
  }

  Walk walk_;
  std::vector<Item> items_;  // By the walk's numbers.
};

// Whether a second copy would matter enough to look through the device's handles.
bool has_large_read(Device& device, TensorSpan outputs, const Draft& draft) {
  std::lock_guard guard(device.graph_lock);
  Recording recording;
  for (const Tensor& output : outputs) recording.add(output, false);
  for (const Update& update : draft.updates()) recording.add(update.value, false);
  return recording.has_large_read();
}

void release_beneath(Device& device, TensorSpan outputs, const Draft& draft) {
  auto is_unbound = [](const Node& node) { return node.lineage.unbound; };
  // A set with such a value can never be applied.
  bool is_only_recorded = std::ranges::any_of(
      draft.updates(), [&](const Update& update) { return is_unbound(update.value.node()); });
  if (!has_large_read(device, outputs, draft)) return;
  Tensors others = device.held_tensors(is_unbound);
  std::lock_guard guard(device.graph_lock);
  Recording recording;
  for (const Tensor& output : outputs) recording.add(output, false);
  draft.for_each_tensor([&](const Tensor& x) { recording.add(x, is_only_recorded); });
  size_t own = recording.size();
  for (const Tensor& other : others) recording.add(other, false);
  recording.release_values(own);
}

}  // namespace

void release_recorded_values(Device& device, TensorSpan outputs, const Updates* updates) try {
  if (updates == nullptr) return release_beneath(device, outputs, {});
  updates->inspect([&](const Draft& draft) { release_beneath(device, outputs, draft); });
} catch (const std::bad_alloc&) {
  return;  // The program is sound, and only costs a copy.
}

}  // namespace tenon
