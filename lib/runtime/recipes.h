// Recipes. A value that was computed from a variable only because it passed the pending limit keeps
// its inputs, so that a program can still be compiled from it. Nothing tells such a chain from a
// loop that never ends, so a device bounds what its recipes alone keep alive.
#pragma once

#include <vector>

#include "graph/weak_node.h"

namespace tenon {

// Every method needs the graph lock.
class Recipes {
 public:
  struct Limits {
    int64_t nodes;
    int64_t bytes;
  };

  // Whether a program could be compiled from a pending node, and its recipe is within the limits.
  static bool is_worth_keeping(Node& node, Limits pending);

  // For a node that is about to be computed.
  void add(Node& node);
  // Drops every recipe if together they have passed the limits. `newest` is spared if it can be.
  void trim(Node& newest, Limits pending);

 private:
  std::vector<Ref<WeakNode>> nodes_;
  int64_t nodes_last_weighed_ = 0;
  int64_t nodes_since_ = 0;
};

}  // namespace tenon
