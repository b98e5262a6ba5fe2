#include "runtime/recipes.h"

#include <algorithm>

#include "graph/history.h"
#include "graph/walk.h"

namespace tenon {
namespace {

// What a graph keeps alive that nothing else does.
struct Weight {
  // One buffer may be of any size, since an op that reads it must be able to join a program.
  bool is_within(Recipes::Limits pending) const {
    constexpr int64_t kChains = 4;
    return nodes / kChains < pending.nodes && bytes - largest <= pending.bytes;
  }

  int64_t nodes = 0;
  int64_t bytes = 0;
  int64_t largest = 0;
  int64_t nodes_visited = 0;
  bool is_compilable = true;
};

bool has_recipe(const Node& node) { return node.lineage.from_variable && !node.inputs.empty(); }

// The caller holds one reference to each root. Unless `whole`, this stops at earlier recipes.
Weight weigh(std::span<const Ref<Node>> roots, bool whole) {
  Weight weight;
  std::vector<const Node*> nodes;
  std::vector<uint32_t> readers;
  NodeIndex variables;
  auto descend = [&](Node& node) {
    return !node.is_computed() || (has_recipe(node) && (whole || node.weak_reference == nullptr));
  };
  auto visit = [&](Node& node, std::span<const int32_t> inputs) {
    for (int32_t input : inputs) ++readers[input];
    nodes.push_back(&node);
    readers.push_back(0);
    if (node.variable == nullptr) {
      weight.is_compilable &= !node.lineage.from_variable || has_recipe(node);
    } else if (variables.find(node.variable) == NodeIndex::kAbsent) {
      variables.insert(node.variable, 0);
    } else {
      weight.is_compilable = false;  // It holds two versions of the variable.
    }
  };
  Walk walk;
  for (const Ref<Node>& root : roots) {
    int32_t number = walk.from(*root, descend, visit);
    ++readers[number];
  }
  for (size_t number = 0; number < nodes.size(); ++number) {
    const Node& node = *nodes[number];
    if (node.references.count() > readers[number]) continue;
    if (!is_leaf(node.primitive)) ++weight.nodes;
    for (const Ref<Buffer>& buffer : node.buffers) {
      auto bytes = static_cast<int64_t>(buffer->references.count() == 1 ? buffer->bytes() : 0);
      weight.bytes += bytes;
      weight.largest = std::max(weight.largest, bytes);
    }
  }
  weight.nodes_visited = walk.count();
  return weight;
}

void drop_recipe(Node& node) {
  if (node.is_computed() && !is_tracked(node)) node.inputs.clear();
}

}  // namespace

bool Recipes::is_worth_keeping(Node& node, Limits pending) {
  Ref<Node> root = Ref<Node>::share(&node);
  Weight weight = weigh({&root, 1}, /*whole=*/false);
  return weight.is_compilable && weight.is_within(pending);
}

void Recipes::add(Node& node) {
  if (node.weak_reference != nullptr) return;
  if (nodes_.size() == nodes_.capacity()) nodes_.reserve(2 * nodes_.size() + 8);
  nodes_.push_back(WeakNode::of(node));
}

void Recipes::trim(Node& newest, Limits pending) {
  // A long chain whose handles all live is weighed only each time that it has grown by a quarter.
  nodes_since_ += newest.pending_depth;
  if (newest.pending_bytes <= pending.bytes && nodes_since_ < nodes_last_weighed_ / 4) return;
  nodes_since_ = 0;

  std::vector<Ref<Node>> living;
  living.reserve(nodes_.size());
  std::erase_if(nodes_, [&](const Ref<WeakNode>& weak) {
    Ref<Node> node = weak->lock();
    if (!node || !has_recipe(*node)) return true;
    living.push_back(std::move(node));
    return false;
  });
  Weight weight = weigh(living, /*whole=*/true);
  nodes_last_weighed_ = weight.nodes_visited;
  if (weight.is_within(pending)) return;

  nodes_last_weighed_ = 0;
  for (const Ref<Node>& node : living) {
    if (node.get() != &newest) drop_recipe(*node);
  }
  living = {Ref<Node>::share(&newest)};
  if (!weigh(living, /*whole=*/true).is_compilable) drop_recipe(newest);
}

}  // namespace tenon
