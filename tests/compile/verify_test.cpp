#include "rig.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(Passes, "verify: each pass's verifier notices a broken promise") {
  fusion = false;
  Tensor x = input({64});
  through_slots({ops::exp(x) + ops::tanh(x)});
  REQUIRE(clusters() == "[exp][tanh][add]");
  auto fault_after = [&](auto damage, auto verify) {
    Dataflow broken = flow;
    damage(broken, broken.values[broken.operations[0].first_value]);
    return failure_of([&] { verify(broken); });
  };
  auto verify_arena = [&](const Dataflow& broken) { verify_slots(broken, plan); };
  CHECK(mentions(fault_after([](Dataflow& f, Value&) { f.reads[0].offset = 4; }, verify_simplified),
                 "reads outside a value"));
  CHECK(mentions(
      fault_after(
          [](Dataflow& f, Value&) { f.operations[0].first_read = f.operations[2].first_read; },
          verify_simplified),
      "reads a later value"));
  CHECK(mentions(fault_after([](Dataflow&, Value& first) { first.stored = false; }, verify_fused),
                 "not stored"));
  CHECK(mentions(
      fault_after([](Dataflow& f, Value&) { std::swap(f.order[0], f.order[2]); }, verify_scheduled),
      "runs before what it needs"));
  CHECK(mentions(fault_after([](Dataflow&, Value& first) { first.offset += 64; }, verify_arena),
                 "has been overwritten"));
}

}  // namespace
}  // namespace tenon::testing
