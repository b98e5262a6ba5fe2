// The one way that variables change. A transaction reads its variables at one instant, and stores
// to all of them or to none.
#pragma once

#include <span>

#include "graph/variable.h"
#include "runtime/frame.h"
#include "runtime/vote.h"

namespace tenon {

// A call claims its variables, then waits for its turn, and only then reads. So a run in the queue
// shares no variable's buffer, and one that has its turn never waits for one that has not.
class Transaction {
 public:
  // A variable whose value is one of a plan's inputs.
  struct Read {
    Ref<Variable> variable;
    uint32_t input;
  };
  // They ascend by input, and outlast the transaction.
  using Reads = std::span<const Read>;

  // Waits for the calls that came before it to update any of `written`. It should outlast the
  // frames that it fills, or the next update finds their buffers shared, and copies.
  Transaction(const Work& work, std::span<const Ref<Variable>> written);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  // Whether a written variable has a value. Only a gradient may have none.
  static bool has_value(const Variable& variable) { return static_cast<bool>(variable.value_); }

  // For a run of several plans: each later `read` of these variables gives the value they have now.
  // Given a turn that covers all the plans, it makes edits of those variables wait for its end.
  void snapshot(const Work& work, Reads reads, Turn* turn);

  // Puts the variables' buffers in the frame, and donates those that `plan` can overwrite and
  // nothing else shares. Others who want to read those wait until the commit. With `but_for_reads`,
  // each variable's living read may share its buffer too.
  void read(const Work& work, Reads reads, const Plan& plan, Frame& frame, Turn* turn,
            bool but_for_reads = false);
  // Undoes that, for a run that has failed or must wait for memory.
  void unread(Reads reads, Frame& frame) noexcept;

  // Runs the plan on the variables.
  void compute(const Work& work, Reads reads, const Plan& plan, Frame& frame);
  // Does that, and commits the plan's last results, one for each written variable.
  void run(const Work& work, Reads reads, const Plan& plan, Frame& frame);

  // Stores the buffer `value(i)` in written variable i. It first waits for the index checks beneath
  // the values and for any vote, and stores nothing if those fail.
  template <class Value>
  void commit(const Work& work, const Value& value) {
    if (written_.empty()) return;
    for (size_t i = 0; i < written_.size(); ++i) {
      if (value(i)) work.device.backend().confirm(*value(i));
    }
    if (work.vote != nullptr) work.vote->pass();
    std::lock_guard guard(lock_.mutex);
    for (size_t i = 0; i < written_.size(); ++i) written_[i]->store(value(i));
    if (counted_.empty()) give_up_claims();
    lock_.changed.notify_all();
  }

 private:
  using Guard = std::unique_lock<std::mutex>;

  struct Held {
    const Variable* variable;
    Ref<Buffer> value;
  };

  class Overwrites;

  void wait_to_claim(const Work& work, Guard& guard);
  bool may_pass_updaters(const Work& work, bool is_impatient) const;
  void give_up_claims() noexcept;
  void count_as_reader(Reads reads);
  void end_as_reader() noexcept;
  const Ref<Buffer>& value_of(const Variable& variable) const;

  VariableLock& lock_;
  std::span<const Ref<Variable>> written_;
  SmallVector<Held, 8> snapshot_;  // By address.
  Reads counted_;                  // The large ones count it among their running readers.
  uint64_t counted_at_ = 0;
};

}  // namespace tenon
