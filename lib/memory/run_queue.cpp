// Runs start in the order they came, while the processors that they can use are free. Whoever
// changes anything calls `dispatch`, which starts them on their behalf, so a thread that comes
// straight back cannot get in before one that has yet to wake.
#include "memory/run_queue.h"

#include <algorithm>

#include "base/caller.h"

namespace tenon {
namespace {

using std::chrono::milliseconds;

// Such a run would take longer to wake than it can delay anybody, and its memory is little.
constexpr double kQuickNanoseconds = 200'000;
constexpr int64_t kQuickBytes = int64_t{256} << 10;
// The least work for which a run keeps another run off a further processor.
constexpr double kNanosecondsForSeat = 250'000;
// A run goes ahead if every running one is this many times as long. So those that run at once
// shrink geometrically, and take little more time and memory than the largest.
constexpr double kOvertakingRatio = 16;

constexpr milliseconds kStallTick{5};
constexpr milliseconds kCallbackPatience{5};
// It doubles with each run that is overdue already, so long loops pile up only slowly.
constexpr milliseconds kLoopPatience{50};
constexpr int kMostDoublings = 6;
constexpr milliseconds kCompanyPatience{200};
// A callback that holds the memory for this long may be waiting for the run that needs it.
constexpr milliseconds kParkingPatience{5000};
constexpr int kMostRests = 10;  // Of 1 ms, 2 ms, 4 ms and so on.

bool is_quick(const Load& load, int threads) {
  return threads == 0 || (load.nanoseconds <= kQuickNanoseconds && load.bytes <= kQuickBytes);
}

// The caller whose outputs a resting run waits for may have to compute with them first. Runs that
// would only take that memory again stay behind, at least for the first rests.
bool may_pass(const Load& load, const Load& resting, int rests) {
  return load.output_bytes <= kQuickBytes || (rests > kMostRests / 2 && load.bytes < resting.bytes);
}

}  // namespace

void RunQueue::List::insert(Turn& turn) {
  Turn* earlier = last;
  while (earlier != nullptr && earlier->ticket_ > turn.ticket_) earlier = earlier->earlier_;
  turn.earlier_ = earlier;
  turn.later_ = std::exchange(earlier != nullptr ? earlier->later_ : first, &turn);
  (turn.later_ != nullptr ? turn.later_->earlier_ : last) = &turn;
}

void RunQueue::List::remove(Turn& turn) {
  (turn.earlier_ != nullptr ? turn.earlier_->later_ : first) = turn.later_;
  (turn.later_ != nullptr ? turn.later_->earlier_ : last) = turn.earlier_;
}

template <class Test>
Turn* RunQueue::List::find(const Test& test) const {
  Turn* turn = first;
  while (turn != nullptr && !test(*turn)) turn = turn->later_;
  return turn;
}

void RunQueue::set_threads(int threads, int cpus) {
  Guard guard(mutex_);
  threads_.store(std::min(threads, cpus), std::memory_order_relaxed);
  cpus_ = cpus;
}

void RunQueue::wake_cancelled() {
  Guard guard(mutex_);
  for (Turn* turn = waiting_.first; turn != nullptr; turn = turn->later_) {
    if (turn->cancellation_.is_raised()) turn->alarm_->notify_one();
  }
}

bool RunQueue::is_in_callback(std::thread::id caller) const {
  Guard guard(mutex_);
  auto calls_back = [&](const Turn& run) { return run.caller_ == caller && run.callback_.holds; };
  return running_.find(calls_back) != nullptr;
}

int64_t RunQueue::waiting_count() const {
  Guard guard(mutex_);
  int64_t count = 0;
  for (const Turn* turn = waiting_.first; turn != nullptr; turn = turn->later_) ++count;
  return count;
}

void RunQueue::leave_unlisted() {
  if ((unlisted_.fetch_sub(1, std::memory_order_acq_rel) & kClosed) == 0) return;
  Guard guard(mutex_);
  dispatch();
}

void RunQueue::enrol(Turn& turn) {
  const Load& load = turn.load_;
  turn.caller_ = caller_id();
  turn.ticket_ = ++tickets_;
  turn.loop_.holds = load.is_open_ended;
  int threads = threads_.load(std::memory_order_relaxed);
  if (is_quick(load, threads)) return;
  double useful = load.nanoseconds / std::max(load.least_nanoseconds, kNanosecondsForSeat);
  turn.seats_ = static_cast<int>(std::clamp<double>(useful, 1, threads));
}

// The run that this one is inside, if any.
Turn* RunQueue::outer_of(const Turn& turn) const {
  return running_.find([&](const Turn& run) { return run.caller_ == turn.caller_; });
}

// Returns whether the turn has started, which only a parked one may fail to do.
bool RunQueue::wait(Turn& turn, Guard& guard) {
  turn.state_ = Turn::State::kWaiting;
  waiting_.insert(turn);
  dispatch();
  if (turn.state_ == Turn::State::kRunning) return true;

  std::condition_variable alarm;
  turn.alarm_ = &alarm;
  auto times_out = [&](milliseconds time) {
    return alarm.wait_for(guard, time) == std::cv_status::timeout;
  };
  auto will_end = [](const Turn& run) { return run.was_aside_ && !run.callback_.holds; };
  while (turn.state_ == Turn::State::kWaiting && !turn.cancellation_.is_raised()) {
    if (turn.is_parked_) {
      if (times_out(kParkingPatience) && turn.is_parked_ && !running_.find(will_end)) break;
    } else if (turn.is_resting_) {
      times_out(milliseconds(1 << (turn.rests_ - 1)));
      turn.is_resting_ = false;
      dispatch();
    } else if (&turn == next_ && may_stall()) {
      review_stalls(turn);
      if (turn.state_ == Turn::State::kWaiting) times_out(kStallTick);
    } else {
      alarm.wait(guard);
    }
  }
  turn.alarm_ = nullptr;
  if (turn.state_ == Turn::State::kRunning) return true;
  waiting_.remove(turn);
  turn.state_ = Turn::State::kOut;
  dispatch();
  return false;
}

// Sets aside the runs that have kept `first` waiting for too long with no end in sight. They go on,
// and the system shares the processors out.
void RunQueue::review_stalls(Turn& first) {
  Clock::time_point now = Clock::now();
  auto review = [&](Turn::Suspicion& suspicion, milliseconds patience) {
    if (!suspicion.holds) return;
    if (!suspicion.since) suspicion.since = now;
    suspicion.is_overdue |= now - *suspicion.since >= patience;
  };
  int overdue = 0;
  for (const Turn* run = running_.first; run != nullptr; run = run->later_) {
    if (run->seats_ > 0 && (run->loop_.is_overdue || run->variable_.is_overdue)) ++overdue;
  }
  milliseconds patience = kLoopPatience * (1 << std::min(overdue, kMostDoublings));
  for (Turn* run = running_.first; run != nullptr; run = run->later_) {
    review(run->callback_, kCallbackPatience);
    review(run->loop_, patience);
    review(run->variable_, patience);
    run->was_aside_ |= run->is_aside();
  }
  review(first.company_, kCompanyPatience);
  dispatch();
}

void RunQueue::dispatch() {
  bool is_closed = alone_ != nullptr;
  next_ = nullptr;
  const Turn* resting = nullptr;
  for (Turn* later = waiting_.first; later != nullptr && !(is_closed && next_ != nullptr);) {
    Turn& turn = *std::exchange(later, later->later_);
    if (turn.is_resting_ && resting == nullptr) resting = &turn;
    if (turn.is_parked_ || turn.is_resting_) continue;
    if (resting != nullptr && !may_pass(turn.load_, resting->load_, resting->rests_)) continue;
    bool is_next = next_ == nullptr;
    if (turn.needs_memory_) {
      is_closed = is_closed || (is_next && close_for(turn));
    } else if (!is_closed) {
      bool is_seated = turn.seats_ == 0 || (is_next && has_seats_for(turn));
      turn.overtook_ = !is_seated;
      if (is_seated || may_overtake(turn)) start(turn);
    }
    if (is_next && turn.state_ == Turn::State::kWaiting) next_ = &turn;
  }
  if (is_closed != ((unlisted_.load(std::memory_order_relaxed) & kClosed) != 0)) {
    unlisted_.fetch_xor(kClosed, std::memory_order_acq_rel);
  }
  if (next_ != nullptr && next_->alarm_ != nullptr && may_stall()) {
    next_->alarm_->notify_one();
  }
}

void RunQueue::start(Turn& turn) {
  waiting_.remove(turn);
  running_.insert(turn);
  turn.state_ = Turn::State::kRunning;
  if (turn.alarm_ != nullptr) turn.alarm_->notify_one();
}

bool RunQueue::has_seats_for(const Turn& turn) const {
  int taken = 0;
  for (const Turn* run = running_.first; run != nullptr; run = run->later_) {
    if (run->holds_seats()) taken += run->seats_;
  }
  return taken + turn.seats_ <= cpus_;
}

// One that overtakes takes no seats, so the next in the queue never waits for it.
bool RunQueue::may_overtake(const Turn& turn) const {
  bool any = false;
  for (const Turn* run = running_.first; run != nullptr; run = run->later_) {
    if (!run->is_computing()) continue;
    if (run->load_.nanoseconds < kOvertakingRatio * turn.load_.nanoseconds) return false;
    any = true;
  }
  return any;
}

// For the next turn, which needs memory. Once only short or stalled runs are left, lets no more
// start, and starts this one when they have gone. Returns whether the queue is closed.
bool RunQueue::close_for(Turn& turn) {
  auto is_seated = [&](const Turn& run) {
    return run.caller_ != turn.caller_ && run.holds_seats();
  };
  if (running_.find(is_seated) != nullptr) return false;
  auto is_other = [&](const Turn& run) { return run.caller_ != turn.caller_; };
  auto is_awaited = [&](const Turn& run) {
    return is_other(run) && !(run.is_aside() && turn.company_.is_overdue);
  };
  turn.company_.holds = true;
  uint32_t quick_runs = unlisted_.fetch_or(kClosed, std::memory_order_acq_rel) & ~kClosed;
  if (quick_runs > 0 || running_.find(is_awaited) != nullptr) return true;
  turn.had_company_ = running_.find(is_other) != nullptr;
  turn.stalls_seen_ = stalls_ended_;
  turn.overtook_ = false;
  alone_ = &turn;
  start(turn);
  return true;
}

bool RunQueue::may_stall() const {
  auto is_suspect = [](const Turn& run) {
    return run.load_.has_runs_inside || run.loop_.holds || run.variable_.holds;
  };
  return running_.find(is_suspect) != nullptr;
}

Turn::Turn(RunQueue& queue, const Load& load, const Cancellation& cancellation)
    : queue_(queue), load_(load), cancellation_(cancellation) {
  if (!load.is_open_ended && !load.has_runs_inside &&
      is_quick(load, queue.threads_.load(std::memory_order_relaxed))) {
    if ((queue.unlisted_.fetch_add(1, std::memory_order_acq_rel) & RunQueue::kClosed) == 0) return;
    queue.leave_unlisted();
  }
  RunQueue::Guard guard(queue.mutex_);
  queue.enrol(*this);
  if (queue.outer_of(*this) != nullptr) {
    state_ = State::kRunning;
    queue.running_.insert(*this);
    queue.dispatch();
  } else if (!queue.wait(*this, guard)) {
    cancellation.check();
  }
}

Turn::~Turn() {
  if (state_ == State::kUnlisted) {
    queue_.leave_unlisted();
    return;
  }
  RunQueue::Guard guard(queue_.mutex_);
  if (state_ == State::kOut) return;
  queue_.running_.remove(*this);
  if (queue_.alone_ == this) {
    queue_.alone_ = nullptr;
  } else if (load_.output_bytes > kQuickBytes) {
    queue_.given_large_outputs_ = caller_;
  }
  if (was_aside_) {
    ++queue_.stalls_ended_;
    for (Turn* turn = queue_.waiting_.first; turn != nullptr; turn = turn->later_) {
      if (std::exchange(turn->is_parked_, false)) turn->alarm_->notify_one();
    }
  }
  queue_.dispatch();
}

// Under the queue's mutex. A quick run that turns out to need the queue joins its running turns.
void Turn::list() {
  if (state_ != State::kUnlisted) return;
  queue_.enrol(*this);
  queue_.running_.insert(*this);
  queue_.unlisted_.fetch_sub(1, std::memory_order_acq_rel);
  state_ = State::kRunning;
}

bool Turn::wait_for_memory() {
  RunQueue::Guard guard(queue_.mutex_);
  list();
  if (std::exchange(must_try_again_, false)) {
    had_company_ = false;
  } else if (needs_memory_ && !had_company_) {
    std::thread::id other = queue_.given_large_outputs_;
    if (other == std::thread::id() || other == caller_ || rests_ == kMostRests) {
      queue_.given_large_outputs_ = {};
      return false;
    }
    is_resting_ = true;
    ++rests_;
  }
  is_parked_ = had_company_ && stalls_seen_ == queue_.stalls_ended_;
  needs_memory_ = true;
  company_ = {};
  queue_.running_.remove(*this);
  if (queue_.alone_ == this) queue_.alone_ = nullptr;

  // The run that it is inside cannot end meanwhile, so nobody may wait for that.
  Turn* outer = queue_.outer_of(*this);
  Suspicion before;
  if (outer != nullptr) {
    ticket_ = outer->ticket_;
    outer->was_aside_ = true;
    before = std::exchange(outer->callback_, {true, true, {}});
  }
  bool has_started = queue_.wait(*this, guard);
  if (outer != nullptr) outer->callback_ = before;
  if (!has_started) cancellation_.check();
  return has_started;
}

void Turn::end_allocating() {
  if (!needs_memory_) return;
  RunQueue::Guard guard(queue_.mutex_);
  if (queue_.alone_ != this) return;
  queue_.alone_ = nullptr;
  queue_.dispatch();
}

Turn::Stall::Stall(Turn* turn, Cause cause) : turn_(turn), cause_(cause) {
  if (turn == nullptr) return;
  RunQueue& queue = turn->queue_;
  RunQueue::Guard guard(queue.mutex_);
  turn->list();
  (cause == Cause::kCallback ? turn->callback_ : turn->variable_).holds = true;
  if (queue.alone_ == turn) {
    // It may be waiting for a run that has yet to start. Once others have, its try proves nothing.
    queue.alone_ = nullptr;
    turn->must_try_again_ = cause == Cause::kVariable;
  }
  queue.dispatch();
}

// It takes its seats back without waiting, since it holds its memory.
Turn::Stall::~Stall() {
  if (turn_ == nullptr) return;
  RunQueue::Guard guard(turn_->queue_.mutex_);
  (cause_ == Cause::kCallback ? turn_->callback_ : turn_->variable_) = {};
}

}  // namespace tenon
