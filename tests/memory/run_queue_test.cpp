#include "memory/run_queue.h"

#include <doctest/doctest.h>

#include <atomic>
#include <list>
#include <optional>
#include <thread>
#include <vector>

namespace tenon::testing {
namespace {

constexpr Load kQuickRun = {.nanoseconds = 1e3};
constexpr Load kMediumRun = {.nanoseconds = 1e7};
constexpr Load kLongRun = {.nanoseconds = 1e9};

template <class Condition>
void spin_until(const Condition& condition) {
  while (!condition()) std::this_thread::yield();
}

// A thread that takes a turn and keeps it until told. Once made, it has started or is in the queue.
struct Client {
  Client(RunQueue& queue, Load load, bool runs_short = false) : queue(queue) {
    cancellation.watch(is_cancelled);
    int64_t before = queue.waiting_count();
    thread = std::jthread([this, load, runs_short] {
      try {
        Turn turn(this->queue, load, cancellation);
        if (runs_short) turn.wait_for_memory();
        turn.end_allocating();
        has_started = true;
        spin_until([&] { return may_end.load(); });
      } catch (const Error& error) {
        was_cancelled = error.code() == Code::kCancelled;
      }
    });
    spin_until([&] { return has_started || queue.waiting_count() > before; });
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { end(); }

  void await() const {
    spin_until([&] { return has_started.load(); });
  }
  void end() {
    may_end = true;
    is_cancelled = true;
    queue.wake_cancelled();
    if (thread.joinable()) thread.join();
  }

  RunQueue& queue;
  Cancellation cancellation;
  std::atomic<bool> is_cancelled = false;
  std::atomic<bool> was_cancelled = false;
  std::atomic<bool> has_started = false;
  std::atomic<bool> may_end = false;
  std::jthread thread;
};

struct FourProcessors {
  FourProcessors() { queue.set_threads(4, 4); }

  RunQueue queue;
  Cancellation never;
};

TEST_CASE_FIXTURE(FourProcessors, "runs that use every thread start one at a time, in order") {
  std::list<Client> clients;
  for (int i = 0; i < 6; ++i) clients.emplace_back(queue, kMediumRun);
  for (int64_t waiting = 5; waiting >= 0; --waiting) {
    clients.front().await();
    CHECK(queue.waiting_count() == waiting);
    clients.pop_front();
  }
}

TEST_CASE_FIXTURE(FourProcessors, "runs that use fewer threads share the processors") {
  Load load = kMediumRun;
  SUBCASE("for the device has one thread") { queue.set_threads(1, 4); }
  SUBCASE("for their steps are short") { load.least_nanoseconds = load.nanoseconds; }
  std::list<Client> clients;
  for (int i = 0; i < 6; ++i) clients.emplace_back(queue, load);
  CHECK(queue.waiting_count() == 2);
}

TEST_CASE_FIXTURE(FourProcessors, "a far shorter run overtakes, and delays nobody's start") {
  Client running(queue, kLongRun);
  Client next(queue, kLongRun);
  Client shorter(queue, kMediumRun);
  Client as_short(queue, kMediumRun);
  Client quick(queue, kQuickRun);
  CHECK(shorter.has_started);
  CHECK(quick.has_started);
  CHECK(queue.waiting_count() == 2);
  running.end();
  next.await();
  CHECK(queue.waiting_count() == 1);
  shorter.end();
  as_short.await();
}

TEST_CASE_FIXTURE(FourProcessors, "a run that is cancelled while it waits leaves the queue") {
  Client running(queue, kMediumRun);
  Client cancelled(queue, kMediumRun);
  Client last(queue, kMediumRun);
  cancelled.end();
  CHECK(cancelled.was_cancelled);
  CHECK(queue.waiting_count() == 1);
  running.end();
  last.await();
}

TEST_CASE_FIXTURE(FourProcessors, "a run inside another does not wait for those that wait for it") {
  Turn outer(queue, kMediumRun, never);
  Client waiting(queue, kMediumRun);
  Turn inner(queue, kMediumRun, never);
  CHECK(queue.waiting_count() == 1);
}

TEST_CASE_FIXTURE(FourProcessors, "a run with no end in sight lets the next one start") {
  Load load = kMediumRun;
  std::optional<Turn::Stall::Cause> cause;
  SUBCASE("in a loop") { load.is_open_ended = true; }
  SUBCASE("in a callback") {
    load.has_runs_inside = true;
    cause = Turn::Stall::Cause::kCallback;
  }
  SUBCASE("waiting for a variable") { cause = Turn::Stall::Cause::kVariable; }
  Turn turn(queue, load, never);
  Turn::Stall stall(cause ? &turn : nullptr, cause.value_or(Turn::Stall::Cause::kCallback));
  Client next(queue, kMediumRun);
  next.await();
  Client last(queue, kMediumRun);
  CHECK(queue.waiting_count() == 1);
}

TEST_CASE_FIXTURE(FourProcessors, "a run that is short of memory waits for all others, in order") {
  queue.set_threads(1, 4);
  Client running(queue, kMediumRun);
  Client short_of_memory(queue, kMediumRun, /*runs_short=*/true);
  Client later(queue, kMediumRun);
  Client quick(queue, kQuickRun);
  CHECK(quick.has_started);
  running.end();
  Client another_quick(queue, kQuickRun);
  CHECK(queue.waiting_count() == 3);
  quick.end();
  short_of_memory.await();
  later.await();
  another_quick.await();
}

TEST_CASE_FIXTURE(FourProcessors, "a run that is short of memory on its own tries once more") {
  Turn turn(queue, kMediumRun, never);
  CHECK(turn.wait_for_memory());
  CHECK(!turn.wait_for_memory());
}

}  // namespace
}  // namespace tenon::testing
