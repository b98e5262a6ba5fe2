// Failures that come in the middle of an update, at each of its positions.
#include <sys/mman.h>

#include <array>
#include <atomic>

#include "support.h"

namespace tenon::testing {
namespace {

constexpr int64_t kPositions = 6;
constexpr int64_t kSize = 4;

// Variables of which each position adds 1 to its own. Odd ones write only their first element,
// which a program does in place and must put back.
struct Ledger {
  using Fault = std::function<tn_tensor(int64_t position, tn_tensor ones)>;

  explicit Ledger(tn_scope scope) : scope(scope) {
    for (tn_tensor& variable : variables)
      variable = tn_variable(scope, filled(scope, {kSize}, 0), 0);
  }

  // Each position's increment passes through `fault`, and depends on the one before.
  tn_updates record(const Fault& fault) const {
    tn_updates updates = tn_updates_new(scope);
    tn_tensor ones = filled(scope, {kSize}, 1);
    for (int64_t position = 0; position < kPositions; ++position) {
      tn_tensor variable = variables[position];
      ones = fault(position, ones);
      tn_tensor next = tn_add(scope, variable, ones);
      if (position % 2 == 1) {
        next = tn_dynamic_update_slice(scope, variable, tn_narrow(scope, next, 0, 0, 1),
                                       filled(scope, {1}, 0, TN_I64));
        // The first element of the new value, over itself: so later positions wait for the write.
        tn_tensor written = tn_amax_all(scope, next);
        ones = tn_mul(scope, ones, tn_div(scope, written, written));
      }
      tn_release(tn_updates_add(updates, variable, next));
    }
    return updates;
  }

  bool holds(float updates) const {
    for (int64_t position = 0; position < kPositions; ++position) {
      Floats expected(kSize, position % 2 == 0 ? updates : 0);
      expected[0] = updates;
      Floats found(kSize);
      if (code_of(tn_to_host(variables[position], TN_F32, found.data(), 4 * kSize)) != TN_OK ||
          found != expected) {
        return false;
      }
    }
    return true;
  }

  tn_scope scope;
  std::array<tn_tensor, kPositions> variables{};
};

// A device on which another thread keeps updating variables of its own.
struct WithBystander : OnCpu {
  WithBystander() = default;
  WithBystander(const WithBystander&) = delete;
  WithBystander& operator=(const WithBystander&) = delete;
  ~WithBystander() {
    is_over = true;
    ++rounds_allowed;
    rounds_allowed.notify_one();
    bystander.join();
    CHECK(disturbances == 0);
  }

  void stand_by() {
    Within scope(cpu);
    Ledger ledger(scope);
    tn_updates updates = ledger.record([](int64_t, tn_tensor ones) { return ones; });
    tn_program program = tn_compile(scope, nullptr, 0, nullptr, 0, updates);
    for (int round = 0; !is_over; ++round) {
      rounds_allowed.wait(round);
      tn_code code = code_of(tn_run(scope, program, nullptr, 0, nullptr, 0));
      if (code != TN_OK || !ledger.holds(static_cast<float>(round + 1))) ++disturbances;
    }
  }

  // Makes one update for `scope`, through a program or not.
  tn_code update(tn_scope scope, tn_updates updates, bool compiled) {
    tn_program program = compiled ? tn_compile(cpu, nullptr, 0, nullptr, 0, updates) : 0;
    rounds_allowed += static_cast<int>(length(5, 5000));
    rounds_allowed.notify_one();
    if (before_running) before_running();
    return code_of(compiled ? tn_run(scope, program, nullptr, 0, nullptr, 0)
                            : tn_apply(tn_keep(scope, updates), nullptr, 0));
  }

  static void at_each_position(const std::function<void(int64_t, bool)>& body) {
    for (bool compiled : {false, true}) {
      for (int64_t position = 0; position < kPositions; ++position) {
        INFO("position ", position, ", compiled ", compiled);
        body(position, compiled);
      }
    }
  }

