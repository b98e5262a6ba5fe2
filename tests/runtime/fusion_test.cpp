#include "ops/activation.h"
#include "ops/contract.h"
#include "runtime/inspect.h"
#include "support.h"

namespace tenon::testing {
namespace {

struct Fusing : OnDevice {
  int64_t launches(const Tensors& tensors) {
    return rise(Stat::kKernelLaunches, [&] { compute(tensors); });
  }
  Tensor floats(const Shape& shape) { return varied(shape, ++seed, DType::kF32); }

  int seed = 0;
};

TEST_CASE_FIXTURE(Fusing, "a dense layer is one launch") {
  Tensor x = floats({8, 256});
  Tensor b = floats({128});
  CHECK(launches({ops::relu(ops::matmul(x, floats({256, 128})) + b)}) == 1);
  CHECK(launches({ops::relu(ops::linear(x, floats({128, 256}), b))}) == 1);
  CHECK(launches({ops::tanh(ops::linear(floats({2, 4, 256}), floats({128, 256}), b))}) == 1);
}

TEST_CASE_FIXTURE(Fusing, "the chain is one launch, with its sum and with its gradients") {
  Tensor x = varied({8}, 1);
  Ref<Variable> w = variable(varied({8}, 2));
  CHECK(launches({chain(x, w->read())}) == 1);
  CHECK(launches({ops::sum_all(chain(x, w->read()))}) == 1);
  Tensor loss = ops::sum_all(chain(x, w->read()));
  CHECK(rise(Stat::kKernelLaunches, [&] { backward(device, loss); }) == 1);
}

TEST_CASE_FIXTURE(Fusing, "without fusion, each op is a launch") {
  Tensor x = varied({8}, 1);
  device.set_option(Option::kFusion, 0);
  CHECK(launches({chain(x, x)}) == 128);
}

TEST_CASE_FIXTURE(Fusing, "views cost no launch, and a reshape not even a copy") {
  Tensor x = floats({4, 6});
  CHECK(launches({ops::exp(ops::slice_axis(ops::transpose(x), 0, 1, 5, 2)) + 1.0}) == 1);
  CHECK(launches({ops::reshape(ops::exp(x), {3, 8}) * floats({8})}) == 1);
  Tensor flat = ops::reshape(x, {24});
  CHECK(launches({flat}) == 0);
  CHECK(flat.buffer() == x.buffer());
}

TEST_CASE_FIXTURE(Fusing, "broadcasts that no one loop can walk are still right") {
  Tensor rows = ops::zeros({2, 3}, DType::kF64) + vector({1, 2, 3});
  CHECK(values_of(ops::reshape(rows, {3, 2}) * vector({10, 100})) ==
        Doubles{10, 200, 30, 100, 20, 300});
}

TEST_CASE_FIXTURE(Fusing, "repeated work is done once") {
  Tensor x = floats({16, 16});
  CHECK(launches({ops::matmul(x, x) + ops::matmul(x, x)}) == 1);
}

TEST_CASE_FIXTURE(Fusing, "a weight's update is the epilogue of its gradient, and is in place") {
  Ref<Variable> w = variable(floats({32, 64}));
  Tensor x = placeholder({DType::kF32, {16, 64}});
  Tensor loss = ops::sum_all(ops::square(ops::linear(x, w->read(), {})));
  Update update = {w, w->read() - 0.1 * gradients(device, loss, Tensors{w->read()})[0]};
  Program step(device, {&x, 1}, {}, {&update, 1});
  std::string plan = explain_program(device, step, Tensors{floats({16, 64})}, PlanFormat::kText);
  CAPTURE(plan);
  CHECK(mentions(plan, "steps: 2,"));
  CHECK(mentions(plan, "1: dot f32[32,64] + mul sub"));
  CHECK(mentions(plan, "output0 may overwrite"));
}

TEST_CASE_FIXTURE(Fusing, "temporaries share memory by last use") {
  Tensor x = floats({64, 64});
  Tensor y = x;
  for (int layer = 0; layer < 20; ++layer) y = ops::tanh(ops::matmul(y, x));
  CHECK(mentions(explain(device, {&y, 1}, PlanFormat::kText), "arena: 32768 bytes"));
}

TEST_CASE_FIXTURE(Fusing, "a plan's graph joins each step to those that it reads") {
  Tensor x = floats({4, 4});
  Tensor y = ops::sum_all(ops::matmul(ops::matmul(x, x), x));
  std::string dot = explain(device, {&y, 1}, PlanFormat::kDot);
  CAPTURE(dot);
  CHECK(dot.starts_with("digraph plan {"));
  CHECK(mentions(dot, "input0 -> step0 [label=\"f32[4,4]\"]"));
  CHECK(mentions(dot, "step0 -> step1 [label=\"arena+0, 64 bytes\"]"));
  CHECK(mentions(dot, "step2 -> output0 [label=\"4 bytes\"]"));
  CHECK_FALSE(y.node().is_computed());
}

}  // namespace
}  // namespace tenon::testing
