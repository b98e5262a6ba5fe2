#include "graph/variable.h"

namespace tenon {

Variable::Variable(std::shared_ptr<VariableLock> lock, Type type, Ref<Buffer> value, bool trainable)
    : lock_(std::move(lock)), type_(std::move(type)), value_(std::move(value)) {
  if (trainable) gradient_ = Ref<Variable>::adopt(new Variable(lock_, type_, {}, false));
}

void Variable::wait_until_readable(std::unique_lock<std::mutex>& guard) {
  lock_->changed.wait(guard, [&] { return !being_overwritten_; });
}

// A living read shares the buffer, so no run can be overwriting that.
inline Tensor Variable::living_read() {
  std::lock_guard guard(read_lock_);
  Node* node = read_.load(std::memory_order_relaxed);
  return node != nullptr && node->references.try_add() ? Tensor(Ref<Node>::adopt(node)) : Tensor();
}

Tensor Variable::read() {
  if (Tensor living = living_read()) return living;
  std::unique_lock guard(lock_->mutex);
  wait_until_readable(guard);
  if (Tensor living = living_read()) return living;

  Tensor value = constant(type_, value_);
  Node& node = value.node();
  node.primitive = Primitive::kRead;
  node.variable = Ref<Variable>::share(this).leak();
  node.lineage.trainable = is_trainable();
  node.lineage.from_variable = true;
  node.storage = {this, version_, static_cast<int64_t>(value_->bytes())};
  std::lock_guard publishing(read_lock_);
  read_.store(&node, std::memory_order_relaxed);
  return value;
}

Ref<Buffer> Variable::snapshot() {
  std::unique_lock guard(lock_->mutex);
  wait_until_readable(guard);
  return value_;
}

void Variable::forget(const Node& read) noexcept {
  std::lock_guard guard(read_lock_);
  if (read_.load(std::memory_order_relaxed) == &read) {
    read_.store(nullptr, std::memory_order_relaxed);
  }
}

}  // namespace tenon
