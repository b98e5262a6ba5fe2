// A job's pieces are dealt in equal runs, one to each thread's lane. A thread takes from the front
// of its own lane, so it meets the same data from job to job, and then from the back of the others.
// Nobody owes work until they have claimed it, so a worker that is asleep or preempted delays no
// one.
#include "memory/workers.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <thread>

#include "base/affinity.h"
#include "base/error.h"
#include "base/os.h"
#include "base/spin_lock.h"

namespace tenon {
namespace {

using Clock = std::chrono::steady_clock;

// Waking a thread takes some 50 us, so a worker stays awake over the small kernels of a plan.
constexpr auto kStayAwake = std::chrono::microseconds(500);
// Threads beyond the CPUs only take turns with the others, so short jobs rarely pay to wake them.
constexpr auto kSurplusWakeInterval = std::chrono::milliseconds(2);
// Two cache lines, because processors fetch them in pairs.
constexpr size_t kApart = 128;
constexpr int kPieceBits = 26;
// After a thread fails to start, so many jobs make do without it. The shortage may have passed by
// then, and a try costs about as much as one small job.
constexpr int kJobsBetweenTries = 256;

// Spins, and then yields, until `ready` or until kStayAwake has passed. Returns which.
template <class Ready>
bool wait_briefly(const Ready& ready) {
  constexpr int kSpins = 512;
  for (int spin = 0; spin < kSpins; ++spin) {
    if (ready()) return true;
    os::relax();
  }
  for (auto deadline = Clock::now() + kStayAwake; Clock::now() < deadline;) {
    if (ready()) return true;
    std::this_thread::yield();
  }
  return false;
}

int default_threads(int cpus) {
  const char* setting = secure_getenv("TENON_THREADS");
  if (setting == nullptr || *setting == '\0') return cpus;
  std::string_view text = setting;
  int count = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || end != text.end() || count < 1 || count > Workers::kMaxThreads) {
    fail(Code::kInvalidArgument, "TENON_THREADS is \"", text,
         "\", but must be a whole number from 1 to ", Workers::kMaxThreads);
  }
  return count;
}

}  // namespace

struct Workers::State {
  // The pieces left in a lane. It also says which threads may take them, so that a claim made from
  // a stale copy either fails or is a sound claim on the current job.
  struct Unclaimed {
    uint64_t front : kPieceBits;
    uint64_t back : kPieceBits;
    uint64_t threads : 64 - 2 * kPieceBits;

    bool empty() const { return front == back; }
  };

  struct Job {
    const void* context = nullptr;
    Call call = nullptr;
    int64_t first_piece = 0;
    uint64_t float_control = 0;
  };

  // The job shares a cache line with its pieces, and may be read only while holding a claim.
  struct alignas(kApart) Lane {
    std::atomic<Unclaimed> unclaimed{};
    Job job;
    std::atomic<bool> asleep{false};
    alignas(kApart) std::mutex mutex;
    std::condition_variable alarm;
    std::thread thread;
  };

  // Returns the piece, or -1 if the lane has none for this thread.
  static int64_t claim(Lane& lane, int thread, bool own) {
    Unclaimed seen = lane.unclaimed.load(std::memory_order_relaxed);
    while (!seen.empty() && thread < static_cast<int>(seen.threads)) {
      Unclaimed left = seen;
      auto piece = static_cast<int64_t>(own ? left.front++ : --left.back);
      if (lane.unclaimed.compare_exchange_weak(seen, left, std::memory_order_acquire)) return piece;
    }
    return -1;
  }

  // Does what it can claim from one lane, and returns how many pieces that was. Until they are
  // counted in `finished`, the job cannot end.
  int64_t drain(int owner, int thread) {
    Lane& lane = *lanes[owner];
    int64_t done = 0;
    for (int64_t piece = 0; (piece = claim(lane, thread, owner == thread)) >= 0;) {
      if (done++ == 0 && thread != 0 && os::float_control() != lane.job.float_control) {
        os::set_float_control(lane.job.float_control);
      }
      lane.job.call(lane.job.context, lane.job.first_piece + piece, thread);
    }
    return done;
  }

  void serve(int thread) {
    Lane& own = *lanes[thread];
    auto has_work = [&] { return !own.unclaimed.load().empty(); };
    auto needed = [&] { return has_work() || stopping.load(); };
    while (!stopping.load()) {
      int sharing = static_cast<int>(own.unclaimed.load().threads);
      // Work in its own lane means a new job, which it should not begin in another's.
      for (int step = 0; step < sharing && (step == 0 || !has_work()); ++step) {
        int64_t done = drain((thread + step) % sharing, thread);
        if (done > 0) finished.fetch_add(done, std::memory_order_release);
      }
      if (thread < cpus && wait_briefly(needed)) continue;
      std::unique_lock lock(own.mutex);
      own.asleep.store(true);
      if (!needed()) own.alarm.wait(lock, [&] { return !own.asleep.load(); });
      own.asleep.store(false);
    }
  }

