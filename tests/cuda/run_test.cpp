#include <atomic>
#include <functional>
#include <thread>

#include "tests/cuda/programs.h"

namespace tenon::testing {
namespace {

struct Summing : OnCuda {
  static constexpr int kTimes = 4;

  tn_tensor x = placeholder_of(gpu, TN_F32, 2);
  tn_program program = compile(gpu, {x}, {add_sums(gpu, x, kTimes)});
};

TEST_CASE_FIXTURE(Summing, "a run returns before the device has done it" * only_simulated()) {
  tn_tensor result = run(gpu, program, {pair(gpu)});
  CHECK(std::string(simulator()->simulator_take_launches()) == "");
  CHECK(values_of(result) == with_sums(1, 2, kTimes));
}

TEST_CASE_FIXTURE(Summing, "a program that runs again is replayed, on each run's own tensors") {
  bool releases = false;
  int64_t replays = 0;
  SUBCASE("at the same addresses") {
    releases = true;
    replays = 8;
  }
  SUBCASE("at new addresses every time") { replays = 8; }
  SUBCASE("unless that is turned off") { set(TN_OPTION_REPLAY, 0); }
  for (int round = 0; round < 10; ++round) {
    auto a = static_cast<float>(round);
    tn_scope scope = tn_scope_open(gpu);
    CHECK(values_of(run(scope, program, {floats(scope, {2}, {a, 1})})) == with_sums(a, 1, kTimes));
    if (releases) tn_release(scope);
  }
  CHECK(stat(TN_STAT_REPLAYS) >= replays);
  CHECK((stat(TN_STAT_REPLAYS) == 0) == (replays == 0));
  if (simulator()) CHECK(simulated("graph_launches") == stat(TN_STAT_REPLAYS));
}

TEST_CASE_FIXTURE(OnCuda, "a replayed plan sees each run's scalars, with many runs queued") {
  tn_tensor x = pair(gpu);
  Handles results;
  for (int round = 0; round < 8; ++round) {
    tn_scope scope = tn_scope_open(gpu);
    int factor = round / 2;
    tn_tensor scaled = tn_mul(scope, add_sums(scope, x, 1), tn_scalar(scope, factor));
    results.push_back(tn_keep(gpu, add_sums(scope, scaled, 2)));
    REQUIRE(message_of(tn_eval(&results.back(), 1)) == "");
    tn_release(scope);
  }
  CHECK(stat(TN_STAT_REPLAYS) > 0);
  for (int round = 0; round < 8; ++round) {
    int factor = round / 2;
    CHECK(values_of(results[round]) == with_sums(4.0F * factor, 5.0F * factor, 2));
  }
}

TEST_CASE_FIXTURE(OnCuda, "replay follows a variable that moves to another buffer") {
  tn_tensor variable = tn_variable(gpu, floats(gpu, {2}, {1, 0}), 0);
  tn_program step = compile(gpu, {}, {}, {{variable, add_sums(gpu, variable, 1)}});
  tn_tensor snapshot = 0;
  for (int round = 0; round < 10; ++round) {
    if (round == 6) snapshot = tn_read(gpu, variable);
    REQUIRE(message_of(run(gpu, step, {})) == "");
  }
  CHECK(stat(TN_STAT_REPLAYS) > 0);
  CHECK(values_of(snapshot) == with_sums(1, 0, 6));
  CHECK(values_of(variable) == with_sums(1, 0, 10));
}

TEST_CASE_FIXTURE(OnCuda, "a graph never reads a packed weight that has changed or gone") {
  set(TN_OPTION_CONV_KERNEL, TN_CONV_KERNEL_FP32_SMALL);
  // On an image of one pixel, each layer multiplies by its weight's middle tap.
  tn_tensor weight = tn_variable(gpu, tn_neg(gpu, floats(gpu, {1, 1, 3, 3}, Floats(9, -1))), 0);
  tn_tensor y = floats(gpu, {1, 1, 1, 1}, {1});
  int64_t one = 1;
  for (int i = 0; i < 3; ++i) y = tn_conv(gpu, y, weight, 0, &one, 1, &one, 1, &one, 1, 1);
  tn_program layers = compile(gpu, {}, {y});
  tn_program doubling = compile(gpu, {}, {}, {{weight, tn_add(gpu, weight, weight)}});
  auto gives = [&](float expected) {
    int64_t replays = stat(TN_STAT_REPLAYS);
    for (int round = 0; round < 6; ++round) {
      CHECK(values_of(run(gpu, layers, {})) == Floats{expected});
    }
    CHECK(stat(TN_STAT_REPLAYS) > replays);
    CHECK(stat(TN_STAT_PACKED_ENTRIES) >= 1);
  };
  gives(1);
  for (float expected : {8, 64}) {  // In a new buffer, and then in place.
    REQUIRE(message_of(run(gpu, doubling, {})) == "");
    gives(expected);
  }
  REQUIRE(message_of(tn_clear_cache(gpu, TN_CACHE_PACKED)) == "");
  gives(64);
}

TEST_CASE_FIXTURE(Summing, "a graph that cannot be made costs only speed" * only_simulated()) {
  const char* function = "cuStreamBeginCapture";
  SUBCASE("at the start") {}
  SUBCASE("at the end") { function = "cuGraphInstantiate"; }
  simulator()->simulator_fail_call(function, 1, CUDA_ERROR_OUT_OF_MEMORY);
  for (int round = 0; round < 5; ++round) {
    CHECK(values_of(run(gpu, program, {pair(gpu)})) == with_sums(1, 2, kTimes));
  }
  CHECK(simulator()->simulator_fail_call(function, 0, CUDA_SUCCESS) == 0);
}

TEST_CASE_FIXTURE(Summing, "threads run one program at once, and each gets its own results") {
  std::atomic<int> wrong = 0;
  std::vector<std::thread> threads;
  for (float id : {1, 2, 3, 4}) {
    threads.emplace_back([&, id] {
      for (int round = 0; round < 25; ++round) {
        tn_scope scope = tn_scope_open(gpu);
        Floats values = {id, static_cast<float>(round)};
        Floats expected = with_sums(values[0], values[1], kTimes);
        tn_tensor result = run(scope, program, {floats(scope, {2}, values)});
        if (code_of(tn_to_host(result, TN_F32, values.data(), 8)) != TN_OK || values != expected) {
          ++wrong;
        }
        tn_release(scope);
        if (round % 8 == 0) tn_release(tn_trim(gpu));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(wrong == 0);
  CHECK(stat(TN_STAT_REPLAYS) > 0);
}

TEST_CASE_FIXTURE(Summing, "a profile has an event for each step of each run") {
  set(TN_OPTION_PROFILE, 1);
  for (int round = 0; round < 3; ++round) run(gpu, program, {pair(gpu)});
  std::string trace = text_of(tn_profile(gpu, gpu, TN_PROFILE_FORMAT_CHROME_TRACE));
  int64_t events = 0;
  double microseconds = 0;
  for (size_t at = 0; (at = trace.find("\"dur\":", at + 1)) != std::string::npos; ++events) {
    microseconds += std::stod(trace.substr(at + 6));
  }
  CHECK(events == stat(TN_STAT_KERNEL_LAUNCHES));
  CHECK(microseconds > 0);
}

// A custom op that gives its first input times its second, a scalar, to two elements.
struct Calling : OnCuda {
  Calling() {
    for (tn_role role : {TN_ROLE_INFER, TN_ROLE_KERNEL}) tn_custom_set(family, role, serve);
  }

  static void serve(uint64_t user, tn_call call) {
    if (tn_call_role(call) == TN_ROLE_INFER) {
      int64_t size = 2;
      tn_call_set_output_type(call, 0, TN_F32, &size, 1);
      return tn_call_finish(call, nullptr);
    }
    Calling& test = *std::bit_cast<Calling*>(user);
    ++test.calls;
    if (test.in_kernel) std::exchange(test.in_kernel, {})();
    const auto* in = static_cast<const float*>(tn_call_input_data(call, 0));
    double factor = *static_cast<const double*>(tn_call_input_data(call, 1));
    for (int i : {0, 1}) static_cast<float*>(tn_call_output_data(call, 0))[i] = in[i] * factor;
    tn_call_finish(call, test.failure);
  }

  tn_tensor scaled(tn_tensor x, double factor) const {
    Handles inputs = {x, tn_scalar(gpu, factor)};
    tn_tensor y = 0;
    tn_release(tn_custom_apply(gpu, family, inputs.data(), 2, nullptr, 0, &y, 1));
    return y;
  }
  // -(x * x * factor) + factor, with kernels on both sides of the callback.
  tn_tensor around(tn_tensor x, double factor) const {
    return tn_sub(gpu, tn_scalar(gpu, factor), scaled(tn_square(gpu, x), factor));
  }

  int calls = 0;
  const char* failure = nullptr;
  std::function<void()> in_kernel;
  tn_custom family = tn_custom_new(gpu, "scale", std::bit_cast<uint64_t>(this), nullptr);
};

TEST_CASE_FIXTURE(Calling, "a custom op's kernel gets host memory, at every run") {
  for (int round = 0; round < 4; ++round) CHECK(values_of(around(pair(gpu), 3)) == Floats{0, -9});
  CHECK(calls == 4);
  failure = "no luck";
  tn_tensor failing = around(pair(gpu), 3);
  CHECK(code_of(tn_eval(&failing, 1)) == TN_CALLBACK_FAILED);
}

TEST_CASE_FIXTURE(Calling, "a callback may use the device, and so may other threads meanwhile") {
  Floats inner;
  in_kernel = [&] {
    CHECK(values_of(tn_neg(gpu, pair(gpu))) == Floats{-1, -2});
    // The same plan, with other scalars.
    std::thread([&] { inner = values_of(around(pair(gpu), 10)); }).join();
  };
  CHECK(values_of(around(pair(gpu), 3)) == Floats{0, -9});
  CHECK(inner == Floats{0, -30});
}

TEST_CASE_FIXTURE(Calling, "a callback never sees what a bad index has poisoned") {
  tn_tensor y = scaled(tn_index_select(gpu, pair(gpu), integers(gpu, {0, 2}), 0), 3);
  CHECK(code_of(tn_eval(&y, 1)) == TN_INDEX_OUT_OF_RANGE);
  CHECK(calls == 0);
  CHECK(message_of(tn_synchronize(gpu)) == "");
}

TEST_CASE_FIXTURE(Calling, "a cancelled run stops between steps, and changes no variable") {
  tn_tensor variable = tn_variable(gpu, pair(gpu), 0);
  tn_program step = compile(gpu, {}, {}, {{variable, around(variable, 3)}});
  tn_scope scope = tn_scope_open(gpu);
  in_kernel = [&] { tn_scope_cancel(scope); };
  CHECK(code_of(run(scope, step, {})) == TN_CANCELLED);
  CHECK(values_of(variable) == Floats{1, 2});
  CHECK(message_of(run(gpu, step, {})) == "");
  CHECK(values_of(variable) == Floats{0, -9});
}

}  // namespace
}  // namespace tenon::testing
