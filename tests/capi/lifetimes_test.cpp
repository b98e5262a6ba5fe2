#include <set>
#include <thread>

#include "support.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(OnCpu,
                  "a released handle is stale for good, and releasing it again is harmless") {
  tn_tensor x = pair(cpu);
  tn_release(x);
  tn_tensor successor = pair(cpu);
  tn_release(x);
  tn_release_later(x);
  CHECK(tn_error_code(x) == TN_STALE_HANDLE);
  CHECK(code_of(tn_neg(cpu, x)) == TN_STALE_HANDLE);
  CHECK(values_of(successor) == Floats{1, 2});
}

TEST_CASE_FIXTURE(OnCpu,
                  "closing a device makes its handles stale, and any thread may release them") {
  tn_scope scope = tn_scope_open(cpu);
  tn_tensor x = pair(scope);
  tn_release(cpu);
  CHECK(tn_error_code(scope) == TN_STALE_HANDLE);
  CHECK(code_of(tn_eval(&x, 1)) == TN_STALE_HANDLE);
  CHECK(tn_rank(x) == -1);
  std::thread([&] { tn_release(x); }).join();
  CHECK(tn_error_code(x) == TN_STALE_HANDLE);
}

TEST_CASE_FIXTURE(OnCpu, "handles are distinct, fit a double, and are caught when truncated") {
  std::set<tn_handle> seen;
  for (int i = 0; i < 1000; ++i) {
    tn_tensor x = tn_scalar(cpu, i);
    seen.insert(x);
    REQUIRE(tn_error_code(static_cast<uint32_t>(x)) == TN_INVALID_HANDLE);
    tn_release(x);
  }
  CHECK(seen.size() == 1000);
  CHECK(*seen.begin() >= uint64_t{1} << 32);
  CHECK(*seen.rbegin() < uint64_t{1} << 53);
}

TEST_CASE_FIXTURE(OnCpu, "a number that never was a handle is an error, and releases nothing") {
  tn_tensor x = pair(cpu);
  for (tn_handle number :
       {tn_handle{1}, ~tn_handle{0}, x + (tn_handle{1} << 53), x + (tn_handle{1} << 26)}) {
    CHECK(code_of(tn_neg(cpu, number)) == TN_INVALID_HANDLE);
    CHECK(code_of(tn_neg(number, x)) == TN_INVALID_HANDLE);
  }
  tn_release(x + (tn_handle{1} << 53));
  tn_release(x + (tn_handle{1} << 63));
  CHECK(values_of(x) == Floats{1, 2});
}

TEST_CASE_FIXTURE(OnCpu, "a scope releases all that it owns, and nothing else") {
  tn_scope outer = tn_scope_open(cpu);
  tn_scope inner = tn_scope_open(outer);
  tn_tensor deep = pair(inner);
  for (int i = 0; i < 1000; ++i) pair(i % 2 == 0 ? inner : outer);
  tn_tensor kept = tn_keep(cpu, deep);
  tn_tensor unowned = tn_neg(0, deep);
  tn_release(outer);
  CHECK(tn_error_code(inner) == TN_STALE_HANDLE);
  CHECK(tn_error_code(deep) == TN_STALE_HANDLE);
  CHECK(stat(TN_STAT_LIVE_HANDLES) == 2);
  CHECK(stat(TN_STAT_LIVE_BYTES) == 8);
  CHECK(values_of(kept) == Floats{1, 2});
  CHECK(values_of(unowned) == Floats{-1, -2});
}

TEST_CASE_FIXTURE(OnCpu, "scopes nest a million deep") {
  tn_scope outermost = tn_scope_open(cpu);
  tn_scope innermost = outermost;
  for (int depth = 0; depth < 1'000'000; ++depth) innermost = tn_scope_open(innermost);
  CHECK(tn_error_code(innermost) == TN_OK);
  tn_release(outermost);
  CHECK(tn_error_code(innermost) == TN_STALE_HANDLE);
  CHECK(stat(TN_STAT_LIVE_HANDLES) == 0);
}

TEST_CASE_FIXTURE(OnCpu, "a kept variable is the same variable, and a scope cannot be kept") {
  tn_tensor variable = tn_variable(cpu, pair(cpu), 0);
  REQUIRE(tn_assign(tn_keep(0, variable), tn_scalar(cpu, 7)) == 0);
  CHECK(values_of(variable) == Floats{7, 7});
  CHECK(code_of(tn_keep(cpu, tn_scope_open(cpu))) == TN_WRONG_KIND);
}

