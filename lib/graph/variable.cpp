#include "graph/variable.h"

namespace tenon {

Variable::Variable(std::shared_ptr<VariableLock> lock, Type type, Ref<Buffer> value, bool trainable)
    : lock_(std::move(lock)), type_(std::move(type)), value_(std::move(value)) {
  if (trainable) gradient_ = Ref<Variable>::adopt(new Variable(lock_, type_, {}, false));
}

void Variable::wait_until_readable(std::unique_lock<std::mutex>& guard) {
  lock_->changed.wait(guard, [&] { return !being_overwritten_; });
}

Tensor Variable::read() {
  std::unique_lock guard(lock_->mutex);
  wait_until_readable(guard);
  if (read_ != nullptr && read_->references.try_add()) return Tensor(Ref<Node>::adopt(read_));

  Tensor value = constant(type_, value_);
  read_ = &value.node();
  read_->primitive = Primitive::kRead;
  read_->variable = Ref<Variable>::share(this).leak();
  read_->lineage.trainable = is_trainable();
  read_->lineage.from_variable = true;
  read_->storage = {this, version_, static_cast<int64_t>(value_->bytes())};
  return value;
}

Ref<Buffer> Variable::snapshot() {
  std::unique_lock guard(lock_->mutex);
  wait_until_readable(guard);
  return value_;
}

void Variable::forget(const Node& read) noexcept {
  std::lock_guard guard(lock_->mutex);
  if (read_ == &read) read_ = nullptr;
}

}  // namespace tenon
