#include "rig.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(Passes, "simplify: views become an offset and strides") {
  through_simplify({ops::exp(ops::slice_axis(ops::transpose(input({4, 6})), 0, 1, 5, 2))});
  REQUIRE(operations() == "exp");
  Operand read = flow.operand(flow.inputs_of(flow.operations[0])[0]);
  CHECK(read.offset == sizeof(float));
  CHECK(read.shape == Shape{2, 4});
  CHECK(read.strides == Strides{2, 6});
}

TEST_CASE_FIXTURE(Passes, "simplify: a reshape that strides cannot express is a copy") {
  through_simplify({ops::exp(ops::reshape(ops::transpose(input({4, 6})), {24}))});
  CHECK(operations() == "cast exp");
}

TEST_CASE_FIXTURE(Passes, "simplify: identities and a literal factor of 1 vanish") {
  through_simplify({stop_gradient(input({4})) * literal(1)});
  CHECK(operations().empty());
  CHECK(flow.values[flow.results[0].value].kind == Value::Kind::kInput);
}

TEST_CASE_FIXTURE(Passes, "simplify: repeated work is merged") {
  Tensor x = input({4, 4});
  through_simplify({ops::matmul(x, x) + ops::matmul(x, x)});
  CHECK(operations() == "dot add");
}

TEST_CASE_FIXTURE(Passes, "simplify: a fused primitive decomposes when fusion is off") {
  Tensor y = ops::softmax(input({4, 8}), -1);
  through_simplify({y});
  CHECK(operations() == "softmax");
  fusion = false;
  through_simplify({y});
  CHECK(operations() == "reduce sub exp reduce div");
}

}  // namespace
}  // namespace tenon::testing
