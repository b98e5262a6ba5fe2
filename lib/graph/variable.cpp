#include "graph/variable.h"

namespace tenon {
namespace {

// A smaller one is copied sooner than a thread is woken.
constexpr int64_t kLargeVariableBytes = int64_t{256} << 10;

}  // namespace

void VariableLock::wake_cancelled() {
  std::lock_guard guard(mutex);
  changed.notify_all();
}

VariableWaiter::VariableWaiter(VariableLock& lock, Role role, Variables variables)
    : lock_(lock), role_(role), variables_(std::move(variables)) {
  VariableWaiter** end = &lock.waiters;
  while (*end != nullptr) end = &(*end)->later_;
  *end = this;
  take_vacant_places();
}

VariableWaiter::~VariableWaiter() {
  VariableWaiter** link = &lock_.waiters;
  while (*link != this) link = &(*link)->later_;
  *link = later_;
  for (Variable* variable : variables_) {
    if (variable->first_waiters_[role_] == this) variable->first_waiters_[role_] = nullptr;
  }
  for (const VariableWaiter* next = later_; next != nullptr; next = next->later_) {
    if (next->role_ == role_) next->take_vacant_places();
  }
  lock_.changed.notify_all();
}

void VariableWaiter::take_vacant_places() const {
  for (Variable* variable : variables_) {
    if (variable->first_waiters_[role_] == nullptr) variable->first_waiters_[role_] = this;
  }
}

Variable::Variable(std::shared_ptr<VariableLock> lock, Type type, Ref<Buffer> value, bool trainable)
    : lock_(std::move(lock)),
      type_(std::move(type)),
      is_large_(byte_count(type_.dtype, type_.shape) >= kLargeVariableBytes),
      value_(std::move(value)) {
  if (trainable) gradient_ = Ref<Variable>::adopt(new Variable(lock_, type_, {}, false));
}

void Variable::wait_until_readable(std::unique_lock<std::mutex>& guard) {
  if (!being_overwritten_) return;
  VariableWaiter waiter(*lock_, VariableWaiter::kReader, {this});
  lock_->changed.wait(guard, [&] { return !being_overwritten_; });
  was_awaited_ = true;
}

void Variable::store(Ref<Buffer> value) noexcept {
  if (value != value_) {
    running_readers_ = 0;
    replaced_at_ = ++lock_->replacements;
  }
  value_ = std::move(value);
  read_.store(nullptr, std::memory_order_relaxed);
  version_ += 1;
  being_overwritten_ = false;
}

bool Variable::withdraw(const Node& read) {
  std::lock_guard guard(read_lock_);
  if (read_.load(std::memory_order_relaxed) != &read || read.references.count() != 1) return false;
  read_.store(nullptr, std::memory_order_relaxed);
  return true;
}

void Variable::reinstate(Node& read) noexcept {
  std::lock_guard guard(lock_->mutex);
  std::lock_guard publishing(read_lock_);
  read_.store(&read, std::memory_order_relaxed);
}

// A living read shares the buffer, so no run can be overwriting that without withdrawing it.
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
