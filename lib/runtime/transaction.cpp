#include "runtime/transaction.h"

#include <algorithm>

namespace tenon {

Transaction::Transaction(VariableLock& lock, std::span<const Ref<Variable>> written)
    : lock_(lock), written_(written) {
  if (written.empty()) return;
  std::thread::id self = std::this_thread::get_id();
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
  end_turn();
}

void Transaction::end_turn() noexcept {
  for (const Ref<Variable>& variable : std::exchange(written_, {})) {
    variable->updater_ = {};
    variable->being_overwritten_ = false;
  }
  lock_.changed.notify_all();
}

void Transaction::read(std::span<const Read> reads, const Plan& plan, Frame& frame) {
  if (reads.empty()) return;
  std::unique_lock guard(lock_.mutex);
  lock_.changed.wait(guard, [&] {
    return std::ranges::none_of(reads,
                                [](const Read& r) { return r.variable->being_overwritten_; });
  });
  for (const Read& read : reads) frame.input(read.input) = read.variable->value_;
  if (written_.empty()) return;

  for (const Plan::Output& output : plan.outputs) {
    if (output.overwrites < 0) continue;
    const Ref<Buffer>& buffer = frame.input(output.overwrites);
    // One reference is the variable's, and the other the frame's.
    if (buffer->references.count() != 2 || buffer->is_borrowed()) continue;
    auto read = std::ranges::lower_bound(reads, output.overwrites, {}, &Read::input);
    frame.donate(output.overwrites);
    read->variable->being_overwritten_ = true;
  }
}

}  // namespace tenon
