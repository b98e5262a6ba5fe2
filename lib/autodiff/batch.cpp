#include "autodiff/batch.h"

#include <algorithm>

#include "autodiff/rules.h"
#include "graph/closure.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/matrices.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon {
namespace {

bool takes_gradient(const Tensor& x) { return is_differentiable(x.dtype()) && !x.is_weak(); }

// Selecting drops the gradient where `counts` is false, even if it is NaN.
Tensor with_gradient_where(const Tensor& counts, const Tensor& x) {
  return ops::where(counts, x, stop_gradient(x));
}

// An identity is neither refused nor turned into NaN, whatever the primitive.
Tensor identities_where_unused(const Batch& batch, const Tensor& matrices) {
  Tensor is_used = batch.is_batched(0) ? for_each_example(batch.mask, matrices.rank())
                                       : ops::any_all(batch.mask);
  return ops::where(is_used, matrices,
                    ops::eye(ops::rows_of(matrices), ops::columns_of(matrices), matrices.dtype()));
}

// The batched arguments have been masked, so what is left is where an example meets a tensor that
// they all share, whose gradient is a sum over the examples.
Tensors masked_rule(const Batch& batch, bool any_batched) {
  const Node& node = batch.node;
  Tensors inputs = batch.inputs;
  bool shares = false;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (batch.is_batched(i) || !takes_gradient(inputs[i])) continue;
    shares = true;
    if (node.primitive != Primitive::kElementwise) continue;
    inputs[i] = any_batched
                    ? with_gradient_where(for_each_example(batch.mask, inputs[i].rank() + 1),
                                          batch.batched(i))
                    : with_gradient_where(ops::any_all(batch.mask), inputs[i]);
  }
  bool zeroes = shares && any_batched && is_anchor(node.primitive);
  for (size_t i = 0; zeroes && i < inputs.size(); ++i) {
    if (!batch.is_batched(i) || !takes_gradient(inputs[i])) continue;
    inputs[i] = ops::where(for_each_example(batch.mask, inputs[i].rank()), inputs[i], 0);
  }
  if (is_linalg(node.primitive)) {
    if (zeroes || can_fail(node.primitive)) inputs[0] = identities_where_unused(batch, inputs[0]);
  } else if (can_fail(node.primitive) && node.primitive != Primitive::kCustom) {
    size_t index = node.primitive == Primitive::kDynamicUpdateSlice ? 2 : 1;
    Tensor indices = batch.batched(index);
    inputs[index] = ops::where(for_each_example(batch.mask, indices.rank()), indices, 0);
    any_batched = true;
  }
  if (!any_batched) return record_again(node, std::move(inputs));
  Tensors outputs = batch_rule({node, inputs, batch.size, batch.mask});
  for (Tensor& output : outputs) {
    if (!zeroes || !takes_gradient(output)) continue;
    output = with_gradient_where(for_each_example(batch.mask, output.rank()), output);
  }
  return outputs;
}

}  // namespace

Shape with_leading(int64_t size, IntSpan shape) {
  Shape longer = shape;
  longer.insert(0, size);
  return longer;
}

Tensor as_batched(const Tensor& x, size_t rank, int64_t size) {
  if (x.rank() > rank) return x;
  return ops::broadcast_to(ops::cast(x, x.dtype()), with_leading(size, x.shape()));
}

Tensor for_each_example(const Tensor& vector, size_t rank) {
  Shape shape(rank, 1);
  shape[0] = vector.shape()[0];
  return ops::reshape(vector, shape);
}

Tensor Batch::batched(size_t index) const {
  return as_batched(inputs[index], node.inputs[index].rank(), size);
}

Tensors Batch::all_batched() const {
  Tensors all;
  for (size_t index = 0; index < inputs.size(); ++index) all.push_back(batched(index));
  return all;
}

Tensors call_batched(const Function& function, TensorSpan arguments, int64_t size,
                     const Tensor& mask) {
  Tensors masked = arguments;
  for (size_t i = 0; mask && i < masked.size(); ++i) {
    Tensor& x = masked[i];
    if (x.rank() == function.parameter_types()[i].shape.size() || !takes_gradient(x)) continue;
    x = with_gradient_where(for_each_example(mask, x.rank()), x);
  }
  return function.interpret(masked, [&](const Node& node, int32_t /*number*/, Tensors inputs) {
    Batch batch{node, inputs, size, mask};
    bool any_batched = false;
    for (size_t i = 0; i < inputs.size(); ++i) any_batched |= batch.is_batched(i);
    if (mask)
      return has_bodies(node.primitive) ? batch_rule(batch) : masked_rule(batch, any_batched);
    return any_batched ? batch_rule(batch) : record_again(node, std::move(inputs));
  });
}

Tensors batch_decomposed(const Batch& batch) {
  uint64_t since = begin_epoch();
  Tensors parameters;
  for (const Tensor& x : batch.node.inputs) parameters.push_back(parameter(x.type(), x.is_weak()));
  Tensors results = decompose(batch.node, parameters);
  Closure closure = close_over(since, parameters, {&results, 1}, Invariants::kMoveOut);
  Tensors outputs =
      call_batched(closure.functions[0], ops::chained(batch.inputs, closure.captures), batch.size);
  for (size_t i = 0; i < outputs.size(); ++i) {
    outputs[i] = as_batched(outputs[i], results[i].rank(), batch.size);
  }
  return outputs;
}

}  // namespace tenon
