// The poolings that the quantised operators share.
#pragma once

#include "onnx/node.h"

namespace tenon::onnx {

// AveragePool's and GlobalAveragePool's results, whose operand is given.
Tensor average_pool_of(const OnnxNode& node, const Tensor& x);
Tensor global_average_of(const Tensor& x);

}  // namespace tenon::onnx
