#include "compile/compile.h"
#include "rig.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(Passes, "steps: the layers of a long plan share their kernels") {
  auto plan_of = [&](int layers) {
    parameters.clear();
    Tensor x = input({4, 16});
    for (int i = 0; i < layers; ++i) x = ops::softmax(ops::matmul(x, input({16, 16})) * 0.5, -1);
    return compile(key_of({x}), *backend);
  };
  Plan deep = plan_of(40);
  CHECK(deep.steps.size() == 80);
  CHECK(deep.kernels.size() == 2);
  CHECK(plan_of(4).locations.empty());
}

TEST_CASE_FIXTURE(OnDevice, "steps: a shared kernel reads each step's own operands") {
  Tensor all = varied({60, 16, 16}, 1, DType::kF32);
  Tensor together = varied({4, 16}, 2, DType::kF32);
  Tensor apart = together;
  for (int64_t i = 0; i < 60; ++i) {
    Tensor weight = i % 2 == 0 ? ops::select(all, 0, i) : varied({16, 16}, 3 + i, DType::kF32);
    auto layer = [&](const Tensor& x) {
      Tensor bias = ops::select(ops::select(all, 0, i), 0, i % 16);
      return ops::sin(ops::matmul(x, weight) * (1.0 + 0.01 * static_cast<double>(i)) + bias);
    };
    together = layer(together);
    apart = layer(apart);
    compute({apart});
  }
  CHECK(rise(Stat::kKernelLaunches, [&] { compute({together}); }) >= 60);
  CHECK(values_of(together) == values_of(apart));
}

}  // namespace
}  // namespace tenon::testing
