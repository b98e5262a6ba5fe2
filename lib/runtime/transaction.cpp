#include "runtime/transaction.h"

#include <algorithm>

#include "base/caller.h"

namespace tenon {

Transaction::Transaction(VariableLock& lock, std::span<const Ref<Variable>> written)
    : lock_(lock), written_(written) {
  if (written.empty()) return;
  std::thread::id self = caller_id();
  auto is_free = [&](const Ref<Variable>& variable) {
    if (variable->updater_ == self) {
      fail(Code::kInvalidArgument, "a callback tried to update the variable ", variable->type(),
           ", which the call that it runs in is updating");
    }
    return variable->updater_ == std::thread::id();
  };
  std::unique_lock guard(lock.mutex);
  lock.changed.wait(guard, [&] {
    return static_cast<size_t>(std::ranges::count_if(written, is_free)) == written.size();
  });
  for (const Ref<Variable>& variable : written) variable->updater_ = self;
}

Transaction::~Transaction() {
  if (written_.empty()) return;
  std::lock_guard guard(lock_.mutex);
  unlock_variables();
}

void Transaction::unlock_variables() noexcept {
  for (const Ref<Variable>& variable : std::exchange(written_, {})) {
    variable->updater_ = {};
    variable->being_overwritten_ = false;
  }
  lock_.changed.notify_all();
}

std::unique_lock<std::mutex> Transaction::lock_readable(std::span<const Read> reads) {
  std::unique_lock guard(lock_.mutex);
  lock_.changed.wait(guard, [&] {
    return std::ranges::none_of(reads,
                                [](const Read& r) { return r.variable->being_overwritten_; });
  });
  return guard;
}

void Transaction::snapshot(std::span<const Read> reads) {
  snapshot_.reserve(reads.size());
  std::unique_lock guard = lock_readable(reads);
  for (const Read& read : reads) snapshot_.push_back({read.variable.get(), read.variable->value_});
  guard.unlock();
  std::ranges::sort(snapshot_, {}, &Held::variable);
}

const Ref<Buffer>& Transaction::value_of(const Variable& variable) const {
  if (snapshot_.empty()) return variable.value_;
  return std::ranges::lower_bound(snapshot_, &variable, {}, &Held::variable)->value;
}

void Transaction::read(std::span<const Read> reads, const Plan& plan, Frame& frame) {
  if (reads.empty()) return;
  std::unique_lock guard = lock_readable(reads);
  for (const Read& read : reads) frame.input(read.input) = value_of(*read.variable);
  if (written_.empty()) return;

  // The variable's reference, the frame's, and perhaps the snapshot's.
  uint32_t own_references = snapshot_.empty() ? 2 : 3;
  for (const Plan::Output& output : plan.outputs) {
    if (output.overwrites < 0) continue;
    const Ref<Buffer>& buffer = frame.input(output.overwrites);
    if (buffer->references.count() != own_references || buffer->is_borrowed()) continue;
    auto read = std::ranges::lower_bound(reads, output.overwrites, {}, &Read::input);
    frame.donate(output.overwrites);
    read->variable->being_overwritten_ = true;
  }
}

void Transaction::run(const Work& work, std::span<const Read> reads, const Plan& plan,
                      Frame& frame) {
  // A vote may yet fail the run, and a variable whose buffer is shared is not overwritten.
  std::vector<Ref<Buffer>> old_values;
  if (work.vote != nullptr && !written_.empty() && work.vote->is_due()) {
    for (const Ref<Variable>& variable : written_) old_values.push_back(variable->snapshot());
  }
  read(reads, plan, frame);
  frame.run(work, plan);
  size_t first = plan.results.size() - written_.size();
  commit(work, [&](size_t i) -> const Ref<Buffer>& { return frame.result(plan, first + i); });
}

}  // namespace tenon
