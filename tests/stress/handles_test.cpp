// Built with a table of TENON_HANDLE_LIMIT entries, each with TENON_GENERATIONS generations. The
// table never recovers from being used up, so this is one test.
#include <atomic>
#include <mutex>
#include <set>

#include "support.h"

namespace tenon::testing {
namespace {

void check_a_full_table(const OnCpu& device) {
  tn_scope scope = tn_scope_open(device.cpu);
  tn_tensor x = tn_variable(scope, floats(scope, {}, {1}), 1);
  tn_tensor outputs[] = {tn_neg(scope, x), tn_abs(scope, x)};
  tn_updates updates = tn_updates_new(scope);
  must(tn_updates_add(updates, x, outputs[0]));
  tn_program negate = tn_compile(scope, nullptr, 0, outputs, 2, updates);
  tn_tensor last = 0;
  for (tn_tensor next = 0; tn_error_code(next = tn_scalar(scope, 1)) == TN_OK;) last = next;
  CHECK(device.stat(TN_STAT_LIVE_HANDLES) == TENON_HANDLE_LIMIT - 1);
  CHECK(code_of(tn_scalar(device.cpu, 1)) == TN_LIMIT_EXCEEDED);
  CHECK(code_of(tn_device_open("cpu")) == TN_LIMIT_EXCEEDED);

  // With room for one output of two, neither is given, and a run stores nothing.
  tn_release(last);
  const tn_tensor wrt[] = {x, x};
  CHECK(code_of(tn_gradients(scope, x, wrt, 2, outputs)) == TN_LIMIT_EXCEEDED);
  for (tn_tensor output : outputs) CHECK(code_of(output) == TN_LIMIT_EXCEEDED);
  CHECK(code_of(tn_run(scope, negate, nullptr, 0, outputs, 2)) == TN_LIMIT_EXCEEDED);
  CHECK(values_of(x) == Floats{1});
  tn_release(scope);
  CHECK(device.stat(TN_STAT_LIVE_HANDLES) == 0);
}

// Threads make handles until no entry has a generation left, and meanwhile try the old ones.
void check_every_generation(const OnCpu& device) {
  std::mutex mutex;
  std::vector<tn_handle> released;
  std::atomic<int> accepted = 0;
  on_threads(4, [&](int number) {
    Dice dice(number);
    for (tn_tensor x = 0; tn_error_code(x = tn_scalar(device.cpu, 1)) == TN_OK;) {
      std::unique_lock guard(mutex);
      tn_handle old =
          released.empty()
              ? 0
              : released[released.size() - 1 - dice.below(std::min<size_t>(released.size(), 20))];
      guard.unlock();
      tn_release(old);
      if (tn_rank(old) != -1 || tn_rank(x) != 0) ++accepted;
      (dice.one_in(2) ? tn_release : tn_release_later)(x);
      guard.lock();
      released.push_back(x);
    }
  });
  CHECK(accepted == 0);
  CHECK(std::set(released.begin(), released.end()).size() == released.size());
  CHECK(released.size() > TENON_HANDLE_LIMIT * (TENON_GENERATIONS - 3));
  for (tn_handle old : released) REQUIRE(tn_error_code(old) == TN_STALE_HANDLE);
}

TEST_CASE_FIXTURE(OnCpu, "a full table gives errors, and no stale handle is ever accepted") {
  check_a_full_table(*this);
  check_every_generation(*this);
}

}  // namespace
}  // namespace tenon::testing
