#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <thread>

#include "support.h"

namespace tenon::testing {
namespace {

constexpr int kThreads = 4;

template <class Body>
void on_threads(Body body) {
  std::array<std::jthread, kThreads> threads;
  for (int i = 0; i < kThreads; ++i) threads[i] = std::jthread(body, i);
}

enum class Read { kRight, kStale, kWrong };

// Of the negation of `pair`.
Read read_negated(tn_tensor x) {
  Floats values(2);
  tn_code code = code_of(tn_to_host(x, TN_F32, values.data(), 8));
  if (code == TN_STALE_HANDLE) return Read::kStale;
  return code == TN_OK && values == Floats{-1, -2} ? Read::kRight : Read::kWrong;
}

TEST_CASE_FIXTURE(OnCpu, "threads share a device, a tensor and a program") {
  int64_t size = 2;
  tn_tensor input = tn_placeholder(cpu, TN_F32, &size, 1);
  tn_tensor negated = tn_neg(cpu, input);
  tn_program program = tn_compile(cpu, &input, 1, &negated, 1, 0);
  tn_tensor x = pair(cpu);
  std::atomic<int> right = 0;
  on_threads([&](int) {
    for (int i = 0; i < 500; ++i) {
      tn_scope scope = tn_scope_open(cpu);
      tn_tensor output = 0;
      tn_release(tn_run(scope, program, &x, 1, &output, 1));
      if (read_negated(output) == Read::kRight) ++right;
      if (read_negated(tn_neg(scope, x)) == Read::kRight) ++right;
      tn_release(scope);
    }
  });
  CHECK(right == kThreads * 1000);
  CHECK(stat(TN_STAT_LIVE_HANDLES) == 4);
}

TEST_CASE_FIXTURE(OnCpu,
                  "a call whose arguments are released under it succeeds or finds them stale") {
  std::atomic<tn_scope> scope = tn_scope_open(cpu);
  std::atomic<tn_tensor> x = pair(scope);
  std::atomic<int> wrong = 0;
  on_threads([&](int thread) {
    for (int i = 0; i < 3000; ++i) {
      if (read_negated(tn_neg(scope, x)) == Read::kWrong) ++wrong;
      if (i % 3 != 0) continue;
      auto release = thread % 2 == 0 ? tn_release : tn_release_later;
      tn_scope fresh = tn_scope_open(cpu);
      release(x.exchange(pair(fresh)));
      release(scope.exchange(fresh));
    }
  });
  tn_release(scope);
  CHECK(wrong == 0);
  CHECK(stat(TN_STAT_LIVE_HANDLES) == 0);
  CHECK(stat(TN_STAT_LIVE_BYTES) == 0);
}

TEST_CASE("a device may close while threads are inside it") {
  std::atomic<int> wrong = 0;
  for (int round = 0; round < 100; ++round) {
    tn_device cpu = tn_device_open("cpu");
    tn_tensor x = pair(cpu);
    std::atomic<int> reads = 0;
    on_threads([&](int) {
      for (Read read = Read::kRight; read == Read::kRight;) {
        read = read_negated(tn_neg(tn_scope_open(cpu), x));
        if (read == Read::kWrong) ++wrong;
        if (++reads == 20) tn_release(cpu);
      }
    });
    REQUIRE(tn_error_code(x) == TN_STALE_HANDLE);
  }
  CHECK(wrong == 0);
}

TEST_CASE_FIXTURE(OnCpu, "after a fork, inherited handles are stale and a new device works") {
  static int releases = 0;
  tn_tensor x = pair(cpu);
  tn_tensor scalar = tn_scalar(0, 1);
  float borrowed = 0;
  tn_release_later(tn_wrap(cpu, TN_F32, nullptr, 0, &borrowed, 4, 0, [](uint64_t) { ++releases; }));

  pid_t child = fork();
  if (child == 0) {
    tn_device fresh = tn_device_open("cpu");
    bool works = read_negated(tn_neg(fresh, pair(fresh))) == Read::kRight;
    bool stale = code_of(tn_neg(fresh, x)) == TN_STALE_HANDLE &&
                 tn_error_code(cpu) == TN_STALE_HANDLE && tn_error_code(scalar) == TN_STALE_HANDLE;
    tn_release(cpu);
    _exit((works ? 0 : 1) | (stale ? 0 : 2) | (releases == 0 ? 0 : 4));
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
  CHECK(values_of(x) == Floats{1, 2});
  CHECK(releases == 1);
  tn_release(scalar);
}

}  // namespace
}  // namespace tenon::testing
