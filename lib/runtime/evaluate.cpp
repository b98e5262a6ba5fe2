#include "runtime/evaluate.h"

#include <algorithm>

#include "ops/elementwise.h"
#include "runtime/evaluation.h"

namespace tenon {
namespace {

// A scalar never gets a buffer: its node may be shared with other devices.
bool is_settled(const Tensor& tensor) {
  return tensor.node().is_computed() || tensor.node().primitive == Primitive::kScalar;
}

void compute(Device& device, TensorSpan tensors, PlanCache::Heat heat) {
  auto evaluation = device.evaluations().borrow();
  evaluation->capture(device, tensors, Evaluation::Purpose::kValues);
  evaluation->plan_with(device, heat);
  evaluation->frame.run(device, *evaluation->plan);
  evaluation->commit(device);
}

Ref<Buffer> peek(Device& device, const Tensor& tensor) {
  auto evaluation = device.evaluations().borrow();
  evaluation->capture(device, {&tensor, 1}, Evaluation::Purpose::kPeek);
  evaluation->plan_with(device);
  evaluation->frame.run(device, *evaluation->plan);
  return evaluation->frame.result(*evaluation->plan, 0);
}

template <class T>
Tensor peek_scalar(Device& device, const Tensor& tensor, DType dtype) {
  T value = 0;
  device.backend().download(&value, *peek(device, ops::cast(tensor, dtype)), sizeof(value));
  return value;
}

}  // namespace

void evaluate(Device& device, TensorSpan tensors) {
  if (!std::ranges::all_of(tensors, is_settled)) compute(device, tensors, PlanCache::Heat::kHot);
}

Ref<Buffer> buffer_of(Device& device, const Tensor& tensor) {
  if (tensor.node().primitive == Primitive::kScalar) return peek(device, tensor);
  evaluate(device, {&tensor, 1});
  return tensor.buffer();
}

void limit_pending(Device& device, const Tensor& result) noexcept {
  Node& node = result.node();
  bool within = node.pending_depth <= device.pending_nodes_limit.load(std::memory_order_relaxed) &&
                node.pending_bytes <= device.pending_bytes_limit.load(std::memory_order_relaxed);
  if (within || is_settled(result) || node.unlimited.load(std::memory_order_relaxed)) return;
  // A buffer could be far larger than a view's operand. The view's reader computes instead, unless
  // the chain is all views.
  if (is_view(node.primitive) && node.pending_depth / 2 <= device.pending_nodes_limit) return;
  try {
    compute(device, {&result, 1}, PlanCache::Heat::kCold);
  } catch (const std::exception&) {
    node.unlimited = true;  // Or each op added to the chain would compute it and fail again.
  }
}

Tensor fold_scalar(Device& device, const Tensor& weak) {
  DType dtype = weak.dtype();
  if (weak.node().primitive == Primitive::kScalar) return weak;
  if (weak.rank() != 0) fail(Code::kInvalidArgument, "the tensor ", weak, " needs a device");
  if (is_complex(dtype)) {
    Tensors parts = {peek_scalar<double>(device, ops::real(weak), DType::kF64),
                     peek_scalar<double>(device, ops::imag(weak), DType::kF64)};
    return record_elementwise(Opcode::kComplex, parts, real_type(dtype), weak.type(),
                              weak.is_weak());
  }
  Tensor value = is_float(dtype) ? peek_scalar<double>(device, weak, DType::kF64)
                                 : peek_scalar<int64_t>(device, weak, DType::kI64);
  if (value.dtype() == dtype && weak.is_weak()) return value;
  return record_elementwise(Opcode::kCast, {value}, dtype, weak.type(), weak.is_weak());
}

}  // namespace tenon
