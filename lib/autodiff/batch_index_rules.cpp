// The batching rules of indexing. Starts that differ between examples make a gather or a scatter.
#include <numeric>

#include "autodiff/batch.h"
#include "autodiff/rules.h"
#include "graph/index_label.h"
#include "ops/assemble.h"
#include "ops/create.h"

namespace tenon {
namespace {

void shift(Axes& axes) {
  for (int64_t& axis : axes) ++axis;
}

// The same windows, where x, the indices or both are batched.
attr::Gather batched_windows(attr::Gather windows, bool in_x, bool in_indices, int64_t size) {
  shift(windows.offset_axes);
  if (in_indices) shift(windows.index_batch_axes);
  if (!in_x) return windows;
  shift(windows.collapsed_axes);
  shift(windows.operand_batch_axes);
  shift(windows.index_map);
  windows.slice_sizes.insert(0, in_indices ? 1 : size);
  if (in_indices) {
    windows.operand_batch_axes.insert(0, 0);
    windows.index_batch_axes.insert(0, 0);
  } else {
    windows.offset_axes.insert(0, 0);
  }
  return windows;
}

// What a dynamic slice of this shape gathers.
attr::Gather one_window(const Shape& shape) {
  Axes all(shape.size());
  std::iota(all.begin(), all.end(), 0);
  return {.offset_axes = all,
          .collapsed_axes = {},
          .operand_batch_axes = {},
          .index_batch_axes = {},
          .index_map = all,
          .slice_sizes = shape};
}

Tensors gather_batch(const Batch& batch, const attr::Gather& windows) {
  attr::Gather batched =
      batched_windows(windows, batch.is_batched(0), batch.is_batched(1), batch.size);
  return {record(Primitive::kGather, batch.inputs,
                 labelled(pack(batched), label_of(batch.node.attributes)))};
}

Tensors scatter_batch(const Batch& batch, attr::Scatter scatter, size_t indices, size_t updates) {
  scatter.windows = batched_windows(scatter.windows, true, batch.is_batched(indices), batch.size);
  return {record(Primitive::kScatter,
                 {batch.batched(0), batch.inputs[indices], batch.batched(updates)},
                 labelled(pack(scatter), label_of(batch.node.attributes)))};
}

Tensor from_first_example(const Tensor& starts) { return ops::pad(starts, {}, {1}, {0}); }

}  // namespace

Tensors batch_gather(const Batch& batch) {
  return gather_batch(batch, batch.node.get<attr::Gather>());
}

Tensors batch_scatter(const Batch& batch) {
  return scatter_batch(batch, batch.node.get<attr::Scatter>(), 1, 2);
}

Tensors batch_dynamic_slice(const Batch& batch) {
  const Shape& shape = batch.node.type.shape;
  if (batch.is_batched(1)) return gather_batch(batch, one_window(shape));
  return {record(Primitive::kDynamicSlice, {batch.inputs[0], from_first_example(batch.inputs[1])},
                 labelled(pack(attr::None{}, with_leading(batch.size, shape)),
                          label_of(batch.node.attributes)))};
}

Tensors batch_dynamic_update_slice(const Batch& batch) {
  if (batch.is_batched(2)) {
    return scatter_batch(batch, {Combiner::kReplace, one_window(batch.node.inputs[1].shape())}, 2,
                         1);
  }
  return record_again(batch.node,
                      {batch.batched(0), batch.batched(1), from_first_example(batch.inputs[2])});
}

}  // namespace tenon
