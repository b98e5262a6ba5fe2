// Which nodes keep their history. A node is tracked if it is a trainable variable's read, is
// watched, or is a float or complex result with a tracked operand.
#pragma once

#include "graph/tensor.h"

namespace tenon {

// The identity, under a new watch.
Tensor watch(const Tensor& x);
// Ends the watch that `watched` began. Ending it again does nothing.
void unwatch(const Tensor& watched);

// Needs the graph lock. Computed nodes that it finds to be no longer tracked drop their inputs.
bool is_tracked(Node& node);

// `x` as an op sees it when no history is being recorded.
Tensor without_history(const Tensor& x);

}  // namespace tenon
