// Freezing: tracing the function that a program runs, once its constant parts have been computed.
#pragma once

#include "graph/function.h"
#include "runtime/device.h"

namespace tenon {

struct Frozen {
  Function function;
  Tensors sizes_from_data;  // Its kBindSize nodes, operands first.
};

// The ordered ops that the function runs go into `claim`. A program that `has_updates` is one step
// of many, so it may not repeat a random draw.
Frozen freeze(const Work& work, TensorSpan inputs, TensorSpan results, bool has_updates,
              OrderedQueue::Claim& claim);

}  // namespace tenon
