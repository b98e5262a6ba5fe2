// A variable: a cell whose value can be replaced. Graphs hold its reads, which never change.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "base/spin_lock.h"
#include "graph/tensor.h"

namespace tenon {

class Variable;
class VariableWaiter;

// Guards all the variables of one device, so that a run reads them at one instant. It is held only
// to swap pointers, and no node is destroyed under it.
struct VariableLock {
  // Call after raising a flag that a waiting call may be watching.
  void wake_cancelled();

  std::mutex mutex;
  std::condition_variable changed;
  VariableWaiter* waiters = nullptr;  // In the order they came.
  uint64_t replacements = 0;          // How often a variable has been given another buffer.
};

// A call's place among those that wait to read or to update variables. It keeps later calls from
// going first. Make and destroy it under the lock.
class VariableWaiter {
 public:
  enum Role : uint8_t { kReader, kUpdater };
  using Variables = SmallVector<Variable*, 4>;

  VariableWaiter(VariableLock& lock, Role role, Variables variables);
  VariableWaiter(const VariableWaiter&) = delete;
  VariableWaiter& operator=(const VariableWaiter&) = delete;
  ~VariableWaiter();

  Role role() const { return role_; }
  const Variables& variables() const { return variables_; }
  const VariableWaiter* later() const { return later_; }

 private:
  void take_vacant_places() const;

  VariableLock& lock_;
  const Role role_;
  const Variables variables_;
  VariableWaiter* later_ = nullptr;
};

class Variable {
 public:
  Variable(std::shared_ptr<VariableLock> lock, Type type, Ref<Buffer> value, bool trainable);
  static void destroy(Variable* variable) noexcept { delete variable; }

  const Type& type() const { return type_; }
  bool is_trainable() const { return static_cast<bool>(gradient_); }
  // Of a trainable variable: the cell that `backward` adds to. It has no buffer while it is zero.
  Variable& gradient() const { return *gradient_; }

  // The present value. Reads of one version share a node for as long as any of them lives.
  Tensor read();
  // The buffer as it is now.
  Ref<Buffer> snapshot();

  // Whether an edit of it is worth some trouble to make in place.
  bool is_large() const { return is_large_; }
  // For the transaction that is overwriting it: stops giving out `read`, if that is its present
  // read and has one reference. `reinstate` undoes that.
  bool withdraw(const Node& read);
  void reinstate(Node& read) noexcept;

  RefCount references;

 private:
  friend struct Node;
  friend class Transaction;
  friend class VariableWaiter;

  Tensor living_read();
  void forget(const Node& read) noexcept;
  void wait_until_readable(std::unique_lock<std::mutex>& guard);
  void store(Ref<Buffer> value) noexcept;
  // Whether no call waits for it in that role ahead of `own`, which may be null.
  bool is_next(VariableWaiter::Role role, const VariableWaiter* own) const {
    return first_waiters_[role] == nullptr || first_waiters_[role] == own;
  }

  const std::shared_ptr<VariableLock> lock_;
  const Type type_;
  const bool is_large_;
  Ref<Variable> gradient_;

  Ref<Buffer> value_;
  uint64_t version_ = 0;     // How often a value has been stored.
  std::thread::id updater_;  // The thread whose transaction writes it, if any.
  bool being_overwritten_ = false;
  std::array<const VariableWaiter*, 2> first_waiters_{};  // By role.
  // If it is large, the transactions that hold its present buffer and are sure to end.
  int32_t running_readers_ = 0;
  uint64_t replaced_at_ = 0;  // The lock's `replacements` when it got that buffer.
  // Whether `read` has waited for it since its last update began, and whether a read that waited
  // before that was still held when the update began.
  bool was_awaited_ = false;
  bool was_awaited_and_held_ = false;

  // The read of the present value, if one lives. It is not owned, or it would keep the buffer
  // shared for ever. Its own lock keeps it from being freed under a reader, and so lets ops find it
  // without the device's. Setting it takes both, and clearing it either.
  std::atomic<Node*> read_{nullptr};
  SpinLock read_lock_;
};

}  // namespace tenon
