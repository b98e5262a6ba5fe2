#include "runtime/evaluate.h"

#include <algorithm>

#include "runtime/evaluation.h"

namespace tenon {
namespace {

// A scalar never gets a buffer: its node may be shared with other devices.
bool is_settled(const Tensor& tensor) {
  return tensor.node().is_computed() || tensor.node().primitive == Primitive::kScalar;
}

void compute(Device& device, TensorSpan tensors, PlanCache::Heat heat,
             Evaluation::Purpose purpose = Evaluation::Purpose::kValues) {
  auto evaluation = device.evaluations().borrow();
  evaluation->capture(device, tensors, purpose);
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
T read_element(Device& device, const Buffer& buffer) {
  T value = 0;
  device.backend().download(&value, buffer, sizeof(value));
  return value;
}

}  // namespace

void run_ordered(Device& device) {
  device.ordered.drain([&](const Tensor& tensor) { evaluate_only(device, {&tensor, 1}); });
}

void evaluate(Device& device, TensorSpan tensors) {
  if (!device.ordered.is_idle()) run_ordered(device);
  evaluate_only(device, tensors);
}

void evaluate_only(Device& device, TensorSpan tensors) {
  if (!std::ranges::all_of(tensors, is_settled)) compute(device, tensors, PlanCache::Heat::kHot);
}

void evaluate_step(Device& device, const Tensor& loss, TensorSpan values) {
  run_ordered(device);
  Tensors roots = {loss};
  roots.append(values);
  compute(device, roots, PlanCache::Heat::kHot, Evaluation::Purpose::kStep);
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

Tensor fold_scalar(Device& device, const Tensor& x) {
  if (x.node().primitive == Primitive::kScalar) return x;
  Ref<Buffer> element = x.node().is_computed() ? x.buffer() : peek(device, x);
  if (x.is_weak() && x.dtype() == DType::kF64) return read_element<double>(device, *element);
  if (x.is_weak() && x.dtype() == DType::kI64) return read_element<int64_t>(device, *element);
  Tensor value = constant(x.type(), std::move(element));
  value.node().weak = x.is_weak();
  return value;
}

}  // namespace tenon
