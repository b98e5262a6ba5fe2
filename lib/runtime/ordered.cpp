#include "runtime/ordered.h"

namespace tenon {

void OrderedQueue::add(const Tensor& op) {
  std::lock_guard guard(mutex_);
  op.node().scalar = Scalar(recorded_++);
  if (op.node().lineage.unbound) return;
  waiting_.push_back(op);
  idle_ = false;
}

void OrderedQueue::remove(TensorSpan ops) {
  std::lock_guard guard(mutex_);
  for (const Tensor& op : ops)
    waiting_.remove_if([&](const Tensor& other) { return other.is(op); });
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
