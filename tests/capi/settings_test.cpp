#include "support.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(OnCpu, "a scope that records no history passes no gradient") {
  tn_tensor w = tn_variable(cpu, pair(cpu), 1);
  tn_scope quiet = tn_scope_open(cpu);
  REQUIRE(tn_set_option(quiet, TN_OPTION_GRAD, 0) == 0);
  tn_scope inner = tn_scope_open(quiet);
  CHECK(tn_get_option(inner, TN_OPTION_GRAD) == 0);
  CHECK(tn_get_option(cpu, TN_OPTION_GRAD) == 1);

  // The derivative of c w is c, where c = w^2 is held constant; that of w^3 would be 3 w^2.
  tn_tensor held = tn_mul(inner, w, w);
  REQUIRE(tn_backward(tn_sum_all(cpu, tn_mul(cpu, held, w))) == 0);
  CHECK(values_of(tn_grad(cpu, w)) == Floats{1, 4});
}

TEST_CASE_FIXTURE(OnCpu, "gradients can be asked for in a scope that records no history") {
  tn_tensor x = tn_watch(cpu, pair(cpu));
  tn_tensor loss = tn_sum_all(cpu, tn_mul(cpu, x, x));
  REQUIRE(tn_set_option(cpu, TN_OPTION_GRAD, 0) == 0);
  tn_tensor gradient = 0;
  REQUIRE(tn_gradients(0, loss, &x, 1, &gradient) == 0);
  CHECK(values_of(gradient) == Floats{2, 4});
}

TEST_CASE_FIXTURE(OnCpu, "a device's option is set on the device, and read from any scope") {
  tn_scope scope = tn_scope_open(cpu);
  CHECK(tn_set_option(cpu, TN_OPTION_CACHE_ENTRIES, 9) == 0);
  CHECK(code_of(tn_set_option(scope, TN_OPTION_CACHE_ENTRIES, 5)) == TN_WRONG_KIND);
  CHECK(tn_get_option(scope, TN_OPTION_CACHE_ENTRIES) == 9);
  CHECK(code_of(tn_set_option(cpu, TN_OPTION_GRAD, 2)) == TN_INVALID_ARGUMENT);
  CHECK(code_of(tn_set_option(cpu, 1000, 1)) == TN_INVALID_ARGUMENT);
  CHECK(tn_get_stat(cpu, 1000) == -1);
}

TEST_CASE_FIXTURE(OnCpu, "a scope starts with its parent's math mode and pin, and keeps its own") {
  REQUIRE(tn_set_option(cpu, TN_OPTION_MATH, TN_MATH_TF32) == 0);
  tn_scope outer = tn_scope_open(cpu);
  REQUIRE(tn_set_option(outer, TN_OPTION_CONV_KERNEL, TN_CONV_KERNEL_TENSOR_CORE) == 0);
  tn_scope inner = tn_scope_open(outer);
  REQUIRE(tn_set_option(outer, TN_OPTION_MATH, TN_MATH_FP32) == 0);
  CHECK(tn_get_option(inner, TN_OPTION_MATH) == TN_MATH_TF32);
  CHECK(tn_get_option(inner, TN_OPTION_CONV_KERNEL) == TN_CONV_KERNEL_TENSOR_CORE);
  CHECK(tn_get_option(cpu, TN_OPTION_CONV_KERNEL) == TN_CONV_KERNEL_AUTO);

  CHECK(message_of(tn_set_option(inner, TN_OPTION_MATH, 2)) ==
        "set_option: math is from 0 to 1, not 2");
  CHECK(code_of(tn_set_option(inner, TN_OPTION_CONV_KERNEL, -1)) == TN_INVALID_ARGUMENT);
  CHECK(code_of(tn_set_option(inner, TN_OPTION_CONV_KERNEL, 256)) == TN_INVALID_ARGUMENT);

  // The next device takes over these entries.
  tn_release(cpu);
  cpu = tn_device_open("cpu");
  CHECK(tn_get_option(cpu, TN_OPTION_MATH) == TN_MATH_FP32);
}

