// One call's turn with some variables: it sees them all at one instant, and stores to all or none.
#pragma once

#include <span>

#include "graph/variable.h"
#include "runtime/frame.h"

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
  void stop_time(std::span<const Read> reads);

  // `reads` ascend by input. Puts their buffers in the frame, and donates those that `plan` can
  // overwrite and nothing else shares. Others who want to read those wait until this turn ends.
  void read(std::span<const Read> reads, const Plan& plan, Frame& frame);

  // Stores `value(i)` in written variable i, and ends the turn.
  template <class Value>
  void commit(const Value& value) noexcept {
    if (written_.empty()) return;
    std::lock_guard guard(lock_.mutex);
    for (size_t i = 0; i < written_.size(); ++i) {
      written_[i]->value_ = value(i);
      written_[i]->read_.store(nullptr, std::memory_order_relaxed);
      written_[i]->version_ += 1;
    }
    end_turn();
  }

 private:
  struct Held {
    const Variable* variable;
    Ref<Buffer> value;
  };

  std::unique_lock<std::mutex> lock_readable(std::span<const Read> reads);
  const Ref<Buffer>& value_of(const Variable& variable) const;
  void end_turn() noexcept;

  VariableLock& lock_;
  std::span<const Ref<Variable>> written_;
  SmallVector<Held, 8> instant_;  // By address. Empty unless time has been stopped.
};

}  // namespace tenon
