// What the back ends share: the run protocol, the form of their tables, and axis collapsing.
#include <doctest/doctest.h>

#include <stdexcept>
#include <string>

#include "base/collapse.h"
#include "base/error.h"
#include "plan/kernel_table.h"
#include "plan/run_steps.h"

namespace tenon {
namespace {

// Writes down what it is asked to do.
struct LoggingExecutor {
  size_t launch(size_t step) {
    if (step == failing_step) throw std::runtime_error("the step failed");
    log += concat("launch ", step, ", ");
    return step + 1;
  }
  void mark(size_t done) { log += concat("mark ", done, ", "); }
  void finish(size_t next) { log += concat("finish ", next); }
  void undo(size_t index) { log += concat("undo ", index, ", "); }
  void abandon(size_t next) { log += concat("abandon ", next); }

  size_t failing_step = SIZE_MAX;
  std::string log = {};
};

TEST_CASE("a timed run marks the time around each step") {
  Plan plan;
  plan.steps.resize(2);
  int64_t nanoseconds[2];
  LoggingExecutor executor;
  run_steps(plan, {.addresses = {}, .buffers = {}, .step_nanoseconds = nanoseconds}, executor);
  CHECK(executor.log == "mark 0, launch 0, mark 1, launch 1, mark 2, finish 2");
}

TEST_CASE("a run that fails undoes only the steps that it finished") {
  Plan plan;
  plan.steps.resize(4);
  for (size_t step : {0, 2, 3}) plan.undos.push_back({step, nullptr});
  LoggingExecutor executor{.failing_step = 2};
  CHECK_THROWS_WITH(run_steps(plan, {}, executor), "the step failed");
  CHECK(executor.log == "launch 0, launch 1, undo 0, abandon 2");
}

TEST_CASE("a row with no builder has no kernel for any node") {
  Tensor x = placeholder({DType::kF32, {2}});
  KernelRow<void()> row{Primitive::kSoftmax, kDecompose};
  CHECK_FALSE(row.has_kernel(x.node()));
  row.build = [] {};
  CHECK(row.has_kernel(x.node()));
}

TEST_CASE("axes collapse where one stride walks them") {
  auto collapsed = [](const Shape& shape, const Strides& strides) {
    std::string text;
    for (auto [size, stride] : collapse(shape, strides).axes)
      text += concat(size, ":", stride, " ");
    return text;
  };
  CHECK(collapsed({2, 1, 3}, {12, 99, 4}) == "6:4 ");
  CHECK(collapsed({2, 3}, {1, 2}) == "2:1 3:2 ");
  CHECK(collapsed({2, 3, 4, 5}, {0, 0, -5, -1}) == "6:0 20:-1 ");
  CHECK(collapsed({1, 1}, {7, 7}) == "1:0 ");
}

}  // namespace
}  // namespace tenon
