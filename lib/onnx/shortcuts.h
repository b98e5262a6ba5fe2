// Recovers the layers that exporters spell out. A layer's last node gets a shortcut, which records
// the layer as one op from its operands. The nodes in between are still recorded, so they still
// report their errors, but nothing computes them unless another node reads them.
#pragma once

#include "onnx/graph.h"
#include "runtime/work.h"

namespace tenon::onnx {

// For a definition whose constants are folded.
void find_shortcuts(const Work& work, Definition& definition);

}  // namespace tenon::onnx
