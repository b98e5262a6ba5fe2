#include "tests/cuda/programs.h"

namespace tenon::testing {
namespace {

constexpr const char* kBadIndex = "index 7 is out of range for axis 0 of size 4";

std::string read_error(tn_tensor x) {
  Floats values(tn_device_bytes(x) / sizeof(float), -1);
  std::string message = message_of(tn_to_host(x, TN_F32, values.data(), tn_device_bytes(x)));
  if (!message.empty()) CHECK(values == Floats(values.size(), -1));
  return message;
}

struct Indexing : OnCuda {
  tn_tensor pick(tn_tensor indices) const { return tn_index_select(gpu, table, indices, 0); }
  tn_tensor queued(tn_tensor x) const {
    REQUIRE_EQ(message_of(tn_eval(&x, 1)), "");
    return x;
  }

  tn_tensor table = floats(gpu, {4}, {10, 20, 30, 40});
  tn_tensor good = integers(gpu, {3, 0});
  tn_tensor bad = integers(gpu, {1, 7});
};

TEST_CASE_FIXTURE(OnCuda, "a bad index has the CPU's message, which names the first") {
  Sizes many(700, 1);
  many[300] = -(int64_t{1} << 62) - 5;
  many[301] = many[699] = 9;
  auto errors = [&](tn_device device) {
    tn_tensor x = floats(device, {4}, {1, 2, 3, 4});
    int64_t window = 3;
    return std::vector{
        read_error(tn_index_select(device, x, integers(device, many), 0)),
        read_error(tn_dynamic_slice(device, x, integers(device, {2}), &window, 1)),
        read_error(tn_dynamic_update_slice(device, x, pair(device), integers(device, {-1})))};
  };
  std::vector<std::string> expected = errors(cpu);
  CHECK(expected[1].ends_with("index 2 is out of range for a window of 3 in axis 0 of size 4"));
  CHECK(errors(gpu) == expected);
}

TEST_CASE_FIXTURE(Indexing, "a failure is reported once, and poisons only what depends on it") {
  tn_tensor before = queued(pick(good));
  tn_tensor failed = queued(pick(bad));
  tn_tensor dependent = queued(tn_neg(gpu, failed));
  tn_tensor unrelated = queued(tn_neg(gpu, before));
  SUBCASE("by synchronize") { CHECK(code_of(tn_synchronize(gpu)) == TN_INDEX_OUT_OF_RANGE); }
  SUBCASE("by any read") { CHECK(read_error(table).ends_with(kBadIndex)); }
  CHECK(message_of(tn_synchronize(gpu)) == "");
  CHECK(values_of(before) == Floats{40, 10});
  CHECK(values_of(unrelated) == Floats{-40, -10});
  CHECK(values_of(pick(good)) == Floats{40, 10});

  CHECK(read_error(failed).ends_with(kBadIndex));
  CHECK(read_error(dependent).ends_with(kBadIndex));
  CHECK(read_error(tn_square(gpu, failed)).ends_with(kBadIndex));
  DLManagedTensorVersioned* managed = nullptr;
  for (tn_handle way_out : {tn_map(failed), tn_copy_to(cpu, failed), tn_copy_to(gpu, failed),
                            tn_variable(gpu, failed, 0), tn_to_dlpack(failed, &managed)}) {
    CHECK(code_of(way_out) == TN_INDEX_OUT_OF_RANGE);
  }

  // Its memory is sound again once something else is there.
  tn_release(failed);
  CHECK(values_of(pair(gpu)) == Floats{1, 2});
  tn_release(dependent);
  CHECK(values_of(tn_neg(gpu, before)) == Floats{-40, -10});
}

TEST_CASE_FIXTURE(Indexing, "a failed run, and those queued after it, change no variable") {
  tn_tensor total = tn_variable(gpu, pair(gpu), 0);
  tn_tensor clock = tn_variable(gpu, pair(gpu), 0);
  tn_tensor indices = placeholder_of(gpu, TN_I64, 2);
  tn_tensor picked = pick(indices);
  tn_program add = compile(gpu, {indices}, {tn_sum_all(gpu, picked)},
                           {{total, tn_add(gpu, total, add_sums(gpu, picked, 3))}});
  tn_program tick = compile(gpu, {}, {}, {{clock, tn_add(gpu, clock, clock)}});
  bool shared = false;
  SUBCASE("in place, and inside a graph") {}
  SUBCASE("in new buffers") { shared = true; }
  auto step = [&](tn_tensor chosen) {
    if (shared) tn_read(gpu, total);
    if (shared) tn_read(gpu, clock);
    CHECK(message_of(run(gpu, tick, {})) == "");
    return run(gpu, add, {chosen});
  };

  for (int round = 0; round < 5; ++round) step(good);
  tn_tensor last_sound = step(good);
  step(bad);
  tn_tensor skipped = step(good);
  CHECK((shared || stat(TN_STAT_REPLAYS) > 0));
  CHECK(message_of(tn_synchronize(gpu)).ends_with(kBadIndex));
  CHECK(values_of(total) == Floats{1 + 6 * 690, 2 + 6 * 660});
  CHECK(values_of(clock) == Floats{1 << 7, 2 << 7});
  CHECK(values_of(last_sound) == Floats{50});
  CHECK(read_error(skipped).ends_with(kBadIndex));

  CHECK(values_of(step(good)) == Floats{50});
  CHECK(values_of(total) == Floats{1 + 7 * 690, 2 + 7 * 660});
}

TEST_CASE_FIXTURE(Indexing, "a poisoned tensor stays so among thousands of sound ones") {
  tn_tensor failed = queued(pick(bad));
  CHECK(code_of(tn_synchronize(gpu)) == TN_INDEX_OUT_OF_RANGE);
  tn_tensor picked = queued(pick(good));
  for (int i = 0; i < 5000; ++i) picked = queued(tn_neg(gpu, picked));
  CHECK(values_of(picked) == Floats{40, 10});
  CHECK(read_error(failed).ends_with(kBadIndex));
}

TEST_CASE_FIXTURE(Indexing, "a failure keeps more variables than one launch can restore") {
  tn_tensor indices = placeholder_of(gpu, TN_I64, 2);
  tn_tensor picked = pick(indices);
  tn_updates updates = tn_updates_new(gpu);
  Handles variables;
  for (int i = 0; i < 70; ++i) {
    variables.push_back(tn_variable(gpu, floats(gpu, {2}, {1, static_cast<float>(i)}), 0));
    tn_updates_add(updates, variables[i], tn_add(gpu, variables[i], picked));
  }
  CHECK(message_of(run(gpu, tn_compile(gpu, &indices, 1, nullptr, 0, updates), {bad})) == "");
  CHECK(code_of(tn_synchronize(gpu)) == TN_INDEX_OUT_OF_RANGE);
  for (int i = 0; i < 70; ++i) CHECK(values_of(variables[i]) == Floats{1, static_cast<float>(i)});
}

// Writes two elements into a variable, in place, and then reads it at some indices.
struct Caching : Indexing {
  tn_tensor cache = tn_variable(gpu, floats(gpu, {4}, {0, 0, 0, 0}), 0);
  tn_tensor start = placeholder_of(gpu, TN_I64, 1);
  tn_tensor indices = placeholder_of(gpu, TN_I64, 2);
  tn_tensor written = tn_dynamic_update_slice(gpu, cache, pair(gpu), start);
  tn_program program = compile(gpu, {start, indices}, {tn_index_select(gpu, written, indices, 0)},
                               {{cache, written}});

