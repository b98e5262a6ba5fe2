#include "backend/cuda/cuda_backend.h"
#include "tests/runtime/random_graphs.h"

namespace tenon::testing {
namespace {

TEST_CASE("random graphs give the same bits on a GPU optimised as one op at a time") {
  OnDevice plain{Device(cuda::open_backend(0))};
  OnDevice tuned{Device(cuda::open_backend(0))};
  compare_random_graphs(plain, tuned, 200, /*one_at_a_time=*/3);  // Each plan is a compilation.
}

}  // namespace
}  // namespace tenon::testing
