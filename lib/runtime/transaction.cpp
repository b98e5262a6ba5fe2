#include "runtime/transaction.h"

#include <algorithm>
#include <chrono>

#include "base/caller.h"

namespace tenon {
namespace {

using Waiter = VariableWaiter;
using WaitClock = std::chrono::steady_clock;

// How long a call gives way to others that may be unable to go on without it.
constexpr std::chrono::seconds kCourtesy{1};
// An edit waits that long for running readers, and about 100 times what a copy would take.
constexpr std::chrono::nanoseconds kPatiencePerByte{30};

}  // namespace

// The variables that a run's plan can overwrite. All of it needs the variable lock.
class Transaction::Overwrites {
 public:
  Overwrites(const Transaction& transaction, Reads reads, const Plan& plan, bool but_for_reads)
      : transaction_(transaction), reads_(reads), plan_(plan), but_for_reads_(but_for_reads) {}

  // Waits until the variables can be read, and until those who came first have read the ones that
  // it would overwrite.
  void await_readers_turn(const Work& work, Guard& guard, Turn* turn) {
    if (is_readable() && !has_earlier_reader(nullptr)) return;
    Waiter::Variables variables;
    for (const Read& read : reads_) variables.push_back(read.variable.get());
    Waiter waiter(transaction_.lock_, Waiter::kReader, std::move(variables));
    Turn::Stall stall(turn, Turn::Stall::Cause::kVariable);
    WaitClock::time_point end = WaitClock::now() + kCourtesy;
    while (!is_readable() || (has_earlier_reader(&waiter) && WaitClock::now() < end)) {
      work.cancellation.check();
      if (is_readable()) {
        transaction_.lock_.changed.wait_until(guard, end);
      } else {
        transaction_.lock_.changed.wait(guard);
      }
    }
    is_in_the_way_ = has_earlier_reader(&waiter);
  }

  // An edit costs far less than a copy, so it waits for the runs that are reading its variable, and
  // keeps new ones out. A whole value costs the same in a new buffer, and so waits for nobody.
  void donate(const Work& work, Guard& guard, Frame& frame, Turn* turn) {
    if (is_in_the_way_) return;
    bool gives_way = is_being_read_one_by_one();
    bool may_wait = work.vote == nullptr || !work.vote->is_due();
    int64_t awaited_bytes = 0;
    for_each([&](const Plan::Output& output, Variable& variable) {
      bool waits = output.is_edit && may_wait && has_other_readers(variable) &&
                   (but_for_reads_ || variable.read_.load(std::memory_order_relaxed) == nullptr);
      if (waits) awaited_bytes += output.bytes;
      variable.being_overwritten_ =
          waits || (is_unshared(variable) && (output.is_edit || !gives_way));
    });
    if (awaited_bytes > 0) await_running_readers(work, guard, turn, awaited_bytes);
    for_each([&](const Plan::Output& output, Variable& variable) {
      variable.being_overwritten_ &= is_unshared(variable);
      if (variable.being_overwritten_) frame.donate(output.overwrites);
    });
    if (awaited_bytes > 0) transaction_.lock_.changed.notify_all();
  }

 private:
  template <class Visit>
  void for_each(const Visit& visit) const {
    if (transaction_.written_.empty()) return;
    for (const Plan::Output& output : plan_.outputs) {
      if (output.overwrites < 0) continue;
      visit(output,
            *std::ranges::lower_bound(reads_, output.overwrites, {}, &Read::input)->variable);
    }
  }

  bool is_readable() const {
    return !transaction_.snapshot_.empty() || std::ranges::none_of(reads_, [](const Read& r) {
      return r.variable->being_overwritten_;
    });
  }

  bool has_earlier_reader(const Waiter* own) const {
    bool found = false;
    if (transaction_.lock_.waiters == nullptr) return false;
    for_each([&](const Plan::Output&, const Variable& variable) {
      found |= !variable.is_next(Waiter::kReader, own);
    });
    return found;
  }

  bool has_other_readers(const Variable& variable) const {
    return variable.running_readers_ > (transaction_.counted_.empty() ? 0 : 1);
  }

