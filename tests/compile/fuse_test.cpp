#include "rig.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(Passes,
                  "fuse: a chain and its reduction are one loop, which stores only the sum") {
  through_fuse({ops::sum_all(ops::tanh(ops::exp(input({4096}))))});
  CHECK(clusters() == "[exp tanh reduce]");
  CHECK_FALSE(flow.values[flow.operations[0].first_value].stored);
  CHECK(flow.values[flow.results[0].value].stored);
}

TEST_CASE_FIXTURE(Passes,
                  "fuse: elementwise work is a product's epilogue, and never its prologue") {
  Tensor x = input({64, 64});
  through_fuse({ops::relu(ops::matmul(ops::exp(x), x) + input({64}))});
  CHECK(clusters() == "[exp][dot add relu]");
}

TEST_CASE_FIXTURE(Passes, "fuse: the reader of a reduction starts another loop") {
  Tensor x = input({64, 64});
  through_fuse({x - ops::sum(x, {1}, ops::kKeepDims)});
  CHECK(clusters() == "[reduce][sub]");
}

TEST_CASE_FIXTURE(Passes, "fuse: when it is off, each operation is a cluster") {
  fusion = false;
  through_fuse({ops::tanh(ops::exp(input({8})))});
  CHECK(clusters() == "[exp][tanh]");
}

}  // namespace
}  // namespace tenon::testing
