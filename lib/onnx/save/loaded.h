// Writing a loaded model's own graph, node for node.
#pragma once

#include "onnx/original.h"
#include "onnx/save/file.h"

namespace tenon::onnx {

// `inferred` gives the shapes of the outputs that the file declared none for.
Contents loaded_contents(const Work& work, const Original& model, const Signature& inferred);

}  // namespace tenon::onnx
