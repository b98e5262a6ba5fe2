#include "backend/cuda/runtime/failures.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "backend/cuda/runtime/staging.h"

namespace tenon::cuda {
namespace {

// A steady loop reuses its addresses, and so its entries. Past this many, stale ones are dropped.
constexpr size_t kOriginsKept = 4096;

int64_t join(const Pieces& pieces) {
  uint64_t value = 0;
  for (size_t i = std::size(pieces); i-- > 0;) {
    value = value << kPieceBits | (pieces[i] & ((uint64_t{1} << kPieceBits) - 1));
  }
  return static_cast<int64_t>(value);
}

std::atomic_ref<uint64_t> shared_word(const Owned<void>& pinned) {
  return std::atomic_ref(*static_cast<uint64_t*>(pinned.get()));
}

}  // namespace

Failures::Failures(const Context& context, Staging& staging)
    : context_(context),
      staging_(staging),
      record_(context.new_block(sizeof(Failure))),
      last_good_run_(allocate_pinned(context, sizeof(uint64_t))),
      origins_limit_(kOriginsKept) {
  clear_record();
}

// No watched run may be on the stream.
void Failures::clear_record() {
  auto fill = [&](uint8_t byte, size_t bytes) {
    context_.check(
        context_.driver.cuMemsetD8Async(address_of(record()), byte, bytes, context_.stream()),
        "clearing a failure");
  };
  fill(0xFF, sizeof(Failure));
  fill(0, sizeof(Failure::step));
  shared_word(last_good_run_) = issued_;
}

uint64_t Failures::last_good_run() const { return shared_word(last_good_run_); }

const Failures::Origin* Failures::origin_of(const Buffer& buffer) const {
  // No run writes these, so an entry at their address belongs to another buffer.
  if (buffer.is_borrowed() || buffer.bytes() == 0) return nullptr;
  auto found = origins_.find(buffer.data());
  return found != origins_.end() ? &found->second : nullptr;
}

uint64_t Failures::dependency_of(std::span<const Ref<Buffer>> inputs) const {
  uint64_t last = 0;
  for (const Ref<Buffer>& input : inputs) {
    const Origin* origin = input ? origin_of(*input) : nullptr;
    if (origin == nullptr) continue;
    if (origin->poisoned_by) refuse_index(*origin->poisoned_by);
    last = std::max(last, origin->run);
  }
  return last > settled_ ? last : 0;
}

uint64_t Failures::end_run(const Launch& launch, Function function) {
  launch.run(function, Grid(), address_of(record()), address_of(last_good_run_.get()), issued_ + 1);
  return ++issued_;
}

void Failures::make_room(std::span<const Ref<Buffer>> outputs) {
  for (const Ref<Buffer>& output : outputs) {
    if (output) origins_.try_emplace(output->data());
  }
}

void Failures::note(const Buffer& buffer, uint64_t run, bool falls_back) {
  if (run != 0 || origins_.contains(buffer.data())) origins_[buffer.data()] = {run, falls_back, {}};
}

void Failures::settle_up_to(uint64_t run) {
  settled_ = std::max(settled_, run);
  if (origins_.size() <= origins_limit_) return;
  std::erase_if(origins_, [&](const auto& entry) {
    return entry.second.run <= settled_ && !entry.second.poisoned_by;
  });
  origins_limit_ = std::max(kOriginsKept, 2 * origins_.size());
}

// Keeps the lock while it waits, so that the stream is then empty.
std::optional<IndexError> Failures::settle() {
  context_.synchronize();
  std::optional<IndexError> error;
  if (uint64_t good = last_good_run(); good < issued_) {
    Failure failure{};
    staging_.download(&failure, address_of(record()), sizeof(failure));
    error = {join(failure.index), join(failure.window), join(failure.axis), join(failure.size),
             static_cast<IndexLabel>(join(failure.label))};
    for (auto& [address, origin] : origins_) {
      if (origin.run > good && !origin.falls_back) origin.poisoned_by = error;
    }
    clear_record();
  }
  settle_up_to(issued_);
  return error;
}

void Failures::catch_up(QueueLock& lock) {
  Current current(context_);
  uint64_t awaited = issued_;
  lock.unlock();
  context_.synchronize();
  lock.lock();
  if (last_good_run() >= awaited) return settle_up_to(awaited);
  std::optional<IndexError> error = settle();
  if (!unreported_) unreported_ = error;
}

void Failures::wait_and_check() {
  if (!has_unchecked_runs()) return;
  context_.synchronize();
  bool is_earlier = last_good_run() + 1 < issued_;
  std::optional<IndexError> error = settle();
  if (is_earlier) unreported_ = error;  // An earlier run failed, so report it again.
  if (error) refuse_index(*error);
}

void Failures::confirm(QueueLock& lock, const Buffer& buffer) {
  const Origin* origin = origin_of(buffer);
  if (origin != nullptr && origin->run > settled_ && !origin->falls_back) {
    catch_up(lock);
    origin = origin_of(buffer);
  }
  if (origin == nullptr || !origin->poisoned_by) return;
  if (unreported_ == origin->poisoned_by) unreported_.reset();
  refuse_index(*origin->poisoned_by);
}

void Failures::report(QueueLock& lock) {
  if (has_unchecked_runs()) catch_up(lock);
  if (std::optional<IndexError> error = std::exchange(unreported_, {})) refuse_index(*error);
}

}  // namespace tenon::cuda
