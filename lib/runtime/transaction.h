// The one way that variables change. A transaction reads its variables at one instant, and stores
// to all of them or to none.
#pragma once

#include <span>

#include "graph/variable.h"
#include "runtime/frame.h"
#include "runtime/vote.h"

namespace tenon {

class Transaction {
 public:
  // A variable whose value is one of a plan's inputs.
  struct Read {
    Ref<Variable> variable;
    uint32_t input;
  };

  // Waits until no other call is updating any of `written`. Calls that only read hold their own
  // references to the old buffers, and are never waited for.
  Transaction(VariableLock& lock, std::span<const Ref<Variable>> written);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  // Whether a written variable has a value. Only a gradient may have none.
  static bool has_value(const Variable& variable) { return static_cast<bool>(variable.value_); }

  // For a run of several plans: each later `read` of these variables gives the value they have now.
  void snapshot(std::span<const Read> reads);

  // `reads` ascend by input. Puts their buffers in the frame, and donates those that `plan` can
  // overwrite and nothing else shares. Others who want to read those wait until the transaction
  // ends.
  void read(std::span<const Read> reads, const Plan& plan, Frame& frame);

  // Does that, runs the plan, and commits its last results, one for each written variable.
  void run(const Work& work, std::span<const Read> reads, const Plan& plan, Frame& frame);

  // Stores the buffer `value(i)` in written variable i, and ends the transaction. It first waits
  // for the index checks beneath the values and for any vote, and stores nothing if those fail.
  template <class Value>
  void commit(const Work& work, const Value& value) {
    if (written_.empty()) return;
    for (size_t i = 0; i < written_.size(); ++i) {
      if (value(i)) work.device.backend().confirm(*value(i));
    }
    if (work.vote != nullptr) work.vote->pass();
    std::lock_guard guard(lock_.mutex);
    for (size_t i = 0; i < written_.size(); ++i) {
      written_[i]->value_ = value(i);
      written_[i]->read_.store(nullptr, std::memory_order_relaxed);
      written_[i]->version_ += 1;
    }
    unlock_variables();
  }

 private:
  struct Held {
    const Variable* variable;
    Ref<Buffer> value;
  };

  std::unique_lock<std::mutex> lock_readable(std::span<const Read> reads);
  const Ref<Buffer>& value_of(const Variable& variable) const;
  void unlock_variables() noexcept;

  VariableLock& lock_;
  std::span<const Ref<Variable>> written_;
  SmallVector<Held, 8> snapshot_;  // By address.
};

}  // namespace tenon
