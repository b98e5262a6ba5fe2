#include "rig.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(Passes, "emit: halves are widened before each operation and rounded after it") {
  through_slots({ops::neg(ops::exp(input({2, 4}, DType::kF16)))});
  std::vector<Group> groups = emit_groups(flow);
  REQUIRE(groups.size() == 1);
  std::string code;
  for (const Instruction& each : groups[0].loop.code)
    code += concat(name(each.opcode), ":", each.dtype, " ");
  CHECK(code == "load:f16 cast:f32 exp:f32 cast:f16 cast:f32 neg:f32 cast:f16 ");
  CHECK(groups[0].loop.shape == Shape{8});
  REQUIRE(groups[0].loop.stores.size() == 1);
  CHECK(groups[0].loop.stores[0].slot == plan.results[0]);
}

TEST_CASE_FIXTURE(Passes, "emit: an anchor's operands are in the plan's slots") {
  Tensor a = input({4, 8});
  through_slots({ops::relu(ops::matmul(a, input({8, 2})))});
  Group group = emit_groups(flow).at(0);
  CHECK(summarize(group) == "dot f32[4,2] + relu");
  CHECK(group.inputs[0].slot == Plan::kFirstInputSlot);
  CHECK(group.inputs[1].slot == Plan::kFirstInputSlot + 1);
}

}  // namespace
}  // namespace tenon::testing
