#include "graph/history.h"

#include <vector>

namespace tenon {
namespace {

bool is_known_watched(const Node& node) {
  return node.watch && node.watch->active.load(std::memory_order_relaxed);
}

}  // namespace

Tensor watch(const Tensor& x) {
  if (!is_differentiable(x.dtype())) {
    fail(Code::kTypeMismatch, "only a float or complex tensor has a gradient, not ", x);
  }
  Tensor watched = record(Primitive::kWatch, {x});
  watched.node().watch = Ref<Watch>::adopt(new Watch);
  watched.node().watched = true;
  return watched;
}

void unwatch(const Tensor& watched) {
  if (watched.node().primitive != Primitive::kWatch) {
    fail(Code::kInvalidArgument, "the tensor ", watched, " is not a result of watch");
  }
  watched.node().watch->active = false;
}

// Recording keeps only a flag, so that an op costs the same under any number of watches. This
// search leaves an active watch on each node of the path that led to it, and clears the flag of
// each node that leads to none, so a node is searched again only when another watch ends.
bool is_tracked(Node& node) {
  if (node.lineage.trainable) return true;
  if (!node.watched) return false;
  if (is_known_watched(node)) return true;

  struct Visit {
    Node* node;
    size_t next_input;
  };
  std::vector<Visit> path = {{&node, 0}};
  while (!path.empty()) {
    Node& current = *path.back().node;
    size_t next = path.back().next_input++;
    if (next == current.inputs.size()) {
      current.watched = false;
      if (current.is_computed()) current.inputs.clear();
      path.pop_back();
    } else if (Node& input = current.inputs[next].node(); !input.watched) {
      continue;
    } else if (!is_known_watched(input)) {
      path.push_back({&input, 0});
    } else {
      for (const Visit& visit : path) {
        if (visit.node->primitive != Primitive::kWatch) visit.node->watch = input.watch;
      }
      return true;
    }
  }
  return false;
}

Tensor without_history(const Tensor& x) {
  const Node& node = x.node();
  bool has_history = node.lineage.trainable || node.lineage.unbound || node.watched;
  return has_history && is_differentiable(x.dtype()) ? stop_gradient(x) : x;
}

}  // namespace tenon
