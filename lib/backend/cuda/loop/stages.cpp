#include "backend/cuda/loop/stages.h"

#include <algorithm>

#include "backend/cuda/kernels.h"

namespace tenon::cuda {
namespace {

std::unique_ptr<CudaKernel> in_sequence(std::vector<std::unique_ptr<CudaKernel>> parts) {
  int64_t workspace = 0;
  size_t heap = heap_bytes(parts);
  for (const auto& part : parts) {
    workspace = std::max(workspace, part->workspace_bytes);
    heap += part->retained_bytes;
  }
  return kernel_from(workspace, heap, [parts = std::move(parts)](const Launch& launch) {
    for (const auto& part : parts) part->launch(launch);
  });
}

// The loop keeps the anchor's own elements when a gradient will need them. No other operand of the
// step ever lies in that memory, so it can be written before the loop runs.
auto find_anchor_store(const Loop& loop) {
  return std::ranges::find_if(loop.stores, [&](const Store& store) {
    return loop.code[store.value].opcode == Opcode::kAnchor && store.step == 1;
  });
}

}  // namespace

Operand Stages::reserve(DType dtype, const Shape& shape) {
  Operand x{kWorkspaceSlot, taken_, dtype, shape, contiguous_strides(shape)};
  taken_ += round_up(byte_count(dtype, shape), kSlotAlignment);
  return x;
}

Operand Stages::copy(const Operand& x, DType dtype) {
  Operand copied = reserve(dtype, x.shape);
  Launches launches(builder_, taken_);
  add_copy(launches, copied, x);
  launches.mark_as_first_copy();  // The kernel that reads it checks no guard.
  parts_.push_back(launches.finish());
  return copied;
}

Operand Stages::place_anchor() {
  Operand anchor = group_.results[0];
  if (!group_.has_loop()) return anchor;
  auto store = find_anchor_store(group_.loop);
  if (store == group_.loop.stores.end()) return reserve(anchor.dtype, anchor.shape);
  anchor.slot = store->slot;
  anchor.offset = store->offset;
  return anchor;
}

std::unique_ptr<CudaKernel> Stages::finish(std::unique_ptr<CudaKernel> kernel) && {
  if (parts_.empty()) return kernel;
  parts_.push_back(std::move(kernel));
  return in_sequence(std::move(parts_));
}

std::unique_ptr<CudaKernel> Stages::finish(std::unique_ptr<CudaKernel> kernel,
                                           const Operand& anchor) && {
  Loop loop = group_.loop;
  if (auto store = find_anchor_store(loop); store != loop.stores.end()) loop.stores.erase(store);
  if (loop.stores.empty()) return std::move(*this).finish(std::move(kernel));
  parts_.push_back(std::move(kernel));
  parts_.push_back(build_epilogue(loop, anchor, builder_));
  auto sequence = in_sequence(std::move(parts_));
  sequence->checks_guard = anchor.slot == kWorkspaceSlot;
  return sequence;
}

}  // namespace tenon::cuda
