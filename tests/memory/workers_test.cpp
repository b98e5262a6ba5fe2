#include "memory/workers.h"

#include <doctest/doctest.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <latch>
#include <thread>
#include <vector>

#include "base/error.h"
#include "base/os.h"

namespace tenon {
namespace {

// Whether one job ran each piece once, on threads that never overlapped with themselves.
bool runs_soundly(Workers& workers, int64_t pieces, int threads) {
  std::vector<int> visits(pieces);
  std::vector<std::atomic<int>> inside(threads);
  std::atomic<bool> sound{true};
  workers.run(pieces, threads, [&](int64_t piece, int thread) {
    if (thread >= threads || inside[thread]++ != 0) {
      sound = false;
      return;
    }
    ++visits[piece];
    --inside[thread];
  });
  return sound && std::count(visits.begin(), visits.end(), 1) == pieces;
}

// Calls `task(piece, thread)` with both pieces of a job in progress at once.
template <class Task>
void on_two_threads(Workers& workers, const Task& task) {
  std::latch both(2);
  workers.run(2, 2, [&](int64_t piece, int thread) {
    both.arrive_and_wait();
    task(piece, thread);
  });
}

// A folder that stands in for the root of the file system.
struct FakeRoot {
  FakeRoot() = default;
  FakeRoot(const FakeRoot&) = delete;
  FakeRoot& operator=(const FakeRoot&) = delete;
  ~FakeRoot() { std::filesystem::remove_all(path); }

  void write(const char* name, const char* text) const {
    std::filesystem::create_directories((path / name).parent_path());
    std::ofstream(path / name) << text;
  }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / concat("tenon-root-", getpid());
};

TEST_CASE("each piece runs once, whatever the counts of pieces and threads") {
  Workers workers;
  for (int round = 0; round < 50; ++round) {
    for (int threads : {7, 1, 2, 3}) {
      for (int64_t pieces : {0, 1, 2, 5, 64, 1001}) REQUIRE(runs_soundly(workers, pieces, threads));
    }
  }
}

TEST_CASE("callers may share the workers") {
  Workers workers;
  std::atomic<int> failures{0};
  {
    std::vector<std::jthread> callers;
    for (int threads = 2; threads < 6; ++threads) {
      callers.emplace_back([&, threads] {
        for (int job = 0; job < 300; ++job) failures += runs_soundly(workers, 17, threads) ? 0 : 1;
      });
    }
  }
  CHECK(failures == 0);
}

TEST_CASE("a worker that has fallen asleep wakes for its own share") {
  Workers workers;
  for (int round = 0; round < 3; ++round) {
    std::vector<int> thread_of(2, -1);
    on_two_threads(workers, [&](int64_t piece, int thread) { thread_of[piece] = thread; });
    CHECK(thread_of == std::vector{0, 1});
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

TEST_CASE("workers block signals, and the caller's mask stays as it was") {
  Workers workers;
  std::vector<int> blocked(2, -1);
  on_two_threads(workers, [&](int64_t, int thread) {
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, nullptr, &mask);
    blocked[thread] = sigismember(&mask, SIGUSR1);
  });
  CHECK(blocked == std::vector{0, 1});
}

TEST_CASE("workers round as their caller does") {
  Workers workers;
  for (int mode : {FE_UPWARD, FE_TONEAREST}) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    std::fesetround(mode);
    std::vector<float> sums(2);
    volatile float tiny = 1e-20F;
    on_two_threads(workers, [&](int64_t, int thread) { sums[thread] = 1.0F + tiny; });
    CHECK((sums[1] > 1.0F) == (mode == FE_UPWARD));
  }
}

TEST_CASE("a job finishes when no thread can start, and later jobs get theirs once one can") {
  pthread_attr_t usual;
  pthread_attr_t impossible;
  pthread_getattr_default_np(&usual);
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, size_t{1} << 60);
  pthread_setattr_default_np(&impossible);
  CHECK_THROWS(os::start_thread([] {}).join());
  Workers workers;
  CHECK(runs_soundly(workers, 100, 4));
  pthread_setattr_default_np(&usual);
  pthread_attr_destroy(&usual);
  pthread_attr_destroy(&impossible);

  for (int job = 0; job < 1000; ++job) workers.run(2, 2, [](int64_t, int) {});
  std::atomic<bool> worker_came{false};
  workers.run(2, 2, [&](int64_t, int thread) {
    if (thread != 0) worker_came = true;
    for (int tries = 0; tries < 10'000 && !worker_came; ++tries) usleep(1000);
  });
  CHECK(worker_came);
}

TEST_CASE("a thread count out of range is refused") {
  Workers workers;
  workers.set_threads(7);
  CHECK_THROWS_AS(workers.set_threads(0), Error);
  CHECK_THROWS_AS(workers.set_threads(Workers::kMaxThreads + 1), Error);
  CHECK_THROWS_AS(workers.set_threads((int64_t{1} << 32) + 2), Error);
  CHECK(workers.threads() == 7);
}

TEST_CASE("the tightest quota among a cgroup and its ancestors counts, rounded up") {
  FakeRoot root;
  CHECK(!os::cpu_quota(root.path));
  root.write("proc/self/cgroup", "0::/pod/job\n");
  root.write("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  CHECK(!os::cpu_quota(root.path));
  root.write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  CHECK(os::cpu_quota(root.path) == 3);
}

TEST_CASE("the tightest limit on memory among a cgroup and its ancestors counts") {
  FakeRoot root;
  root.write("proc/self/cgroup", "0::/pod/job\n");
  root.write("sys/fs/cgroup/pod/job/memory.max", "max\n");
  CHECK(!os::memory_quota(root.path));
  root.write("sys/fs/cgroup/pod/memory.max", "536870912\n");
  CHECK(os::memory_quota(root.path) == 536870912);
  root.write("sys/fs/cgroup/pod/job/memory.high", "1000000\n");
  CHECK(os::memory_quota(root.path) == 1000000);
}

TEST_CASE("a version 1 cgroup's limit on memory counts") {
  FakeRoot root;
  root.write("proc/self/cgroup", "4:memory:/job\n2:cpu,cpuacct:/other\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  CHECK(!os::memory_quota(root.path));
  root.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "536870912\n");
  CHECK(os::memory_quota(root.path) == 536870912);
}

TEST_CASE("a version 1 cgroup's quota counts") {
  FakeRoot root;
  root.write("proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/job\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "50000\n");
  root.write("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
  CHECK(os::cpu_quota(root.path) == 1);
}

}  // namespace
}  // namespace tenon
