// Closure conversion: a live graph becomes functions that take what they capture as parameters.
#pragma once

#include <vector>

#include "graph/function.h"

namespace tenon {

// What becomes of a node that is recorded with a function, and depends on none of its parameters.
enum class Invariants : uint8_t {
  kStayInside,  // As a branch needs, since it may never run.
  kMoveOut,     // As a loop wants. Views stay inside, where they take no memory.
};

struct Closure {
  std::vector<Function> functions;  // Each takes its own parameters, and then all the captures.
  Tensors captures;
  // Whether a result holds a random draw whose key depends on no parameter, and is not detached.
  bool draws_from_capture = false;
};

// A function for each list of results. Nodes from before the epoch `since`, and computed ones, are
// captured. Needs the graph lock, unless no other thread can see the nodes of that epoch on.
Closure close_over(uint64_t since, TensorSpan parameters, std::span<const Tensors> results,
                   Invariants invariants);

}  // namespace tenon
