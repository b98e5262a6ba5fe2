// Batching, from graph to graph: a function of one example becomes ops on a whole batch.
#pragma once

#include "graph/function.h"

namespace tenon {

// Each argument and each result has its parameter's or result's own rank, or is batched: see Batch.
// The examples that `mask` leaves out raise no error, and add nothing to any gradient.
Tensors call_batched(const Function& function, TensorSpan arguments, int64_t size,
                     const Tensor& mask = {});

// `x` as a batched tensor. `rank` is that of one example.
Tensor as_batched(const Tensor& x, size_t rank, int64_t size);
// `size`, and then `shape`.
Shape with_leading(int64_t size, IntSpan shape);
// A vector with an element for each example, shaped to broadcast with a batched tensor of `rank`.
Tensor for_each_example(const Tensor& vector, size_t rank);

}  // namespace tenon
