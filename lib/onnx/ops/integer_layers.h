// Float layers whose operands were just dequantised, computed from their integers. Each gives none
// for any other operands.
#pragma once

#include "onnx/node.h"

namespace tenon::onnx {

// The product of the node's first two inputs, of which the second may be transposed first.
Tensor dequantized_product(const OnnxNode& node, bool transposes);
// Conv's result, without its bias.
Tensor dequantized_conv(const OnnxNode& node);

}  // namespace tenon::onnx
