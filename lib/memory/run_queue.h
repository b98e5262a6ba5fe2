// The queue in which a device's runs wait for its threads, and for memory that other runs hold.
// docs/serving.md gives the rules.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <thread>

#include "base/cancellation.h"

namespace tenon {

// What a run will take, as far as its plan can tell. It decides who waits, and never a result.
struct Load {
  double nanoseconds = 0;        // On one thread.
  double least_nanoseconds = 0;  // On any number of them.
  int64_t bytes = 0;             // Of its outputs and temporaries.
  int64_t output_bytes = 0;      // Those that outlast it.
  bool is_open_ended = false;    // It has a while loop, of which one iteration is counted.
  bool has_runs_inside = false;  // Its thread may start others before it ends, as a callback may.
};

class Turn;

class RunQueue {
 public:
  // A run uses up to `threads` of the `cpus`. Until this is called, runs wait only for memory.
  void set_threads(int threads, int cpus);
  // Call after raising a flag that a waiting run may be watching.
  void wake_cancelled();

  bool is_in_callback(std::thread::id caller) const;
  int64_t waiting_count() const;

 private:
  friend class Turn;
  using Clock = std::chrono::steady_clock;
  using Guard = std::unique_lock<std::mutex>;

  // Turns by ticket, linked through themselves.
  struct List {
    void insert(Turn& turn);
    void remove(Turn& turn);
    template <class Test>
    Turn* find(const Test& test) const;

    Turn* first = nullptr;
    Turn* last = nullptr;
  };

  static constexpr uint32_t kClosed = uint32_t{1} << 31;

  void leave_unlisted();
  void enrol(Turn& turn);
  Turn* outer_of(const Turn& turn) const;
  bool wait(Turn& turn, Guard& guard);
  void review_stalls(Turn& first);

  void dispatch();
  void start(Turn& turn);
  bool has_seats_for(const Turn& turn) const;
  bool may_overtake(const Turn& turn) const;
  bool close_for(Turn& turn);
  bool may_stall() const;

  // How many quick runs are going on outside the lists, and kClosed if no more may start so.
  std::atomic<uint32_t> unlisted_{0};
  std::atomic<int> threads_{0};

  mutable std::mutex mutex_;
  int cpus_ = 0;
  List waiting_;
  List running_;
  Turn* next_ = nullptr;   // The waiting turn that goes next. It watches for stalls.
  Turn* alone_ = nullptr;  // Nothing starts while this one allocates.
  uint64_t tickets_ = 0;
  uint64_t stalls_ended_ = 0;
  std::thread::id given_large_outputs_;  // The last caller that was.
};

// A run's place in the queue, and then its right to allocate and compute. A quick run's costs two
// atomic instructions, and any other's two locks, if it need not wait.
class Turn {
 public:
  // Waits for it. Throws kCancelled if the call is cancelled meanwhile.
  Turn(RunQueue& queue, const Load& load, const Cancellation& cancellation);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  // For a run that found memory short, and has let go of all that it took. Waits until it can try
  // again with no other run in its way. False means that waiting cannot help.
  bool wait_for_memory();
  bool has_waited_for_memory() const { return needs_memory_; }
  // Says that the run has all its memory, so that others may start beside it again.
  void end_allocating();

  // While one lives, the run may be waiting for somebody who needs a turn. If that lasts, others
  // take its threads. `turn` may be null.
  class Stall {
   public:
    enum class Cause : uint8_t { kCallback, kVariable };

    Stall(Turn* turn, Cause cause);
    Stall(const Stall&) = delete;
    Stall& operator=(const Stall&) = delete;
    ~Stall();

   private:
    Turn* turn_;
    Cause cause_;
  };

 private:
  friend class RunQueue;

  enum class State : uint8_t { kUnlisted, kWaiting, kRunning, kOut };

  // A reason why a run may never end, and since when the next in the queue has known of it.
  struct Suspicion {
    bool holds = false;
    bool is_overdue = false;
    std::optional<RunQueue::Clock::time_point> since;
  };

  bool is_aside() const { return callback_.is_overdue || loop_.is_overdue || variable_.is_overdue; }
  bool is_computing() const { return seats_ > 0 && !is_aside(); }
  bool holds_seats() const { return is_computing() && !overtook_; }
  void list();

  RunQueue& queue_;
  const Load load_;
  const Cancellation& cancellation_;
  State state_ = State::kUnlisted;

  // The queue's mutex guards the rest.
  Turn* earlier_ = nullptr;
  Turn* later_ = nullptr;
  std::condition_variable* alarm_ = nullptr;
  std::thread::id caller_;
  uint64_t ticket_ = 0;
  int seats_ = 0;  // The processors that it can keep busy.
  bool overtook_ = false;
  bool was_aside_ = false;
  Suspicion callback_;
  Suspicion loop_;
  Suspicion variable_;

  bool needs_memory_ = false;
  Suspicion company_;         // That the stalled runs will not end for being waited for.
  bool had_company_ = false;  // Its last try was beside such runs.
  bool is_parked_ = false;    // Until one of them ends. Others pass it meanwhile.
  bool is_resting_ = false;   // While another caller may be about to release its outputs.
  bool must_try_again_ = false;
  int rests_ = 0;
  uint64_t stalls_seen_ = 0;
};

}  // namespace tenon
