// Loaded models over a long life, among threads, and at the limit of nesting.
#include <doctest/doctest.h>

#include <thread>

#include "../onnx_writer.h"
#include "base/dims.h"
#include "caller.h"
#include "heap.h"
#include "length.h"
#include "support.h"

namespace tenon::testing {
namespace {

// Of ones in `shape`. Gives the sum of the output.
float run_model(tn_scope scope, tn_program program, const Sizes& shape) {
  tn_tensor x = tn_ones(scope, shape.data(), shape.size(), TN_F32);
  tn_tensor y = 0;
  tn_run(scope, program, &x, 1, &y, 1);
  float sum = 0;
  tn_error error = tn_to_host(tn_sum_all(scope, y), TN_F32, &sum, sizeof(sum));
  REQUIRE_EQ(message_of(error), "");
  return sum;
}

TEST_CASE_FIXTURE(OnCpu, "loading, running and releasing a model 10,000 times leaves nothing") {
  for (bool selects : {false, true}) {
    const std::string model = onnx::reshaping(selects);
    auto live_once = [&](int64_t turn) {
      tn_scope scope = tn_scope_open(cpu);
      tn_program program = tn_program_load_memory(scope, model.data(), model.size());
      int64_t rows = 1 + turn % 7;
      CHECK_EQ(run_model(scope, program, {rows, 3}), rows * 3 - 1);
      tn_release(scope);
    };
    auto holdings = [&] {
      return Sizes{static_cast<int64_t>(dims::expression_count()), stat(TN_STAT_LIVE_BYTES),
                   stat(TN_STAT_LIVE_HANDLES), stat(TN_STAT_CACHE_ENTRIES), heap::live_bytes()};
    };
    for (int64_t turn = 0; turn < 70; ++turn) live_once(turn);
    Sizes before = holdings();
    for (int64_t turn = 0; turn < 10'003; ++turn) live_once(turn);
    Sizes after = holdings();
    after.back() -= static_cast<int64_t>(before.size() * sizeof(int64_t));
    CHECK_EQ(after, before);
  }
}

TEST_CASE_FIXTURE(OnCpu, "threads run one loaded model at different sizes") {
  for (bool selects : {false, true}) {
    const std::string model = onnx::reshaping(selects);
    tn_program program = tn_program_load_memory(cpu, model.data(), model.size());
    std::vector<std::jthread> threads;
    for (int64_t rows = 1; rows <= 4; ++rows) {
      threads.emplace_back([=, this] {
        for (int64_t turn = 0; turn < length(50, 20'000); ++turn) {
          tn_scope scope = tn_scope_open(cpu);
          CHECK_EQ(run_model(scope, program, {rows, 20 + turn % 9}), rows * (20 + turn % 9) - 1);
          tn_release(scope);
        }
      });
    }
  }
}

TEST_CASE_FIXTURE(OnCpu, "graphs may nest 32 deep, and no deeper") {
  std::string model = onnx::nested_loops(32);
  CHECK_EQ(run_model(cpu, tn_program_load_memory(cpu, model.data(), model.size()), {3}), -3);
  model = onnx::nested_loops(33);
  CHECK_EQ(code_of(tn_program_load_memory(cpu, model.data(), model.size())), TN_LIMIT_EXCEEDED);
}

TEST_CASE_FIXTURE(OnCpu, "the deepest graphs use at most 128 KiB of the caller's stack" *
                             doctest::skip(kSanitized)) {
  const std::string model = onnx::nested_loops(32);
  auto load_and_run = [&] {
    run_model(cpu, tn_program_load_memory(cpu, model.data(), model.size()), {3});
  };
  CHECK_LE(stack_used_by(load_and_run), 128 << 10);
}

}  // namespace
}  // namespace tenon::testing
