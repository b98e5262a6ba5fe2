// A variable: a cell whose value can be replaced. Graphs hold its reads, which never change.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "base/spin_lock.h"
#include "graph/tensor.h"

namespace tenon {

// Guards all the variables of one device, so that a run reads them at one instant. It is held only
// to swap pointers, and no node is destroyed under it.
struct VariableLock {
  std::mutex mutex;
  std::condition_variable changed;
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

  RefCount references;

 private:
  friend struct Node;
  friend class Transaction;

  Tensor living_read();
  void forget(const Node& read) noexcept;
  void wait_until_readable(std::unique_lock<std::mutex>& guard);

  const std::shared_ptr<VariableLock> lock_;
  const Type type_;
  Ref<Variable> gradient_;

  Ref<Buffer> value_;
  uint64_t version_ = 0;     // How often a value has been stored.
  std::thread::id updater_;  // The thread whose transaction writes it, if any.
  bool being_overwritten_ = false;

  // The read of the present value, if one lives. It is not owned, or it would keep the buffer
  // shared for ever. Its own lock keeps it from being freed under a reader, and so lets ops find it
  // without the device's. Setting it takes both, and clearing it either.
  std::atomic<Node*> read_{nullptr};
  SpinLock read_lock_;
};

}  // namespace tenon
