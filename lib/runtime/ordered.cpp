#include "runtime/ordered.h"

#include "graph/node_index.h"

namespace tenon {

void OrderedQueue::add(const Tensor& op) {
  std::lock_guard guard(mutex_);
  op.node().scalar = Scalar(recorded_++);
  if (op.node().lineage.unbound) return unbound_.push_back(op);
  waiting_.push_back(op);
  idle_ = false;
}

Tensors OrderedQueue::unbound() {
  std::lock_guard guard(mutex_);
  Tensors ops;
  for (const Tensor& op : unbound_) ops.push_back(op);
  return ops;
}

void OrderedQueue::remove(TensorSpan ops) {
  NodeIndex taken;
  for (const Tensor& op : ops) taken.insert(&op.node(), 0);
  auto is_taken = [&](const Tensor& op) { return taken.find(&op.node()) != NodeIndex::kAbsent; };
  std::lock_guard guard(mutex_);
  waiting_.remove_if(is_taken);
  unbound_.remove_if(is_taken);
}

void OrderedQueue::drain(const std::function<void(const Tensor&)>& run) {
  if (is_idle()) return;
  std::unique_lock guard(mutex_);
  if (drainer_ == std::this_thread::get_id()) return;
  drained_.wait(guard, [&] { return drainer_ == std::thread::id(); });
  drainer_ = std::this_thread::get_id();
  std::exception_ptr failure;
  while (!waiting_.empty() && !failure) {
    Tensor op = std::move(waiting_.front());
    waiting_.pop_front();
    guard.unlock();
    try {
      run(op);
    } catch (...) {
      failure = std::current_exception();
    }
    guard.lock();
  }
  drainer_ = {};
  idle_ = waiting_.empty();
  drained_.notify_all();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tenon