  // The references are the variable's, the frame's, and perhaps the snapshot's and a read's.
  bool is_unshared(const Variable& variable) const {
    uint32_t own = 2 + (transaction_.snapshot_.empty() ? 0 : 1) + (but_for_reads_ ? 1 : 0);
    return variable.value_->references.count() == own && !variable.value_->is_borrowed();
  }

  // Whether ops have had to wait for one variable after another, in this update's last two steps.
  // They would wait a step for each of the rest, unless a step leaves them all readable.
  bool is_being_read_one_by_one() const {
    bool lately = false;
    bool earlier = false;
    for (const Ref<Variable>& variable : transaction_.written_) {
      lately |= variable->was_awaited_;
      earlier |= variable->was_awaited_and_held_ && !variable->was_awaited_;
      variable->was_awaited_and_held_ = std::exchange(variable->was_awaited_, false) &&
                                        variable->read_.load(std::memory_order_relaxed) != nullptr;
    }
    return lately && earlier;
  }

  void await_running_readers(const Work& work, Guard& guard, Turn* turn, int64_t bytes) const {
    Turn::Stall stall(turn, Turn::Stall::Cause::kVariable);
    auto have_left = [&] {
      work.cancellation.check();
      bool any = false;
      for_each([&](const Plan::Output&, const Variable& variable) {
        any |= variable.being_overwritten_ && has_other_readers(variable);
      });
      return !any;
    };
    transaction_.lock_.changed.wait_for(guard, kCourtesy + bytes * kPatiencePerByte, have_left);
  }

