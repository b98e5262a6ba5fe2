// Convolutions and their gradients by cuDNN's graph API.
#pragma once

#include <memory>
#include <optional>

#include "backend/cuda/conv/conv_layer.h"
#include "backend/cuda/kernel.h"

namespace tenon::cuda {

// A layer of 2 or 3 axes, and what a forward one may add to its result. Every operand has one type,
// and is dense with its channels second or last.
struct ConvGraph {
  ConvLayer layer;
  std::optional<Operand> residual = {};  // Laid out as the result.
  std::optional<Operand> bias = {};
  bool relu = false;
};

struct ConvEngine {
  std::unique_ptr<CudaKernel> kernel;  // Null if there is none.
  // Whether it promises that NaN survives whatever is fused into it.
  bool keeps_nan = false;
};

// The engine that cuDNN ranks first, of those that give the same bits on every run and round no
// more than the layer's math mode allows. Its kernel uses the workspace from `scratch` on.
ConvEngine plan_conv_graph(const ConvGraph& graph, int64_t scratch, Builder& builder);

}  // namespace tenon::cuda
