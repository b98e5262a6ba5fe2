// A reference to a node that does not keep it alive.
#pragma once

#include <mutex>

#include "base/spin_lock.h"
#include "graph/tensor.h"

namespace tenon {

class WeakNode {
 public:
  // A node has at most one, and the caller holds the graph lock.
  static Ref<WeakNode> of(Node& node) {
    node.weak_reference = new WeakNode(node);
    return Ref<WeakNode>::share(node.weak_reference);
  }
  static void destroy(WeakNode* weak) noexcept { delete weak; }

  // None if the node has died.
  Ref<Node> lock() {
    std::lock_guard guard(lock_);
    return node_ != nullptr && node_->references.try_add() ? Ref<Node>::adopt(node_) : Ref<Node>();
  }

  RefCount references;

 private:
  friend struct Node;

  explicit WeakNode(Node& node) : node_(&node) {}
  void expire() noexcept {
    std::lock_guard guard(lock_);
    node_ = nullptr;
  }

  SpinLock lock_;
  Node* node_;
};

}  // namespace tenon
