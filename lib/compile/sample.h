// One node of each kind that a graph has. Layers repeat, so a model has few kinds.
//
// Two nodes are of a kind if the simplifier cannot tell them apart at any sizes: they have the same
// words, the same facts in the census, and inputs that stand in for each other. A node stands in
// for the others of its kind, and a kernel also for any other with the same primitive and types.
#pragma once

#include <optional>
#include <vector>

#include "compile/passes.h"

namespace tenon {

class Sample {
 public:
  // The key has no gradients to find.
  Sample(KeyView key, const Backend& backend);

  // For a key that differs only in its sizes. None if two kernels no longer stand in for each
  // other. Throws if the sizes break a requirement.
  std::optional<Dataflow> simplify(KeyView key, const Backend& backend) const;
  size_t heap_bytes() const;

 private:
  struct StandIn {
    int32_t kernel;
    int32_t earlier;
  };

  Request request_;  // It never makes a node, and its key may be gone.
  Census census_;
  std::vector<int32_t> nodes_;   // Operands first.
  std::vector<int64_t> inputs_;  // Of each of those in turn: the values that it reads here.
  std::vector<Request::Result> results_;
  std::vector<StandIn> stand_ins_;
};

}  // namespace tenon
