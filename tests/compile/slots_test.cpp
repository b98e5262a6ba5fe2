#include "rig.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(Passes, "slots: a loop writes over the temporary that dies in it") {
  fusion = false;
  through_slots({ops::sin(ops::cos(ops::tanh(ops::exp(input({256})))))});
  CHECK(plan.arena_bytes == 256 * sizeof(float));
  REQUIRE(plan.outputs.size() == 1);
  CHECK(plan.outputs[0].overwrites == kNone);
}

TEST_CASE_FIXTURE(Passes, "slots: products take turns with two temporaries") {
  Tensor w = input({16, 16});
  Tensor x = w;
  for (int layer = 0; layer < 6; ++layer) x = ops::matmul(x, w);
  through_slots({x});
  CHECK(plan.arena_bytes == 2 * 256 * sizeof(float));
}

TEST_CASE_FIXTURE(Passes, "slots: an update is in place only if it reads element for element") {
  Tensor w = input({16, 16});
  replaced = {0};
  through_slots({w * 0.5});
  CHECK(plan.outputs[0].overwrites == 0);
  CHECK(plan.scalar_uses.size() == 1);
  plan = {};
  through_slots({ops::transpose(w) * 0.5});
  CHECK(plan.outputs[0].overwrites == kNone);
}

}  // namespace
}  // namespace tenon::testing
