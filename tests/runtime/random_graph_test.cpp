#include "random_graphs.h"

namespace tenon::testing {
namespace {

TEST_CASE("random graphs give the same bits optimised as one op at a time") {
  OnDevice plain;
  OnDevice tuned;
  compare_random_graphs(plain, tuned, 2000);
}

}  // namespace
}  // namespace tenon::testing
