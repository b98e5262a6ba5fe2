// Constant folding: what depends on no input is computed once, when a model is loaded.
#pragma once

#include "onnx/graph.h"
#include "runtime/work.h"

namespace tenon::onnx {

// Turns the outputs of such nodes into constants, in subgraphs too, and drops the nodes.
void fold_constants(const Work& work, Definition& definition, Choices choices);

}  // namespace tenon::onnx
