// Notices a loss that gives an optimizer the same old gradient again. An old loss alone is no
// mistake: where threads share an optimizer, another's step may come between any two calls.
#pragma once

#include <span>
#include <vector>

#include "runtime/device.h"
#include "runtime/draft.h"

namespace tenon::nn {

class UsedLoss {
 public:
  // Marks each node beneath `loss` that reads one of `variables`. Takes the graph lock.
  UsedLoss(Device& device, const Tensor& loss, std::span<const Ref<Variable>> variables);

  // Throws if a node that was already marked reads another value than its variable has in `state`.
  void refuse_repeat(const State& state) const;

 private:
  struct Use {
    size_t position;
    Tensors reads;
  };

  std::vector<Use> repeats_;
};

}  // namespace tenon::nn
