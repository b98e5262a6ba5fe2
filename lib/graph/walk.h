// The one traversal of graphs: depth first, operands before their readers, with no recursion.
#pragma once

#include <vector>

#include "graph/node_index.h"
#include "graph/tensor.h"

namespace tenon {

class Walk {
 public:
  // Numbers each node beneath `root` that this walk has not yet seen, from 0 upwards, and returns
  // the root's number. `descend(node)` says whether to go on to a node's inputs.
  // `visit(node, inputs)` is then given their numbers, or none if it said no.
  template <class Descend, class Visit>
  int32_t from(Node& root, const Descend& descend, const Visit& visit) {
    // Each finished node leaves its number on `numbers_`, where its reader finds it.
    auto enter = [&](Node& node) {
      if (int32_t known = index_.find(&node); known != NodeIndex::kAbsent) {
        numbers_.push_back(known);
      } else {
        auto inputs = static_cast<uint32_t>(descend(node) ? node.inputs.size() : 0);
        path_.push_back({&node, 0, inputs});
      }
    };
    for (enter(root); !path_.empty();) {
      Step& step = path_.back();
      if (step.next < step.inputs) {
        enter(step.node->inputs[step.next++].node());
        continue;
      }
      size_t first = numbers_.size() - step.inputs;
      visit(*step.node, std::span<const int32_t>(numbers_).subspan(first));
      index_.insert(step.node, count_);
      numbers_.resize(first);
      numbers_.push_back(count_++);
      path_.pop_back();
    }
    int32_t number = numbers_.back();
    numbers_.pop_back();
    return number;
  }

  int32_t number(const Node& node) const { return index_.find(&node); }
  int32_t count() const { return count_; }

  void reserve(size_t nodes) { index_.reserve(nodes); }
  void clear() {
    index_.clear();
    path_.clear();
    numbers_.clear();
    count_ = 0;
  }

 private:
  struct Step {
    Node* node;
    uint32_t next;
    uint32_t inputs;
  };

  NodeIndex index_;
  std::vector<Step> path_;
  std::vector<int32_t> numbers_;
  int32_t count_ = 0;
};

}  // namespace tenon
