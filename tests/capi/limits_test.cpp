// Built with a table of TENON_HANDLE_LIMIT slots, each with TENON_GENERATIONS generations.
#include <set>

#include "support.h"

namespace tenon::testing {
namespace {

// One test, because the table never recovers from it.
TEST_CASE_FIXTURE(OnCpu, "the table's limits give errors, and no handle is ever given twice") {
  tn_tensor x = tn_watch(cpu, floats(cpu, {}, {1}));
  tn_scope scope = tn_scope_open(cpu);
  std::set<tn_handle> seen;
  tn_tensor last = 0;
  for (tn_tensor next = 0; tn_error_code(next = tn_scalar(scope, 1)) == TN_OK; last = next) {
    seen.insert(next);
  }
  CHECK(stat(TN_STAT_LIVE_HANDLES) == TENON_HANDLE_LIMIT - 1);
  CHECK(code_of(tn_scalar(cpu, 1)) == TN_LIMIT_EXCEEDED);

  // With room for one output of two, neither is given.
  tn_release(last);
  tn_tensor wrt[] = {x, x};
  tn_tensor gradients[] = {0, 0};
  CHECK(code_of(tn_gradients(scope, x, wrt, 2, gradients)) == TN_LIMIT_EXCEEDED);
  CHECK(tn_error_code(gradients[0]) == TN_LIMIT_EXCEEDED);
  CHECK(tn_error_code(gradients[1]) == TN_LIMIT_EXCEEDED);
  tn_release(scope);
  CHECK(stat(TN_STAT_LIVE_HANDLES) == 2);

  size_t first_generation = seen.size();
  for (tn_tensor next = 0; tn_error_code(next = tn_scalar(cpu, 1)) == TN_OK; tn_release(next)) {
    REQUIRE(seen.insert(next).second);
  }
  CHECK(seen.size() > first_generation * (TENON_GENERATIONS - 1));
  CHECK(seen.size() <= TENON_HANDLE_LIMIT * TENON_GENERATIONS);
  CHECK(tn_error_code(last) == TN_STALE_HANDLE);
}

}  // namespace
}  // namespace tenon::testing