  static void wake(Lane& lane) {
    if (!lane.asleep.load()) return;
    {
      std::lock_guard lock(lane.mutex);
      lane.asleep.store(false);
    }
    lane.alarm.notify_one();
  }

  // Returns how many of the wanted threads exist, the caller among them.
  int start(int wanted) noexcept {
    if (started < wanted && jobs_until_next_try > 0 && --jobs_until_next_try > 0) return started;
    try {
      for (; started < wanted; ++started) {
        lanes[started] = std::make_unique<Lane>();
        if (started == 0) continue;
        lanes[started]->thread = os::start_thread([this, thread = started] { serve(thread); });
        allowed.give_to(lanes[started]->thread);
      }
    } catch (const std::exception&) {
      jobs_until_next_try = kJobsBetweenTries;
    }
    return std::min(started, wanted);
  }

  void deal(const Job& job, int64_t pieces, int sharing) {
    int awake = std::min(sharing, cpus);
    if (sharing > cpus && Clock::now() >= next_surplus_wake) {
      awake = sharing;
      next_surplus_wake = Clock::now() + kSurplusWakeInterval;
    }
    for (int thread = sharing; thread-- > 0;) {
      auto edge = [&](int lane) { return static_cast<uint32_t>(pieces * lane / sharing); };
      lanes[thread]->job = job;
      lanes[thread]->unclaimed.store(
          {edge(thread), edge(thread + 1), static_cast<uint32_t>(sharing)});
    }
    for (int thread = 1; thread < awake; ++thread) wake(*lanes[thread]);
  }

  void lead(const Job& job, int64_t pieces, int sharing) {
    deal(job, pieces, sharing);
    owed += pieces - drain(0, 0);
    auto complete = [&] { return finished.load(std::memory_order_acquire) == owed; };
    for (int owner = 1; owner < sharing; ++owner) owed -= drain(owner, 0);
    // A worker that outlasts the wait has a long piece, or has been preempted.
    while (!wait_briefly(complete)) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }

  const os::CpuSet allowed = os::CpuSet::of_process();
  const int cpus = std::min(allowed.usable_count(), kMaxThreads);
  std::atomic<int> threads{default_threads(cpus)};
  std::atomic<bool> stopping{false};
  std::array<std::unique_ptr<Lane>, kMaxThreads> lanes;

  // Of the pieces left to the workers over all jobs, how many they have done.
  alignas(kApart) std::atomic<int64_t> finished{0};

  // Held by the caller whose job it is, and guards the rest.
  alignas(kApart) SpinLock leading;
  int64_t owed = 0;
  int started = 0;
  int jobs_until_next_try = 0;
  Clock::time_point next_surplus_wake;
};

Workers::Workers() : state_(std::make_unique<State>()) {}

Workers::~Workers() {
  state_->stopping.store(true);
  for (int thread = 1; thread < state_->started; ++thread) State::wake(*state_->lanes[thread]);
  for (int thread = 1; thread < state_->started; ++thread) state_->lanes[thread]->thread.join();
}

int Workers::threads() const { return state_->threads.load(std::memory_order_relaxed); }

int Workers::cpus() const { return state_->cpus; }

void Workers::set_threads(int64_t count) {
  if (count < 1 || count > kMaxThreads) {
    fail(Code::kInvalidArgument, "the thread count must be from 1 to ", kMaxThreads, ", not ",
         count);
  }
  state_->threads.store(static_cast<int>(count), std::memory_order_relaxed);
}

void Workers::share(int64_t pieces, int threads, const void* context, Call call) {
  constexpr int64_t kMostAtOnce = (int64_t{1} << kPieceBits) - 1;
  int sharing = static_cast<int>(std::min<int64_t>({pieces, threads, kMaxThreads}));
  std::unique_lock leading(state_->leading, std::defer_lock);
  sharing = sharing > 1 && leading.try_lock() ? state_->start(sharing) : 1;
  if (sharing <= 1) {
    for (int64_t piece = 0; piece < pieces; ++piece) call(context, piece, 0);
    return;
  }
  for (int64_t first = 0; first < pieces; first += kMostAtOnce) {
    state_->lead({context, call, first, os::float_control()}, std::min(kMostAtOnce, pieces - first),
                 sharing);
  }
}

}  // namespace tenon
