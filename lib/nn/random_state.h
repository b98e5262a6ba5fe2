// A variable that holds a random key, and moves on with each step.
#pragma once

#include "graph/variable.h"
#include "runtime/updates.h"

namespace tenon::nn {

// The key that `state` holds, after any change that `updates` has for it. Applying them advances
// it.
Tensor random_next(const Ref<Variable>& state, Updates& updates);

}  // namespace tenon::nn
