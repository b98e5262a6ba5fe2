// The rules by which primitives are differentiated, batched and decomposed. They are written in
// ordinary ops, so their results fuse, run on every back end and can be differentiated again.
#pragma once

#include <span>

#include "graph/tensor.h"

namespace tenon {

struct Reverse {
  // The output's gradient. With several outputs, those that have no gradient hold none.
  const Tensor& upstream(size_t output = 0) const { return upstreams[output]; }
  const Tensor& input(size_t index) const { return inputs[index]; }
  Tensor output(uint32_t index = 0) const { return node.output(index); }
  // Whether anything will use the gradient of an input.
  bool needs(size_t index) const { return needed[index]; }

  Node& node;  // Read `inputs` here, never the node's own.
  TensorSpan inputs;
  TensorSpan upstreams;
  std::span<const bool> needed;
};

// The gradient of each input, where none means zero and missing ones at the end are none. The
// transform sums each over the axes that the input was broadcast along, NumPy's way, and casts it
// to the input's type. Never asked of a leaf.
Tensors reverse_rule(const Reverse& reverse);

// A node of one example, and its inputs for a whole batch. A tensor that differs between the
// examples is *batched*: it has one more axis, in front.
struct Batch {
  bool is_batched(size_t index) const { return inputs[index].rank() > node.inputs[index].rank(); }
  // An input as a batched one, which may repeat it.
  Tensor batched(size_t index) const;
  Tensors all_batched() const;

  const Node& node;
  TensorSpan inputs;
  int64_t size;
  Tensor mask;  // bool[size], or none. It is false for the examples whose results go unused.
};

// Each output, batched or not.
Tensors batch_rule(const Batch& batch);

// What a fused primitive computes from `inputs`, in other primitives: a tensor for each output.
Tensors decompose(const Node& fused, TensorSpan inputs);

}  // namespace tenon