  std::function<void()> before_running;
  std::atomic<bool> is_over{false};
  std::atomic<int> rounds_allowed{0};
  std::atomic<int> disturbances{0};
  std::thread bystander{[this] { stand_by(); }};
};

TEST_CASE_FIXTURE(WithBystander, "a bad index at any position of an update stores nothing") {
  at_each_position([&](int64_t faulty, bool compiled) {
    Ledger ledger(cpu);
    tn_tensor good = tn_variable(cpu, filled(cpu, {kSize}, 0, TN_I64), 0);
    tn_tensor bad = tn_variable(cpu, filled(cpu, {kSize}, kSize, TN_I64), 0);
    auto fault = [&](int64_t position, tn_tensor ones) {
      return tn_index_select(cpu, ones, position == faulty ? bad : good, 0);
    };
    CHECK(update(cpu, ledger.record(fault), compiled) == TN_INDEX_OUT_OF_RANGE);
    CHECK(ledger.holds(0));
    must(tn_assign(bad, good));
    CHECK(update(cpu, ledger.record(fault), compiled) == TN_OK);
    CHECK(ledger.holds(1));
  });
}

TEST_CASE_FIXTURE(WithBystander,
                  "a callback that fails or cancels at any position stores nothing") {
  for (tn_code expected : {TN_CALLBACK_FAILED, TN_CANCELLED}) {
    at_each_position([&](int64_t faulty, bool compiled) {
      Ledger ledger(cpu);
      Within request(cpu);
      bool armed = true;
      Identity trap(cpu, [&]() -> const char* {
        if (!std::exchange(armed, false)) return nullptr;
        if (expected == TN_CALLBACK_FAILED) return "no";
        tn_release(tn_scope_cancel(request));
        return nullptr;
      });
      // A program would compute a constant once and for all.
      tn_tensor one = tn_variable(cpu, filled(cpu, {}, 1), 0);
      tn_updates updates = ledger.record([&](int64_t position, tn_tensor ones) {
        return position == faulty ? trap(cpu, tn_mul(cpu, ones, one)) : ones;
      });
      CHECK(update(request, updates, compiled) == expected);
      CHECK(ledger.holds(0));
      CHECK(update(cpu, updates, compiled) == TN_OK);
      CHECK(ledger.holds(1));
    });
  }
}

#if defined(__x86_64__)
#define SIGNAL_HANDLER [[gnu::force_align_arg_pointer]]  // qemu 7.2 gives it a misaligned stack.
#else
#define SIGNAL_HANDLER
#endif

// Ones, whose first reader cancels a scope. A callback could do that too, but a plan that has one
// overwrites nothing. So their page is unreadable, and the handler of the fault cancels.
class Tripwire {
 public:
  explicit Tripwire(tn_scope victim) : victim_(victim) { std::fill_n(page_, kSize, 1.0F); }
  Tripwire(const Tripwire&) = delete;
  Tripwire& operator=(const Tripwire&) = delete;
  ~Tripwire() { munmap(page_, kBytes); }

  tn_tensor ones(tn_scope scope) const {
    return tn_wrap(scope, TN_F32, &kSize, 1, page_, kBytes, 0, nullptr);
  }

  void arm() {
    armed = this;
    struct sigaction action {};
    action.sa_handler = trip;
    sigaction(SIGSEGV, &action, &usual_);
    mprotect(page_, kBytes, PROT_NONE);
  }

 private:
  SIGNAL_HANDLER static void trip(int /*signal*/) {
    sigaction(SIGSEGV, &armed->usual_, nullptr);
    mprotect(armed->page_, kBytes, PROT_READ);
    tn_scope_cancel(armed->victim_);
  }

  static constexpr size_t kBytes = kSize * sizeof(float);
  static inline Tripwire* armed = nullptr;

