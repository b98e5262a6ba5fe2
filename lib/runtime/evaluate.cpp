#include "runtime/evaluate.h"

#include <algorithm>

#include "runtime/evaluation.h"
#include "runtime/host.h"
#include "runtime/unread.h"
#include "runtime/vote.h"

namespace tenon {
namespace {

// A scalar's node may be shared with other devices, and a quantised tensor must stay small.
bool never_gets_buffer(const Tensor& tensor) {
  return tensor.node().primitive == Primitive::kScalar || stays_pending(tensor.node().primitive);
}

bool is_settled(const Tensor& tensor) {
  return tensor.node().is_computed() || never_gets_buffer(tensor);
}

void compute(const Work& work, TensorSpan tensors, PlanCache::Heat heat,
             Evaluation::Purpose purpose = Evaluation::Purpose::kValues) {
  auto evaluation = work.device.evaluations().borrow();
  evaluation->capture(work.device, tensors, purpose);
  evaluation->plan_with(work.device, heat);
  evaluation->frame.run(work, *evaluation->plan);
  evaluation->commit(work.device);
}

Ref<Buffer> peek(const Work& work, const Tensor& tensor) {
  auto evaluation = work.device.evaluations().borrow();
  evaluation->capture(work.device, {&tensor, 1}, Evaluation::Purpose::kPeek);
  evaluation->plan_with(work.device);
  evaluation->frame.run(work, *evaluation->plan);
  return evaluation->frame.result(*evaluation->plan, 0);
}

template <class T>
T read_element(Device& device, const Buffer& buffer) {
  T value = 0;
  device.backend().download(&value, buffer, sizeof(value));
  return value;
}

// Keeps each op that is added to a failed chain from computing it and failing again. A shortage of
// memory may pass, so that chain only starts its count again, if no other thread can see the node.
void excuse(Device& device, Node& node, const std::exception& failure) {
  std::lock_guard guard(device.graph_lock);
  const auto* error = dynamic_cast<const Error*>(&failure);
  bool may_pass = error == nullptr || error->code() == Code::kOutOfMemory;
  if (may_pass && node.references.count() == 1) {
    node.pending_depth = 0;
    node.pending_bytes = 0;
  } else {
    node.failed = true;
    node.unlimited = true;
  }
}

bool is_past_limits(const Device& device, const Tensor& result) {
  const Node& node = result.node();
  bool within = node.pending_depth <= device.pending_nodes_limit.load(std::memory_order_relaxed) &&
                node.pending_bytes <= device.pending_bytes_limit.load(std::memory_order_relaxed);
  if (within || is_settled(result) || node.unlimited.load(std::memory_order_relaxed)) return false;
  // A buffer could be far larger than a view's operand. The view's reader computes instead, unless
  // the chain is all views.
  return !is_view(node.primitive) || node.pending_depth / 2 > device.pending_nodes_limit;
}

// Each is computed alone, so that like results share a plan and a failure stays with its own.
void review_unread(const Work& work) {
  Tensors chosen;
  try {
    chosen = worth_computing(work.device);
  } catch (const std::bad_alloc&) {
    return;  // The next review may fare better.
  }
  for (Tensor& tensor : chosen) {
    try {
      if (!is_settled(tensor)) compute(work, {&tensor, 1}, PlanCache::Heat::kCold);
    } catch (const std::exception& failure) {
      work.cancellation.check();
      const auto* error = dynamic_cast<const Error*>(&failure);
      if (error == nullptr || error->code() == Code::kOutOfMemory) return;
      excuse(work.device, tensor.node(), failure);
    }
    tensor = {};
  }
}

void compute_early(const Work& work, const Tensor& result) {
  Device& device = work.device;
  Node& node = result.node();
  Recipes::Limits limits = {device.pending_nodes_limit, device.pending_bytes_limit};
  std::unique_lock guard(device.graph_lock);
  measure_again(node);
  if (!is_past_limits(device, result)) return;
  bool keeps_recipe = node.lineage.from_variable && !node.lineage.trainable &&
                      Recipes::is_worth_keeping(node, limits);
  guard.unlock();
  if (!keeps_recipe) {
    return compute(work, {&result, 1}, PlanCache::Heat::kCold, Evaluation::Purpose::kOverdue);
  }

  // A large result would only add to what its recipe keeps, so a later op computes.
  constexpr int64_t kLargeShare = 16;
  bool is_large = byte_count(result.dtype(), result.shape()) > limits.bytes / kLargeShare;
  if (is_large && node.pending_depth <= limits.nodes) return;
  compute(work, {&result, 1}, PlanCache::Heat::kCold, Evaluation::Purpose::kEarly);
  guard.lock();
  device.recipes.trim(node, limits);
}

}  // namespace

// They are never cancelled: each runs exactly once, whichever call comes to it.
void run_ordered(Device& device, Occasion occasion) {
  device.ordered.drain([&](const Tensor& op) {
    bool is_joint = op.node().is_joint();
    try {
      if (is_joint) device.voters.tell_errors(static_cast<int64_t>(op.node().scalar.bits()));
      evaluate_only(device, {&op, 1});
    } catch (...) {
      abandon_joint_ops(device, op, occasion);
      throw;
    }
    if (is_joint) device.voters.is_vote_owed = true;
  });
}

void evaluate(const Work& work, TensorSpan tensors) {
  with_vote(work, Occasion::kRead, [&](const Work& voting) {
    if (!work.device.ordered.is_idle()) run_ordered(work.device);
    evaluate_only(voting, tensors);
  });
}

void evaluate_only(const Work& work, TensorSpan tensors) {
  if (!std::ranges::all_of(tensors, is_settled)) compute(work, tensors, PlanCache::Heat::kHot);
}

void evaluate_step(const Work& work, const Tensor& loss, TensorSpan values) {
  Tensors roots = {loss};
  roots.append(values);
  compute(work, roots, PlanCache::Heat::kHot, Evaluation::Purpose::kStep);
}

Ref<Buffer> buffer_of(const Work& work, const Tensor& tensor) {
  if (never_gets_buffer(tensor)) return peek(work, tensor);
  evaluate(work, {&tensor, 1});
  return resident(work.device, tensor.buffer());
}

bool is_overdue(const Device& device, const Tensor& result) {
  return is_past_limits(device, result) || device.is_review_due();
}

void limit_pending(const Work& work, const Tensor& result) {
  if (work.device.is_review_due()) review_unread(work);
  if (!is_past_limits(work.device, result)) return;
  work.cancellation.check();
  try {
    compute_early(work, result);
  } catch (const std::exception& failure) {
    work.cancellation.check();
    excuse(work.device, result.node(), failure);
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
