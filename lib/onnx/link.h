// From a file's graph to one that can be recorded.
#pragma once

#include "onnx/census.h"
#include "onnx/graph.h"
#include "onnx/weights.h"

namespace tenon::onnx {

// The graph's inputs are those that have no initializer. Throws if a name is undefined or defined
// twice, or the graph has a cycle.
Definition link(const proto::Model& model, const Functions& functions, WeightReader& weights);

}  // namespace tenon::onnx