  const Transaction& transaction_;
  const Reads reads_;
  const Plan& plan_;
  const bool but_for_reads_;
  bool is_in_the_way_ = false;  // Of a reader that is still waiting for another update.
};

Transaction::Transaction(const Work& work, std::span<const Ref<Variable>> written)
    : lock_(*work.device.variable_lock()), written_(written) {
  if (written.empty()) return;
  std::thread::id self = caller_id();
  Guard guard(lock_.mutex);
  auto is_free = [](const Ref<Variable>& variable) {
    return variable->updater_ == std::thread::id() && variable->is_next(Waiter::kUpdater, nullptr);
  };
  if (!std::ranges::all_of(written, is_free)) wait_to_claim(work, guard);
  for (const Ref<Variable>& variable : written) variable->updater_ = self;
}

void Transaction::wait_to_claim(const Work& work, Guard& guard) {
  Waiter::Variables variables;
  for (const Ref<Variable>& variable : written_) variables.push_back(variable.get());
  Waiter waiter(lock_, Waiter::kUpdater, std::move(variables));
  std::thread::id self = caller_id();
  for (WaitClock::time_point end = WaitClock::now() + kCourtesy;;) {
    bool is_unclaimed = true;
    bool is_next = true;
    for (const Ref<Variable>& variable : written_) {
      if (variable->updater_ == self) {
        fail(Code::kInvalidArgument, "a callback tried to update the variable ", variable->type(),
             ", which the call that it runs in is updating");
      }
      is_unclaimed &= variable->updater_ == std::thread::id();
      is_next &= variable->is_next(Waiter::kUpdater, &waiter);
    }
    if (is_unclaimed && (is_next || may_pass_updaters(work, WaitClock::now() >= end))) return;
    work.cancellation.check();
    if (is_unclaimed) {
      lock_.changed.wait_for(guard, kCourtesy);
    } else {
      lock_.changed.wait(guard);
    }
  }
}

// Whether the updaters ahead may be waiting for this call, through a callback that made it.
bool Transaction::may_pass_updaters(const Work& work, bool is_impatient) const {
  std::thread::id self = caller_id();
  for (const Waiter* waiter = lock_.waiters; waiter != nullptr; waiter = waiter->later()) {
    if (waiter->role() != Waiter::kUpdater) continue;
    for (const Variable* variable : waiter->variables()) {
      if (variable->updater_ == self) return true;
      if (is_impatient && work.device.backend().runs.is_in_callback(variable->updater_))
        return true;
    }
  }
  return false;
}

Transaction::~Transaction() {
  if (written_.empty() && counted_.empty()) return;
  snapshot_.clear();
  std::lock_guard guard(lock_.mutex);
  end_as_reader();
  give_up_claims();
  lock_.changed.notify_all();
}

void Transaction::give_up_claims() noexcept {
  for (const Ref<Variable>& variable : std::exchange(written_, {})) {
    variable->updater_ = {};
    variable->being_overwritten_ = false;
  }
}

void Transaction::count_as_reader(Reads reads) {
  for (const Read& read : reads) {
    if (!read.variable->is_large()) continue;
    ++read.variable->running_readers_;
    counted_ = reads;
  }
  counted_at_ = lock_.replacements;
}

void Transaction::end_as_reader() noexcept {
  for (const Read& read : std::exchange(counted_, {})) {
    Variable& variable = *read.variable;
    if (variable.is_large() && variable.replaced_at_ <= counted_at_) --variable.running_readers_;
  }
}

void Transaction::snapshot(const Work& work, Reads reads, Turn* turn) {
  snapshot_.reserve(reads.size());
  Plan no_plan;
  Guard guard(lock_.mutex);
  Overwrites(*this, reads, no_plan, false).await_readers_turn(work, guard, turn);
  for (const Read& read : reads) snapshot_.push_back({read.variable.get(), read.variable->value_});
  if (turn != nullptr) count_as_reader(reads);
  guard.unlock();
  std::ranges::sort(snapshot_, {}, &Held::variable);
}

const Ref<Buffer>& Transaction::value_of(const Variable& variable) const {
  if (snapshot_.empty()) return variable.value_;
  return std::ranges::lower_bound(snapshot_, &variable, {}, &Held::variable)->value;
}

void Transaction::read(const Work& work, Reads reads, const Plan& plan, Frame& frame, Turn* turn,
                       bool but_for_reads) {
  if (reads.empty()) return;
  Overwrites overwrites(*this, reads, plan, but_for_reads);
  Guard guard(lock_.mutex);
  overwrites.await_readers_turn(work, guard, turn);
  for (const Read& read : reads) frame.input(read.input) = value_of(*read.variable);
  // No edit may wait for a callback, which may be waiting for it.
  if (snapshot_.empty() && turn != nullptr && !plan.load.has_runs_inside) count_as_reader(reads);
  if (!written_.empty()) overwrites.donate(work, guard, frame, turn);
}

void Transaction::unread(Reads reads, Frame& frame) noexcept {
  if (reads.empty()) return;
  for (const Read& read : reads) frame.input(read.input) = {};
  std::lock_guard guard(lock_.mutex);
  if (snapshot_.empty()) end_as_reader();
  for (const Ref<Variable>& variable : written_) variable->being_overwritten_ = false;
  lock_.changed.notify_all();
}

void Transaction::compute(const Work& work, Reads reads, const Plan& plan, Frame& frame) {
  struct Reading final : Frame::LateInputs {
    Reading(Transaction& transaction, Reads reads) : transaction(transaction), reads(reads) {}

    void bind(const Work& work, const Plan& plan, Frame& frame, Turn& turn) override {
      transaction.read(work, reads, plan, frame, &turn);
    }
    void unbind(Frame& frame) noexcept override { transaction.unread(reads, frame); }

    Transaction& transaction;
    Reads reads;
  };
  Reading reading(*this, reads);
  frame.run(work, plan, reads.empty() ? nullptr : &reading);
}

void Transaction::run(const Work& work, Reads reads, const Plan& plan, Frame& frame) {
  // A vote may yet fail the run, and a variable whose buffer is shared is not overwritten.
  std::vector<Ref<Buffer>> old_values;
  if (work.vote != nullptr && !written_.empty() && work.vote->is_due()) {
    for (const Ref<Variable>& variable : written_) old_values.push_back(variable->snapshot());
  }
  compute(work, reads, plan, frame);
  size_t first = plan.results.size() - written_.size();
  commit(work, [&](size_t i) -> const Ref<Buffer>& { return frame.result(plan, first + i); });
}

}  // namespace tenon
