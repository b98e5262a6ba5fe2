#include "rig.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(Passes, "schedule: what frees memory runs before what takes more") {
  fusion = false;
  Tensor x = input({4096});
  Tensor first = ops::exp(x);
  Tensor second = ops::tanh(x);
  through_schedule({first + second, ops::sum_all(first)});
  CHECK(clusters() == "[exp][reduce][tanh][add]");
}

TEST_CASE_FIXTURE(Passes, "schedule: a variable is overwritten after its other readers") {
  fusion = false;
  Tensor weight = input({4096});
  Tensor update = ops::exp(weight);
  Tensors results = {update, ops::tanh(weight), update};
  through_schedule(results);
  CHECK(clusters() == "[exp][tanh]");
  replaced = {0};
  through_schedule(results);
  CHECK(clusters() == "[tanh][exp]");
}

}  // namespace
}  // namespace tenon::testing
