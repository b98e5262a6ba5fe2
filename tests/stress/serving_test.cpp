// Many callers on one device: the memory that they take, and how many turns they wait.
#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>

#include "scratch.h"
#include "support.h"

namespace tenon::testing {
namespace {

// A model whose temporary is far larger than its weights, its input and its output.
struct Service : OnCpu {
  static constexpr int64_t kBatch = 512;
  static constexpr int64_t kInputs = kSanitized ? 8 : 32;
  static constexpr int64_t kHidden = 4096;
  static constexpr int64_t kWorkspace = kBatch * kHidden * 4;

  tn_tensor hidden(tn_scope s, tn_tensor x) const { return tn_tanh(s, tn_matmul(s, x, up)); }
  tn_tensor forward(tn_scope s, tn_tensor x) const {
    return tn_sum_all(s, tn_matmul(s, hidden(s, x), down));
  }
  tn_program compiled(const std::function<tn_tensor(tn_tensor)>& function) const {
    const std::array<int64_t, 2> shape = {kBatch, kInputs};
    tn_tensor x = tn_placeholder(cpu, TN_F32, shape.data(), 2);
    tn_tensor y = function(x);
    return tn_compile(cpu, &x, 1, &y, 1, 0);
  }
  double request(tn_program program) const {
    Within s(cpu);
    tn_tensor x = floats(s, {kBatch, kInputs}, data);
    tn_tensor y = 0;
    if (program != 0) tn_release(tn_run(s, program, &x, 1, &y, 1));
    return value_of(program != 0 ? tn_sum_all(s, y) : forward(s, x));
  }
  // How many of the clients' requests failed, or differed from `expected` in any bit.
  int failures_among(int clients, tn_program program, double expected) const {
    std::atomic<int> failures = 0;
    on_threads(clients, [&](int) {
      for (int i = 0; i < (kSanitized ? 1 : 4); ++i) failures += request(program) != expected;
    });
    return failures;
  }

  Floats data = values_of(varied(cpu, {kBatch, kInputs}, 1));
  tn_tensor up = varied(cpu, {kInputs, kHidden}, 2);
  tn_tensor down = varied(cpu, {kHidden, kInputs}, 3);
  tn_program model = compiled([&](tn_tensor x) { return forward(cpu, x); });
};

TEST_CASE_FIXTURE(Service, "32 clients take the memory of the runs that the processors can serve") {
  tn_program program = model;
  SUBCASE("of a program") {}
  SUBCASE("op by op") { program = 0; }
  double expected = request(program);
  int64_t alone = stat(TN_STAT_PEAK_BYTES);
  CHECK(failures_among(kSanitized ? 4 : 32, program, expected) == 0);
  // One such run keeps at least 8 processors busy.
  int64_t at_once = std::max<int64_t>(std::thread::hardware_concurrency() / 8, 1);
  CHECK(stat(TN_STAT_PEAK_BYTES) < at_once * alone + kWorkspace / 2);
}

TEST_CASE_FIXTURE(Service, "under a limit that fits one run, every request succeeds") {
  tn_program program = model;
  Identity identity(cpu);
  SUBCASE("with every thread") {}
  SUBCASE("with one thread for each run") { must(tn_set_option(cpu, TN_OPTION_THREADS, 1)); }
  SUBCASE("op by op") { program = 0; }
  SUBCASE("with a large output") {
    program = compiled([&](tn_tensor x) { return hidden(cpu, x); });
  }
  SUBCASE("with a callback") {
    must(tn_set_option(cpu, TN_OPTION_THREADS, 1));
    program = compiled([&](tn_tensor x) { return identity(cpu, forward(cpu, x)); });
  }
  double expected = request(program);
  must(tn_set_option(cpu, TN_OPTION_MEMORY_LIMIT, stat(TN_STAT_PEAK_BYTES) + kWorkspace * 3 / 4));
  CHECK(failures_among(kSanitized ? 3 : 16, program, expected) == 0);
}

TEST_CASE_FIXTURE(Service, "a run that cannot fit alone fails, however many ask") {
  must(tn_set_option(cpu, TN_OPTION_MEMORY_LIMIT, kWorkspace + kInputs * kHidden * 4));
  CHECK(failures_among(4, model, 0) == (kSanitized ? 4 : 16));
}

TEST_CASE_FIXTURE(Service, "callbacks may run models, and wait for each other's runs") {
  constexpr int kClients = 4;
  double expected = request(model);
  std::atomic<int> arrived = 0;
  std::atomic<int> wrong = 0;
  Identity meeting(cpu, [&]() -> const char* {
    wrong += request(model) != expected;
    std::jthread([&] { wrong += request(model) != expected; }).join();
    for (++arrived; arrived < kClients;) std::this_thread::yield();
    return nullptr;
  });
  tn_program program = compiled([&](tn_tensor x) { return meeting(cpu, forward(cpu, x)); });
  on_threads(kClients, [&](int) { wrong += request(program) != expected; });
  CHECK(wrong == 0);
}

TEST_CASE_FIXTURE(Service, "endless loops keep nobody waiting for ever, and can be cancelled") {
  double expected = request(model);
  std::atomic<int> begun = 0;
  Identity counting(cpu, [&]() -> const char* {
    ++begun;
    return nullptr;
  });
  tn_program endless = compiled([&](tn_tensor x) {
    tn_tensor state = tn_placeholder(cpu, TN_F32, nullptr, 0);
    tn_tensor next = forward(cpu, tn_mul(cpu, x, tn_sin(cpu, state)));
    tn_tensor holds = tn_eq(cpu, state, state);
    tn_tensor first = counting(cpu, tn_sum_all(cpu, x));
    tn_tensor last = 0;
    must(tn_while_loop(cpu, tn_function_new(cpu, &state, 1, &next, 1, 0),
                       tn_function_new(cpu, &state, 1, &holds, 1, 0), &first, 1, &last, 1));
    return last;
  });
  Within loops(cpu);
  std::atomic<int> cancelled = 0;
  on_threads(3, [&](int thread) {
    if (thread == 0) {
      while (begun < 2) std::this_thread::yield();
      CHECK(request(model) == expected);
      return must(tn_scope_cancel(loops));
    }
    tn_tensor x = floats(loops, {kBatch, kInputs}, data);
    tn_tensor y = 0;
    cancelled += code_of(tn_run(loops, endless, &x, 1, &y, 1)) == TN_CANCELLED;
  });
  CHECK(cancelled == 2);
}

// A thread that adds 1 to some variables in place, again and again.
struct Training : OnCpu {
  static constexpr int64_t kSize = kSanitized ? 1 << 14 : 1 << 17;