  tn_tensor step(int64_t at, tn_tensor chosen) const {
    return run(gpu, program, {integers(gpu, {at}), chosen});
  }
};

TEST_CASE_FIXTURE(Caching, "a slice that was written in place is put back after a failure") {
  CHECK(values_of(step(0, good)) == Floats{0, 1});
  SUBCASE("of a later step") { step(1, bad); }
  SUBCASE("of its own") { step(3, good); }
  step(2, good);
  CHECK(code_of(tn_synchronize(gpu)) == TN_INDEX_OUT_OF_RANGE);
  CHECK(values_of(cache) == Floats{1, 2, 0, 0});
  CHECK(values_of(step(2, good)) == Floats{2, 1});
  CHECK(values_of(cache) == Floats{1, 2, 1, 2});
}

TEST_CASE_FIXTURE(Indexing, "a scatter that was made in place is put back after a failure") {
  tn_tensor counts = tn_variable(gpu, floats(gpu, {4}, {0, 0, 0, 0}), 0);
  tn_tensor places = placeholder_of(gpu, TN_I64, 2);
  tn_tensor indices = placeholder_of(gpu, TN_I64, 2);
  tn_tensor added = tn_index_add(gpu, counts, places, pair(gpu), 0);
  tn_program program =
      compile(gpu, {places, indices}, {tn_index_select(gpu, added, indices, 0)}, {{counts, added}});
  CHECK(values_of(run(gpu, program, {integers(gpu, {0, 0}), good})) == Floats{0, 3});
  SUBCASE("of a later step") { run(gpu, program, {integers(gpu, {0, 0}), bad}); }
  SUBCASE("of its own") { run(gpu, program, {integers(gpu, {1, 4}), good}); }
  CHECK(code_of(tn_synchronize(gpu)) == TN_INDEX_OUT_OF_RANGE);
  CHECK(values_of(counts) == Floats{3, 0, 0, 0});
}

TEST_CASE_FIXTURE(Indexing, "no way of storing lets a poisoned value into a variable") {
  tn_tensor variable = tn_variable(gpu, pair(gpu), 1);
  tn_tensor indices = placeholder_of(gpu, TN_I64, 2);
  tn_tensor sum = tn_add(gpu, variable, pick(indices));
  tn_error error = 0;
  SUBCASE("assigned") { error = tn_assign(variable, pick(bad)); }
  SUBCASE("as a gradient") {
    error = tn_backward(tn_sum_all(gpu, tn_mul(gpu, variable, pick(bad))));
  }
  SUBCASE("by a program that does not read it") {
    error = run(gpu, compile(gpu, {indices}, {}, {{variable, pick(indices)}}), {bad});
  }
  SUBCASE("by a program that also gives it out") {
    error = run(gpu, compile(gpu, {indices}, {sum}, {{variable, sum}}), {bad});
  }
  SUBCASE("by a program that passes an input on") {
    tn_tensor given = placeholder_of(gpu, TN_F32, 2);
    tn_program program = compile(gpu, {indices, given}, {sum}, {{variable, given}});
    error = run(gpu, program, {bad, floats(gpu, {2}, {5, 6})});
  }
  CHECK(message_of(error).ends_with(kBadIndex));
  CHECK(values_of(variable) == Floats{1, 2});
  CHECK(values_of(tn_grad(gpu, variable)) == Floats{0, 0});
}

TEST_CASE_FIXTURE(Caching, "whichever launch fails, nothing changes or leaks" * only_simulated()) {
  set(TN_OPTION_REPLAY, 0);
  CHECK(values_of(step(0, good)) == Floats{0, 1});
  Handles inputs = {integers(gpu, {1}), good};
  int64_t live_bytes = stat(TN_STAT_LIVE_BYTES);
  int failures = 0;
  for (int64_t nth = 1;; ++nth, ++failures) {
    CAPTURE(nth);
    simulator()->simulator_fail_call("cuLaunchKernel", nth, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
    tn_tensor result = run(gpu, program, inputs);
    if (simulator()->simulator_fail_call("cuLaunchKernel", 0, CUDA_SUCCESS) != 0) break;
    CHECK(message_of(result).find("launching a kernel failed") != std::string::npos);
    CHECK(values_of(cache) == Floats{1, 2, 0, 0});
    CHECK(stat(TN_STAT_LIVE_BYTES) == live_bytes);
  }
  CHECK(failures >= 3);
  CHECK(values_of(cache) == Floats{1, 1, 2, 0});
}

TEST_CASE_FIXTURE(OnCuda,
                  "a launch that fails between two stores loses the device" * only_simulated()) {
  set(TN_OPTION_REPLAY, 0);
  tn_tensor first = tn_variable(gpu, pair(gpu), 0);
  tn_tensor second = tn_variable(gpu, floats(gpu, {3}, {1, 2, 3}), 0);
  tn_program step =
      compile(gpu, {}, {}, {{first, tn_neg(gpu, first)}, {second, tn_neg(gpu, second)}});
  REQUIRE(message_of(run(gpu, step, {})) == "");  // They now have buffers of their own.
  simulator()->simulator_fail_call("cuLaunchKernel", 1, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  CHECK(code_of(run(gpu, step, {})) == TN_INTERNAL);
  CHECK(values_of(first) == Floats{-1, -2});
  simulator()->simulator_fail_call("cuLaunchKernel", 2, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  CHECK(code_of(run(gpu, step, {})) == TN_DEVICE_LOST);
  CHECK(read_error(first).ends_with("a launch failed while variables were being overwritten"));
}

TEST_CASE_FIXTURE(OnCuda, "after a fault every call finds the device lost" * only_simulated()) {
  tn_tensor x = pair(gpu);
  const char* function = "cuStreamSynchronize";
  SUBCASE("seen by a wait") {}
  SUBCASE("seen by a launch") { function = "cuLaunchKernel"; }
  SUBCASE("seen by an allocation") { function = "cuMemAlloc"; }
  simulator()->simulator_fail_call(function, 1, CUDA_ERROR_ILLEGAL_ADDRESS);
  tn_tensor y = tn_neg(gpu, x);
  tn_code code = code_of(tn_eval(&y, 1));
  CHECK((code == TN_OK || code == TN_DEVICE_LOST));
  CHECK(message_of(tn_synchronize(gpu)).ends_with("(CUDA_ERROR_ILLEGAL_ADDRESS)"));
  y = tn_square(gpu, x);
  for (tn_handle error : {tn_synchronize(gpu), tn_map(x), tn_eval(&y, 1), pair(gpu)}) {
    CHECK(code_of(error) == TN_DEVICE_LOST);
  }
}

}  // namespace
}  // namespace tenon::testing
