#include "support.h"

namespace tenon::testing {
namespace {

tn_tensor mismatch(tn_scope scope) {
  return tn_add(scope, pair(scope), floats(scope, {3}, {1, 2, 3}));
}

TEST_CASE_FIXTURE(OnCpu, "the first mistake of a chain reaches its end, under its own op's name") {
  tn_tensor first = mismatch(cpu);
  std::string cause = tn_error_message(first);
  CHECK(cause.starts_with("add: "));
  CHECK(cause.find("f32[3]") != std::string::npos);
  tn_tensor last = tn_mul(cpu, tn_neg(cpu, first), tn_neg(cpu, 0));
  CHECK(tn_error_code(last) == TN_SHAPE_MISMATCH);
  CHECK(message_of(tn_backward(last)) == cause);
}

TEST_CASE_FIXTURE(OnCpu, "an error in place of a result has its owner, and a tn_error has none") {
  tn_scope scope = tn_scope_open(cpu);
  tn_tensor owned = mismatch(scope);
  tn_tensor of_device = tn_neg(0, owned);
  tn_error unowned = tn_eval(&owned, 1);
  tn_release(scope);
  CHECK(tn_error_code(owned) == TN_STALE_HANDLE);
  CHECK(tn_device_of(of_device) == cpu);
  tn_release(cpu);
  CHECK(code_of(unowned) == TN_SHAPE_MISMATCH);
}

TEST_CASE_FIXTURE(OnCpu,
                  "a stale owner gives a permanent error, so a loop over one leaks nothing") {
  tn_scope scope = tn_scope_open(cpu);
  tn_release(scope);
  tn_tensor error = pair(scope);
  CHECK(pair(scope) == error);
  tn_release(error);
  CHECK(tn_kind_of(error) == TN_KIND_ERROR);
  CHECK(message_of(tn_neg(cpu, error)).starts_with("the scope is stale"));
}

TEST_CASE("a device that failed to open passes its cause on") {
  tn_device failed = tn_device_open("cuda:4096");
  CHECK(message_of(tn_scope_open(failed)) == tn_error_message(failed));
  CHECK(tn_get_stat(failed, TN_STAT_LIVE_BYTES) == -1);
  tn_release(failed);
}

TEST_CASE_FIXTURE(OnCpu, "a failure fills each output with an error of its own") {
  tn_tensor wrt[] = {pair(cpu), pair(cpu)};
  tn_tensor gradients[] = {0, 0};
  CHECK(code_of(tn_gradients(cpu, mismatch(cpu), wrt, 2, gradients)) == TN_SHAPE_MISMATCH);
  CHECK(code_of(gradients[0]) == TN_SHAPE_MISMATCH);
  CHECK(code_of(gradients[1]) == TN_SHAPE_MISMATCH);
}

TEST_CASE_FIXTURE(OnCpu, "updates that a call failed to add to can no longer be applied") {
  tn_tensor good = tn_variable(cpu, pair(cpu), 0);
  tn_tensor bad = tn_variable(cpu, pair(cpu), 0);
  tn_updates updates = tn_updates_new(cpu);
  REQUIRE(tn_updates_add(updates, good, tn_scalar(cpu, 0)) == 0);
  std::string cause = message_of(tn_updates_add(updates, bad, mismatch(cpu)));
  CHECK(cause.starts_with("add: "));
  CHECK(message_of(tn_apply(updates, nullptr, 0)) == cause);
  CHECK(message_of(tn_compile(cpu, nullptr, 0, nullptr, 0, updates)) == cause);
  CHECK(values_of(good) == Floats{1, 2});
}

TEST_CASE_FIXTURE(OnCpu, "a message names the argument") {
  tn_tensor x = pair(cpu);
  CHECK(message_of(tn_add(cpu, x, cpu)) == "add: b is a device, not a tensor");
  CHECK(message_of(tn_add(x, x, x)) == "add: scope is a tensor, not a scope");
  CHECK(message_of(tn_assign(x, x)) == "assign: variable is a tensor, not a variable");
  CHECK(message_of(tn_add(cpu, 0, x)) == "add: a is 0, and is not optional");
  CHECK(message_of(tn_eval(nullptr, 1)) == "eval: tensors is a null pointer");
  CHECK(message_of(tn_cast(cpu, x, -1)).starts_with("cast: dtype is -1"));
  CHECK(message_of(tn_gradients(cpu, x, &x, 1, nullptr)) ==
        "gradients: gradients is a null pointer");
  CHECK(code_of(tn_eval(&x, static_cast<size_t>(-1))) == TN_LIMIT_EXCEEDED);
}

TEST_CASE_FIXTURE(OnCpu, "text_copy gives the whole length, and ends what fits with a zero") {
  tn_error error = tn_neg(cpu, cpu);
  std::string message = tn_error_message(error);
  std::string buffer = "#######";
  CHECK(tn_text_copy(error, nullptr, 0) == message.size());
  CHECK(tn_text_copy(error, buffer.data(), 5) == message.size());
  CHECK(buffer == std::string("neg:\0##", 7));
  CHECK(tn_text_copy(cpu, buffer.data(), 5) == 0);
}

TEST_CASE_FIXTURE(OnCpu, "a device works after its memory has run out") {
  REQUIRE(tn_set_option(cpu, TN_OPTION_MEMORY_LIMIT, 1 << 20) == 0);
  Floats large(200'000);
  tn_tensor first = floats(cpu, {200'000}, large);
  CHECK(code_of(floats(cpu, {200'000}, large)) == TN_OUT_OF_MEMORY);
  tn_release_later(first);
  CHECK(values_of(floats(cpu, {200'000}, large)) == large);
}

TEST_CASE("a caller's own error travels like any other") {
  tn_error error = tn_error_new(TN_FILE_ERROR, "fetch: no such table");
  tn_tensor passed_on = tn_neg(0, error);
  CHECK(code_of(error) == TN_FILE_ERROR);
  CHECK(message_of(passed_on) == "fetch: no such table");
  CHECK(message_of(tn_error_new(TN_OK, "")) ==
        "error_new: code is 0, which is not that of an error");
  CHECK(code_of(tn_error_new(TN_FILE_ERROR, nullptr)) == TN_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace tenon::testing