  Training() {
    must(tn_set_option(cpu, TN_OPTION_THREADS, 1));
    Within s(cpu);
    tn_updates updates = tn_updates_new(s);
    for (tn_tensor& weight : weights) {
      weight = tn_variable(cpu, filled(s, {kSize}, 0), 0);
      must(tn_updates_add(updates, weight, tn_add(s, weight, tn_scalar(s, 1))));
    }
    step = tn_compile(cpu, nullptr, 0, nullptr, 0, updates);
  }

  // The median, since the system may also hold a thread up outside the library. `call` gives the
  // number of steps that it has seen.
  double steps_waited(const std::function<double(tn_scope)>& call) {
    std::jthread trainer([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        if (steps >= last_step) continue;  // So that a starved call ends, and fails the test.
        tn_release(tn_run(0, step, nullptr, 0, nullptr, 0));
        ++steps;
      }
    });
    // When woken, this thread must not take the trainer's processor, which would hide unfairness.
    const sched_param priority{};
    sched_setscheduler(0, SCHED_BATCH, &priority);
    std::array<double, 15> waits{};
    for (double& wait : waits) {
      Within s(cpu);
      last_step = INT64_MAX;
      for (int64_t seen = steps; steps < seen + 3;) std::this_thread::yield();
      std::this_thread::sleep_for(std::chrono::microseconds(200));  // Into the next step.
      int64_t before = steps;
      last_step = before + 50;
      wait = call(s) - static_cast<double>(before);
    }
    sched_setscheduler(0, SCHED_OTHER, &priority);
    std::ranges::sort(waits);
    return waits[waits.size() / 2];
  }

  std::array<tn_tensor, 16> weights{};
  tn_program step = 0;
  std::atomic<int64_t> steps = 0;
  std::atomic<int64_t> last_step = 0;
};

TEST_CASE_FIXTURE(Training, "beside a training loop, another call waits at most two steps") {
  std::function<double(tn_scope)> call;
  Scratch scratch;
  SUBCASE("a read") {
    call = [&](tn_scope s) { return value_of(tn_amax_all(s, weights[0])); };
  }
  SUBCASE("a read of every variable") {
    call = [&](tn_scope s) {
      return value_of(tn_amax_all(s, tn_concatenate(s, weights.data(), weights.size(), 0)));
    };
  }
  SUBCASE("a program") {
    Within recording(cpu);
    tn_tensor seen = tn_amax_all(recording, weights[0]);
    call = [program = tn_compile(cpu, nullptr, 0, &seen, 1, 0)](tn_scope s) {
      tn_tensor output = 0;
      tn_release(tn_run(s, program, nullptr, 0, &output, 1));
      return value_of(output);
    };
  }
  SUBCASE("a save") {
    call = [&, store = tn_store_new(cpu), path = scratch.path("saved")](tn_scope s) {
      if (tn_store_count(store) == 0) must(tn_store_put_variable(store, "w", weights[0]));
      must(tn_store_save(store, path.c_str()));
      return value_of(tn_amax_all(s, tn_store_get(s, tn_store_load(s, path.c_str()), "w")));
    };
  }
  SUBCASE("an assignment") {
    call = [&, values = varied(cpu, {kSize}, 0)](tn_scope) {
      must(tn_assign(weights[0], values));
      return static_cast<double>(steps);
    };
  }
  CHECK(steps_waited(call) <= 2);
}

TEST_CASE("TENON_THREADS sets a new device's threads, and a bad value is an error") {
  auto open_with = [](const char* value) {
    setenv("TENON_THREADS", value, 1);
    tn_device device = tn_device_open("cpu");
    unsetenv("TENON_THREADS");
    return device;
  };
  auto threads_with = [&](const char* value) {
    tn_device device = open_with(value);
    int64_t threads = tn_get_option(device, TN_OPTION_THREADS);
    tn_release(device);
    return threads;
  };
  CHECK(threads_with("1") == 1);
  CHECK(threads_with("37") == 37);
  CHECK(threads_with("") == tn_get_option(OnCpu().cpu, TN_OPTION_THREADS));
  for (std::string bad : {"0", "-1", "1025", "two", "2x", "1.5", "4294967298"}) {
    CHECK(message_of(open_with(bad.c_str())) ==
          "device_open: TENON_THREADS is \"" + bad +
              "\", but must be a whole number from 1 to 1024");
  }
}

}  // namespace
}  // namespace tenon::testing
