#include "runtime/ordered.h"

#include <algorithm>

#include "base/caller.h"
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

void OrderedQueue::Claim::take(TensorSpan ops) {
  NodeIndex wanted;
  for (const Tensor& op : ops) wanted.insert(&op.node(), 0);
  auto move_wanted = [&](std::list<Tensor>& from, std::list<Tensor>& to) {
    for (auto next = from.begin(); next != from.end();) {
      auto op = next++;
      if (wanted.find(&op->node()) != NodeIndex::kAbsent) to.splice(to.end(), from, op);
    }
  };
  std::lock_guard guard(queue_.mutex_);
  move_wanted(queue_.waiting_, waiting_);
  move_wanted(queue_.unbound_, unbound_);
}

void OrderedQueue::Claim::keep() noexcept {
  waiting_.clear();
  unbound_.clear();
}

OrderedQueue::Claim::~Claim() {
  auto is_earlier = [](const Tensor& a, const Tensor& b) {
    return a.node().scalar.bits() < b.node().scalar.bits();
  };
  std::lock_guard guard(queue_.mutex_);
  if (!waiting_.empty()) queue_.idle_ = false;
  queue_.waiting_.merge(waiting_, is_earlier);
  queue_.unbound_.merge(unbound_, is_earlier);
}

int64_t OrderedQueue::next_place() {
  std::lock_guard guard(mutex_);
  return recorded_;
}

std::list<Tensor> OrderedQueue::take_joint(bool anyway) {
  std::list<Tensor> taken;
  std::lock_guard guard(mutex_);
  if (!anyway && std::ranges::none_of(waiting_, [](auto& op) { return op.node().is_joint(); })) {
    return taken;
  }
  for (auto next = waiting_.begin(); next != waiting_.end();) {
    auto op = next++;
    if (op->node().lineage.joint) taken.splice(taken.end(), waiting_, op);
  }
  return taken;
}

void OrderedQueue::drain(const std::function<void(const Tensor&)>& run) {
  if (is_idle()) return;
  std::unique_lock guard(mutex_);
  if (drainer_ == caller_id()) return;
  drained_.wait(guard, [&] { return drainer_ == std::thread::id(); });
  drainer_ = caller_id();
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
