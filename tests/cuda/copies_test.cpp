#include "tests/cuda/support.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(OnCuda, "a tensor comes back from the device as it went") {
  CHECK(values_of(pair(gpu)) == Floats{1, 2});
}

}  // namespace
}  // namespace tenon::testing