TEST_CASE_FIXTURE(OnCpu,
                  "a deferred release is stale at once, and frees in the next blocking call") {
  tn_tensor x = pair(cpu);
  tn_scope scope = tn_scope_open(cpu);
  tn_tensor owned = pair(scope);
  tn_release_later(x);
  tn_release_later(x);
  tn_release_later(scope);
  CHECK(tn_error_code(x) == TN_STALE_HANDLE);
  CHECK(stat(TN_STAT_LIVE_BYTES) == 16);
  CHECK(tn_collect(cpu) == 0);
  CHECK(tn_error_code(owned) == TN_STALE_HANDLE);
  CHECK(stat(TN_STAT_LIVE_BYTES) == 0);
}

TEST_CASE_FIXTURE(OnCpu, "a device that is released later closes in a call on another") {
  tn_device other = tn_device_open("cpu");
  tn_tensor x = pair(other);
  tn_release_later(other);
  CHECK(tn_synchronize(cpu) == 0);
  CHECK(tn_error_code(x) == TN_STALE_HANDLE);
}

TEST_CASE("devices are opened by name") {
  tn_device best = tn_device_open("auto");
  CHECK(tn_kind_of(best) == TN_KIND_DEVICE);
  tn_release(best);
  CHECK(code_of(tn_device_open("cuda:4096")) == TN_DEVICE_UNAVAILABLE);
  CHECK(code_of(tn_device_open("cuda:")) == TN_INVALID_ARGUMENT);
  CHECK(code_of(tn_device_open(nullptr)) == TN_INVALID_ARGUMENT);
  CHECK(message_of(tn_device_open("gpu")).starts_with("device_open: \"gpu\" is not"));
  CHECK(tn_version() == TN_VERSION);
}

tn_code read_negation(tn_scope scope, tn_tensor x) {
  tn_tensor negated = tn_neg(scope, x);
  return code_of(tn_eval(&negated, 1));
}

TEST_CASE_FIXTURE(OnCpu, "cancelling reaches every scope inside, for good, and no other") {
  tn_tensor x = pair(cpu);
  tn_scope outer = tn_scope_open(cpu);
  tn_scope cancelled = tn_scope_open(outer);
  tn_scope sibling = tn_scope_open(outer);
  std::vector<tn_scope> inside = {cancelled};
  for (size_t i = 0; i < 20; ++i) inside.push_back(tn_scope_open(inside[i / 3]));
  tn_tensor earlier = tn_neg(inside.back(), x);
  REQUIRE(tn_scope_cancel(cancelled) == 0);
  inside.push_back(tn_scope_open(inside.back()));

  for (tn_scope scope : inside) CHECK(read_negation(scope, x) == TN_CANCELLED);
  for (tn_scope scope : {cpu, outer, sibling}) CHECK(read_negation(scope, x) == TN_OK);
  CHECK(message_of(tn_eval(&earlier, 1)) == "eval: the scope is cancelled");
  CHECK(stat(TN_STAT_KERNEL_LAUNCHES) == 3);
  CHECK(values_of(tn_keep(outer, earlier)) == Floats{-1, -2});
  CHECK(values_of(earlier) == Floats{-1, -2});  // That needs no kernel now.

  tn_release(cancelled);
  for (size_t i = 0; i < 100; ++i) CHECK(read_negation(tn_scope_open(cpu), x) == TN_OK);
}

TEST_CASE_FIXTURE(OnCpu, "a call works for the scope given, or else for its arguments' owners") {
  tn_scope cancelled = tn_scope_open(cpu);
  tn_scope other = tn_scope_open(cpu);
  tn_scope_cancel(cancelled);
  tn_tensor x = pair(cpu);
  for (size_t position = 0; position < 30; ++position) {
    std::vector<tn_tensor> list;
    for (size_t i = 0; i < 30; ++i) list.push_back(tn_neg(i % 4 == 0 ? other : cpu, x));
    list[position] = tn_neg(cancelled, x);
    CHECK(code_of(tn_eval(list.data(), list.size())) == TN_CANCELLED);
  }
  CHECK(code_of(tn_variable(cancelled, tn_neg(cpu, x), 0)) == TN_CANCELLED);
  CHECK(code_of(tn_variable(0, tn_neg(cancelled, x), 0)) == TN_CANCELLED);
  CHECK(code_of(tn_variable(other, tn_neg(cancelled, x), 0)) == TN_OK);
}

TEST_CASE_FIXTURE(OnCpu, "in a cancelled scope, an op that would have to compute fails") {
  tn_set_option(cpu, TN_OPTION_PENDING_NODES, 10);
  tn_scope scope = tn_scope_open(cpu);
  tn_scope_cancel(scope);
  tn_tensor x = pair(scope);
  for (int i = 0; i < 10; ++i) x = tn_neg(scope, x);
  CHECK(tn_error_code(x) == TN_OK);
  CHECK(code_of(tn_neg(scope, x)) == TN_CANCELLED);
  tn_neg(cpu, x);  // The chain is still subject to the limit elsewhere.
  CHECK(stat(TN_STAT_KERNEL_LAUNCHES) == 1);
}

}  // namespace
}  // namespace tenon::testing
