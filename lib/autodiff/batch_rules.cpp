// The batching rules of views, elementwise work and kernels along an axis. Most shift an axis.
#include "autodiff/batch.h"
#include "autodiff/rules.h"
#include "graph/custom.h"
#include "graph/sizes.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon {
namespace {

// The node again over batched inputs, once `change` has edited its attributes.
template <class Own, class Change>
Tensors with_changed(const Batch& batch, const Change& change) {
  auto attributes = batch.node.get<Own>();
  change(attributes);
  return record_outputs(batch.node.primitive, batch.all_batched(), pack(std::move(attributes)));
}

void shift_behind_batch(Axes& axes) {
  for (int64_t& axis : axes) ++axis;
  axes.insert(0, 0);
}

}  // namespace

Tensors batch_alike(const Batch& batch) {
  if (batch.node.primitive == Primitive::kWatch) return batch.inputs;
  Tensor output = record(batch.node.primitive, batch.inputs, batch.node.attributes);
  output.node().weak = batch.node.weak;
  return {output};
}

Tensors batch_saved(const Batch& batch) { return {record(Primitive::kSaved, batch.all_batched())}; }

Tensors batch_check_size(const Batch& batch) {
  auto check = batch.node.get<attr::CheckSize>();
  if (check.restated_axis >= 0 && batch.is_batched(0)) ++check.restated_axis;
  return {record(Primitive::kCheckSize, batch.inputs, pack(check))};
}

Tensors batch_reshape(const Batch& batch) {
  return with_changed<attr::WithSizes<attr::None>>(
      batch, [&](auto& reshape) { reshape.sizes.insert(0, batch.size); });
}

Tensors batch_permute(const Batch& batch) {
  return with_changed<attr::Permute>(batch,
                                     [](auto& permute) { shift_behind_batch(permute.axes); });
}

Tensors batch_broadcast(const Batch& batch) {
  return with_changed<attr::WithSizes<attr::Broadcast>>(batch, [&](auto& broadcast) {
    shift_behind_batch(broadcast.own.axes);
    broadcast.sizes.insert(0, batch.size);
  });
}

Tensors batch_slice(const Batch& batch) {
  return with_changed<attr::WithSizes<attr::Slice>>(batch, [&](auto& slice) {
    slice.own.starts.insert(0, 0);
    slice.own.steps.insert(0, 1);
    slice.sizes.insert(0, batch.size);
  });
}

Tensors batch_diagonal(const Batch& batch) {
  return with_changed<attr::Diagonal>(batch, [](auto& axes) { ++axes.kept, ++axes.dropped; });
}

Tensors batch_strided(const Batch& batch) {
  return with_changed<attr::WithSizes<attr::Strided>>(batch, [&](auto& window) {
    window.own.strides.insert(0, element_count(batch.node.inputs[0].shape()));
    window.sizes.insert(0, batch.size);
  });
}

Tensors batch_elementwise(const Batch& batch) {
  Tensors operands = batch.inputs;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!batch.is_batched(i)) continue;
    Shape shape = operands[i].shape();
    while (shape.size() <= batch.node.type.shape.size()) shape.insert(1, 1);
    operands[i] = ops::reshape(operands[i], shape);
  }
  return {record_elementwise(batch.node.opcode, std::move(operands), batch.node.operand_dtype)};
}

Tensors batch_along(const Batch& batch) {
  return with_changed<attr::Along>(batch, [](auto& along) { ++along.axis; });
}

Tensors batch_reduce(const Batch& batch) {
  return with_changed<attr::Reduce>(batch, [](auto& reduce) { ++reduce.first, ++reduce.last; });
}

Tensors batch_arg_reduce(const Batch& batch) {
  return with_changed<attr::ArgReduce>(batch, [](auto& reduce) { ++reduce.axis; });
}

Tensors batch_scan(const Batch& batch) {
  return with_changed<attr::Scan>(batch, [](auto& scan) { ++scan.axis; });
}

Tensors batch_sort(const Batch& batch) {
  return with_changed<attr::WithSizes<attr::Sort>>(batch, [](auto& sort) { ++sort.own.axis; });
}

Tensors batch_fft(const Batch& batch) {
  return with_changed<attr::Fft>(batch, [](auto& fft) { ++fft.axis; });
}

Tensors batch_special(const Batch& batch) { return record_again(batch.node, batch.all_batched()); }

Tensors batch_random_bits(const Batch& batch) {
  return with_changed<attr::WithSizes<attr::RandomBits>>(
      batch, [&](auto& bits) { bits.sizes.insert(0, batch.size); });
}

Tensors batch_pad(const Batch& batch) {
  auto widths = batch.node.get<attr::Pad>();
  for (Ints* list : {&widths.low, &widths.high, &widths.interior}) list->insert(0, 0);
  auto padded = [&](const Tensor& x, const Tensor& value) {
    return record(Primitive::kPad, {x, value}, pack(widths));
  };
  Tensor x = batch.batched(0);
  if (!batch.is_batched(1)) return {padded(x, batch.inputs[1])};
  Shape one_example = with_leading(1, batch.node.inputs[0].shape());
  Tensor is_inside = padded(ops::ones(one_example, DType::kBool), ops::zeros({}, DType::kBool));
  return {ops::where(is_inside, padded(x, ops::zeros({}, x.dtype())),
                     for_each_example(batch.inputs[1], x.rank()))};
}

Tensors batch_norm_rows(const Batch& batch) {
  for (size_t i = 1; i < batch.inputs.size(); ++i) {
    if (batch.is_batched(i)) return batch_decomposed(batch);
  }
  return record_again(batch.node, batch.inputs);
}

Tensors batch_custom(const Batch& batch) {
  fail(Code::kUnsupported, "the custom op ", CustomFamily::of(batch.inputs[0]).family_name(),
       " has no batching rule, so its inputs cannot be mapped; apply it to the whole batch, or "
       "inside a scan");
}

}  // namespace tenon
