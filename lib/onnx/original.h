// What a loaded model keeps of its file, so that it can be recorded with other weights, or saved.
#pragma once

#include "onnx/graph.h"
#include "runtime/runnable.h"

namespace tenon::onnx {

struct Original {
  Signature signature;    // As the file declares it.
  Definition definition;  // It is not folded, and has no shortcuts.
  Choices choices;
};

// Leaves `original` holding no large tensor that `folded` does not hold too. What folding computed
// from such a tensor becomes a constant in its place.
void share_tensors(Definition& original, const Definition& folded);

// The constants that nodes take as inputs, or graphs give as outputs, in the file's order.
ValueIds weight_ids(const Definition& definition);

// A name for each value that no other has. That is its own, unless an earlier value has it, as one
// in another subgraph may. The graph's inputs and outputs come first, and then the weights.
std::vector<std::string> distinct_names(const Definition& definition);

}  // namespace tenon::onnx
