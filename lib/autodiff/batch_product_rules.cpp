// The batching rules of products, convolutions, pooling and attention. The examples join an axis
// that the kernel has already: its rows, its own batch or its groups.
#include "autodiff/batch.h"
#include "autodiff/rules.h"
#include "ops/create.h"
#include "ops/shape.h"

namespace tenon {
namespace {

// A batched tensor, with its examples as the outer part of one example's `axis`.
Tensor merged_into(const Tensor& x, int64_t axis) {
  Tensor moved = ops::move_axis(x, 0, axis);
  return ops::flatten(moved, axis, axis + 1);
}

// Undoes that, for a result whose `axis` has `own` elements for each example.
Tensor split_from(const Tensor& x, int64_t axis, int64_t size, int64_t own) {
  Shape shape = x.shape();
  shape[axis] = own;
  shape.insert(axis, size);
  return ops::move_axis(record(Primitive::kReshape, {x}, pack(attr::None{}, shape)), axis, 0);
}

// The node again, with the examples in axis 0 of each of `inputs` and of its outputs.
Tensors with_longer_batch(const Batch& batch, Tensors inputs) {
  Tensors outputs = record_again(batch.node, std::move(inputs));
  for (size_t i = 0; i < outputs.size(); ++i) {
    outputs[i] = split_from(outputs[i], 0, batch.size, batch.node.type_of(i).shape[0]);
  }
  return outputs;
}

// A convolution with its own groups for each example. The axes hold the channels.
Tensors with_more_groups(const Batch& batch, int64_t first_axis, int64_t second_axis,
                         int64_t result_axis) {
  auto conv = batch.node.get<attr::WithSizes<attr::Conv>>();
  conv.own = conv.own.adjoint();
  conv.own.groups = dims::mul(conv.own.groups, batch.size);
  const Type& type = batch.node.type;
  if (batch.size == 0) return {ops::zeros(with_leading(0, type.shape), type.dtype)};
  Tensors inputs = {merged_into(batch.batched(0), first_axis),
                    merged_into(batch.batched(1), second_axis)};
  Tensor result = record(batch.node.primitive, std::move(inputs), pack(conv));
  return {split_from(result, result_axis, batch.size, type.shape[result_axis])};
}

// A weight's gradient from one example sums nothing. As elementwise work it fuses with its readers,
// so that the norms of such gradients never store them.
Tensor outer_products(const Batch& batch, const attr::Dot& axes) {
  Shape left = with_leading(batch.size, batch.node.type.shape);
  Shape right = left;
  int64_t rows_end = std::ssize(batch.inputs[0].shape()) - axes.inner_axes;
  std::fill(left.begin() + rows_end, left.end(), 1);
  std::fill(right.begin() + 1 + axes.batch_axes, right.begin() + rows_end, 1);
  return record_elementwise(
      Opcode::kMul, {ops::reshape(batch.inputs[0], left), ops::reshape(batch.inputs[1], right)},
      batch.node.type.dtype);
}

int64_t channel_axis(const Batch& batch) { return std::ssize(batch.node.type.shape) - 1; }

}  // namespace

Tensors batch_dot(const Batch& batch) {
  auto axes = batch.node.get<attr::Dot>();
  Tensors inputs = batch.inputs;
  int64_t place = 0;  // Of the examples in the result.
  if (batch.is_batched(0) && batch.is_batched(1)) {
    if (element_count(IntSpan(inputs[0].shape()).last(axes.inner_axes)) == 1) {
      return {outer_products(batch, axes)};
    }
    ++axes.batch_axes;
  } else if (batch.is_batched(0)) {
    inputs[0] = ops::move_axis(inputs[0], 0, place = axes.batch_axes);
  } else {
    inputs[1] = ops::move_axis(inputs[1], 0, axes.batch_axes + axes.inner_axes);
    place = std::ssize(inputs[0].shape()) - axes.inner_axes;
  }
  return {ops::move_axis(record(Primitive::kDot, std::move(inputs), pack(axes)), place, 0)};
}

Tensors batch_conv(const Batch& batch) {
  if (batch.is_batched(1))
    return with_more_groups(batch, channel_axis(batch), 0, channel_axis(batch));
  return with_longer_batch(batch, {merged_into(batch.inputs[0], 0), batch.inputs[1]});
}

Tensors batch_conv_weight(const Batch& batch) {
  return with_more_groups(batch, channel_axis(batch), channel_axis(batch), 0);
}

Tensors batch_window(const Batch& batch) {
  Tensors inputs = batch.all_batched();
  for (Tensor& x : inputs) x = merged_into(x, 0);
  return with_longer_batch(batch, std::move(inputs));
}

Tensors batch_attention(const Batch& batch) {
  constexpr size_t kScale = 3;
  if (batch.is_batched(kScale)) return batch_decomposed(batch);
  Tensors inputs = batch.inputs;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (i != kScale) inputs[i] = merged_into(batch.batched(i), 0);
  }
  return with_longer_batch(batch, std::move(inputs));
}

}  // namespace tenon