TEST_CASE_FIXTURE(OnCpu, "the CPU computes TF32 products in FP32, under a key of their own") {
  const float beyond_tf32 = 1 + 0x1p-20F;
  tn_tensor x = floats(cpu, {1, 1}, {beyond_tf32});
  tn_tensor one = floats(cpu, {1, 1}, {1});
  CHECK(values_of(tn_matmul(0, x, one)) == Floats{beyond_tf32});
  REQUIRE(tn_set_option(cpu, TN_OPTION_MATH, TN_MATH_TF32) == 0);
  CHECK(values_of(tn_matmul(0, x, one)) == Floats{beyond_tf32});
  CHECK(stat(TN_STAT_CACHE_MISSES) == 2);
}

TEST_CASE_FIXTURE(OnCpu, "the CPU refuses a pinned convolution, but not its gradients") {
  const int64_t one = 1;
  const int64_t zero = 0;
  tn_scope pinned = tn_scope_open(cpu);
  REQUIRE(tn_set_option(pinned, TN_OPTION_CONV_KERNEL, TN_CONV_KERNEL_CUDNN) == 0);
  tn_tensor x = tn_watch(cpu, floats(cpu, {1, 1, 1}, {3}));
  tn_tensor weight = floats(cpu, {1, 1, 1}, {2});
  tn_tensor y = tn_conv(pinned, x, weight, 0, &one, 1, &zero, 1, &one, 1, 1);
  CHECK(code_of(tn_eval(&y, 1)) == TN_PIN_DEVICE);
  CHECK(stat(TN_STAT_KERNEL_LAUNCHES) == 0);

  tn_tensor gradient = 0;
  REQUIRE(tn_gradients(pinned, tn_sum_all(pinned, y), &x, 1, &gradient) == 0);
  CHECK(values_of(gradient) == Floats{2});
}

TEST_CASE_FIXTURE(OnCpu, "the cache can be cleared, and the pool trimmed") {
  tn_scope scope = tn_scope_open(cpu);
  values_of(tn_neg(scope, pair(scope)));
  tn_release(scope);
  CHECK(stat(TN_STAT_CACHE_ENTRIES) == 1);
  CHECK(stat(TN_STAT_POOL_BYTES) > 0);
  CHECK(tn_clear_cache(cpu, TN_CACHE_PLANS) == 0);
  CHECK(tn_trim(cpu) == 0);
  CHECK(stat(TN_STAT_CACHE_ENTRIES) == 0);
  CHECK(stat(TN_STAT_POOL_BYTES) == 0);
}

TEST_CASE_FIXTURE(OnCpu, "an op computes only once its chain passes the pending limit") {
  REQUIRE(tn_set_option(cpu, TN_OPTION_PENDING_NODES, 10) == 0);
  tn_tensor x = pair(cpu);
  for (int i = 0; i < 10; ++i) x = tn_neg(cpu, x);
  CHECK(stat(TN_STAT_KERNEL_LAUNCHES) == 0);
  x = tn_neg(cpu, x);
  CHECK(stat(TN_STAT_KERNEL_LAUNCHES) == 1);
  CHECK(values_of(x) == Floats{-1, -2});
}

TEST_CASE_FIXTURE(OnCpu, "a CPU is named and described, and ignores a cache folder") {
  char name[8] = {};
  tn_text_copy(tn_device_name(cpu, cpu), name, sizeof(name));
  CHECK(std::string(name) == "cpu");
  CHECK(tn_text_copy(tn_device_description(cpu, cpu), nullptr, 0) > 0);
  CHECK(tn_set_cache_folder(cpu, "/dev/null/cannot be made") == 0);
}

}  // namespace
}  // namespace tenon::testing
