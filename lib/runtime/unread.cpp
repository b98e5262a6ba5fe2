#include "runtime/unread.h"

#include <algorithm>

#include "graph/history.h"
#include "graph/walk.h"

namespace tenon {
namespace {

bool is_pending(const Node& node) { return !node.is_computed(); }

// Its operands are up to date. Returns whether its chain has been computed in part, given whether
// theirs have.
bool measure(Node& node, bool operands_were_computed) {
  if (node.inputs.empty()) return false;
  uint32_t depth = 0;
  int64_t longest = 0;
  int64_t own = 0;
  bool unlimited = node.failed || node.calls_back();
  for (const Tensor& input : node.inputs) {
    const Node& operand = input.node();
    if (!operand.is_computed()) {
      depth = std::max<uint32_t>(depth, operand.pending_depth);
      longest = std::max<int64_t>(longest, operand.pending_bytes);
      unlimited |= operand.unlimited.load(std::memory_order_relaxed);
    } else if (operand.primitive != Primitive::kRead && !is_view(node.primitive)) {
      own += static_cast<int64_t>(input.buffer()->bytes());
    }
  }
  bool was_computed = operands_were_computed || node.times_dropped > 0;
  node.pending_depth = std::min<uint32_t>(node.pending_depth, depth + 1);
  if (was_computed) node.pending_bytes = std::min<int64_t>(node.pending_bytes, longest + own);
  node.unlimited.store(unlimited, std::memory_order_relaxed);
  return was_computed;
}

// The graph beneath a device's pending tensors, and the buffers that nothing else keeps alive.
class Backlog {
 public:
  explicit Backlog(TensorSpan held) {
    auto visit = [&](Node& node, std::span<const int32_t> inputs) {
      if (is_pending(node)) measure(node, false);
      for (int32_t input : inputs) {
        ++items_[input].readers;
        // What waits for a callback cannot be computed here, but its operands may be.
        items_[input].is_wanted |= node.unlimited.load(std::memory_order_relaxed);
      }
      items_.push_back({&node});
    };
    for (const Tensor& tensor : held) {
      int32_t number = walk_.from(tensor.node(), is_pending, visit);
      items_[number].is_wanted = true;
    }
    for (Item& item : items_) weigh_item(item);
  }

  int64_t bytes() const { return bytes_; }
  int64_t nodes() const { return walk_.count(); }

  // The smallest results first, until they come to half of what might go.
  Tensors choose() {
    std::vector<std::pair<int64_t, size_t>> candidates;
    for (size_t number = 0; number < items_.size(); ++number) {
      if (std::optional<int64_t> cost = cost_of(items_[number])) {
        candidates.emplace_back(*cost, number);
      }
    }
    std::ranges::sort(candidates);
    int64_t room = bytes_ / 2;
    std::vector<size_t> numbers;
    for (const auto& [cost, number] : candidates) {
      room -= cost;
      if (room >= 0) numbers.push_back(number);
    }
    std::ranges::sort(numbers);
    Tensors chosen;
    for (size_t number : numbers) chosen.push_back(items_[number].node->output());
    return chosen;
  }

 private:
  struct Item {
    Node* node;
    uint32_t readers = 0;
    bool is_wanted = false;
    int64_t beneath = 0;  // Of those buffers. One that it reaches twice counts twice.
  };

  void weigh_item(Item& item) {
    const Node& node = *item.node;
    if (is_pending(node)) {
      for (const Tensor& input : node.inputs) {
        item.beneath = std::min(item.beneath + items_[walk_.number(input.node())].beneath, bytes_);
      }
    } else if (node.references.count() <= item.readers) {
      for (const Ref<Buffer>& buffer : node.buffers) {
        if (buffer->references.count() == 1) item.beneath += static_cast<int64_t>(buffer->bytes());
      }
      bytes_ += item.beneath;
    }
  }

  // The bytes that computing it takes, if that would be a gain. History stays either way.
  static std::optional<int64_t> cost_of(const Item& item) {
    // A smaller gain is not worth the recipe that a program might need.
    constexpr int64_t kLeastGain = 1024;
    Node& node = *item.node;
    if (!item.is_wanted || item.beneath < kLeastGain || !is_pending(node) || node.unlimited ||
        is_tracked(node)) {
      return std::nullopt;
    }
    int64_t cost = 0;
    for (size_t i = 0; i < node.output_count(); ++i) {
      cost += byte_count(node.type_of(i).dtype, node.type_of(i).shape);
    }
    return cost <= item.beneath / 2 ? std::optional(cost) : std::nullopt;
  }

  Walk walk_;
  std::vector<Item> items_;  // By the walk's numbers.
  int64_t bytes_ = 0;
};

}  // namespace

void measure_again(Node& root) {
  std::vector<bool> were_computed;
  Walk().from(root, is_pending, [&](Node& node, std::span<const int32_t> inputs) {
    bool beneath = std::ranges::any_of(inputs, [&](int32_t i) { return bool{were_computed[i]}; });
    were_computed.push_back(is_pending(node) && measure(node, beneath));
  });
}

Tensors worth_computing(Device& device) {
  // Growth by this much for each node and handle pays for looking at it.
  constexpr int64_t kBytesForEach = 256;
  device.backend().pool().forget_growth();
  Tensors held = device.held_tensors([](const Node& node) {
    return is_pending(node) && !node.lineage.unbound && !is_leaf(node.primitive);
  });
  int64_t limit = device.pending_bytes_limit;
  int64_t handles = device.handle_count();
  std::lock_guard guard(device.graph_lock);
  Backlog backlog(held);
  device.review_interval = std::max(limit / 4, kBytesForEach * (backlog.nodes() + handles));
  return backlog.bytes() > limit - limit / 4 ? backlog.choose() : Tensors();
}

}  // namespace tenon