  tn_scope victim_;
  float* page_ = static_cast<float*>(
      mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  struct sigaction usual_ {};
};

TEST_CASE_FIXTURE(WithBystander, "a cancellation during any kernel stores everything or nothing") {
  int cancelled = 0;
  at_each_position([&](int64_t faulty, bool compiled) {
    Within request(cpu);
    Tripwire tripwire(request);
    Ledger ledger(cpu);
    tn_tensor one = tn_variable(cpu, filled(cpu, {}, 1), 0);
    tn_updates updates = ledger.record([&](int64_t position, tn_tensor ones) {
      if (position != faulty) return ones;
      return tn_mul(cpu, tn_mul(cpu, ones, one), tripwire.ones(cpu));
    });
    before_running = [&] { tripwire.arm(); };
    tn_code code = update(request, updates, compiled);
    CHECK((code == TN_OK || code == TN_CANCELLED));
    CHECK(ledger.holds(code == TN_OK ? 1 : 0));
    cancelled += code == TN_CANCELLED ? 1 : 0;
  });
  CHECK(cancelled > kPositions);
}

TEST_CASE_FIXTURE(OnCpu, "a run that has begun to overwrite variables is past cancelling") {
  Within request(cpu);
  Tripwire tripwire(request);
  // Neither is small enough to share a kernel with the other, and both read the tripwire.
  std::array variables = {tn_variable(cpu, filled(cpu, {300, kSize}, 0), 0),
                          tn_variable(cpu, filled(cpu, {400, kSize}, 0), 0)};
  tn_updates updates = tn_updates_new(cpu);
  for (tn_tensor x : variables)
    must(tn_updates_add(updates, x, tn_add(cpu, x, tripwire.ones(cpu))));
  tn_program program = tn_compile(cpu, nullptr, 0, nullptr, 0, updates);
  int64_t launches = stat(TN_STAT_KERNEL_LAUNCHES);
  tripwire.arm();
  must(tn_run(request, program, nullptr, 0, nullptr, 0));
  CHECK(stat(TN_STAT_KERNEL_LAUNCHES) == launches + 2);
  CHECK(code_of(tn_run(request, program, nullptr, 0, nullptr, 0)) == TN_CANCELLED);
  CHECK(values_of(variables[0]) == Floats(300 * kSize, 1));
  CHECK(values_of(variables[1]) == Floats(400 * kSize, 1));
}

TEST_CASE_FIXTURE(OnCpu, "a run whose scope is released under it still reports what it stored") {
  tn_scope request = tn_scope_open(cpu);
  Identity release(cpu, [&]() -> const char* {
    tn_release(request);
    return nullptr;
  });
  tn_tensor x = tn_variable(cpu, pair(cpu), 0);
  tn_tensor next = release(cpu, tn_neg(cpu, x));
  tn_updates updates = tn_updates_new(cpu);
  must(tn_updates_add(updates, x, next));
  tn_tensor output = 0;
  must(tn_run(request, tn_compile(cpu, nullptr, 0, &next, 1, updates), nullptr, 0, &output, 1));
  CHECK(tn_error_code(output) == TN_STALE_HANDLE);
  CHECK(values_of(x) == Floats{-1, -2});
}

TEST_CASE_FIXTURE(OnCpu, "the ops that are added to a failed chain do not compute it again") {
  int64_t limit = length(100, 4096);
  must(tn_set_option(cpu, TN_OPTION_PENDING_NODES, limit));
  tn_tensor x = tn_index_select(cpu, pair(cpu), filled(cpu, {1}, 2, TN_I64), 0);
  for (int64_t i = 0; i < 10 * limit; ++i) x = tn_neg(cpu, x);
  CHECK(stat(TN_STAT_NODES_VISITED) < 2 * limit);
  CHECK(code_of(tn_eval(&x, 1)) == TN_INDEX_OUT_OF_RANGE);
}

}  // namespace
}  // namespace tenon::testing
