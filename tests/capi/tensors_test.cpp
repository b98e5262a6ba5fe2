#include <complex>

#include "support.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(OnCpu, "a 2x2 f32 round-trips, and reports its type and 16 device bytes") {
  tn_tensor x = floats(cpu, {2, 2}, {1, 2, 3, 4});
  CHECK(values_of(x) == Floats{1, 2, 3, 4});
  CHECK(tn_dtype_of(x) == TN_F32);
  CHECK(tn_device_bytes(x) == 16);
  CHECK(stat(TN_STAT_LIVE_BYTES) == 16);
}

TEST_CASE_FIXTURE(OnCpu, "a 2x3 reports [2, 3], and not into an array that is too short") {
  tn_tensor x = floats(cpu, {2, 3}, Floats(6));
  CHECK(shape_of(x) == Sizes{2, 3});
  int64_t room = -7;
  CHECK(message_of(tn_shape(x, &room, 1)) == "shape: x is f32[2,3], and the capacity is only 1");
  CHECK(room == -7);
}

TEST_CASE_FIXTURE(OnCpu, "an empty array may be null") {
  int64_t none = 0;
  tn_tensor empty = tn_from_host(cpu, TN_F32, &none, 1, nullptr, 0);
  CHECK(tn_to_host(empty, TN_F32, nullptr, 0) == 0);
  CHECK(tn_eval(nullptr, 0) == 0);
}

TEST_CASE_FIXTURE(OnCpu, "host data may be misaligned, and a bool may be any byte") {
  alignas(4) unsigned char bytes[] = {0, 0, 0, 0xc0, 0x3f};
  CHECK(values_of(tn_from_host(cpu, TN_F32, nullptr, 0, bytes + 1, 4)) == Floats{1.5});
  int64_t size = 5;
  CHECK(values_of(tn_from_host(cpu, TN_BOOL, &size, 1, bytes, 5)) == Floats{0, 0, 0, 1, 1});
}

TEST_CASE_FIXTURE(OnCpu, "dims gives a symbolic size, and shape refuses it") {
  int64_t batch = 0;
  int64_t doubled = 0;
  REQUIRE(tn_symbol("batch", &batch) == 0);
  REQUIRE(tn_dim_mul(batch, 2, &doubled) == 0);
  tn_tensor x = tn_placeholder(cpu, TN_F32, &batch, 1);
  int64_t dim = 0;
  CHECK(tn_dims(x, &dim, 1) == 0);
  CHECK(dim == batch);
  CHECK(code_of(tn_shape(x, &dim, 1)) == TN_INVALID_ARGUMENT);
  CHECK(tn_device_bytes(x) == -1);

  tn_tensor y = tn_add(cpu, x, tn_dim_value(cpu, doubled));
  tn_program program = tn_compile(cpu, &x, 1, &y, 1, 0);
  tn_tensor input = floats(cpu, {3}, {1, 2, 3});
  tn_tensor output = 0;
  REQUIRE(message_of(tn_run(cpu, program, &input, 1, &output, 1)) == "");
  CHECK(values_of(output) == Floats{7, 8, 9});
}

TEST_CASE_FIXTURE(OnCpu,
                  "a tensor is constant unless a watch, variable or placeholder is beneath") {
  CHECK(tn_is_constant(tn_exp(cpu, pair(cpu))) == 1);
  tn_tensor scalar = tn_scalar(0, 3);
  CHECK(tn_is_constant(scalar) == 1);
  tn_release(scalar);
  CHECK(tn_is_constant(tn_matmul(cpu, pair(cpu), scalar)) == -1);

  tn_tensor watched = tn_watch(cpu, pair(cpu));
  tn_tensor tracked = tn_exp(cpu, watched);
  CHECK(tn_is_constant(tracked) == 0);
  CHECK(tn_is_constant(tn_stop_gradient(cpu, tracked)) == 1);
  REQUIRE(tn_unwatch(watched) == 0);
  CHECK(tn_is_constant(tracked) == 1);

  for (int32_t trainable : {0, 1}) {
    tn_tensor y = tn_stop_gradient(cpu, tn_neg(cpu, tn_variable(cpu, pair(cpu), trainable)));
    REQUIRE(tn_eval(&y, 1) == 0);
    CHECK(tn_is_constant(y) == 0);
    CHECK(tn_is_constant(tn_detach(cpu, y)) == 1);
  }

  tn_tensor x = tn_placeholder(cpu, TN_F32, nullptr, 0);
  tn_tensor y = tn_mul(cpu, x, tn_variable(cpu, pair(cpu), 1));
  CHECK(tn_is_constant(tn_detach(cpu, x)) == 0);
  tn_tensor input = floats(cpu, {}, {2});
  tn_tensor output = 0;
  REQUIRE(tn_run(cpu, tn_compile(cpu, &x, 1, &y, 1, 0), &input, 1, &output, 1) == 0);
  CHECK(tn_is_constant(output) == 1);
}

TEST_CASE("a scalar with no owner works on every device, and outlives them") {
  tn_tensor three = tn_scalar(0, 3);
  tn_tensor nine = tn_mul(0, three, three);
  CHECK(tn_device_of(nine) == 0);
  CHECK(tn_is_weak(nine) == 1);
  for (int round = 0; round < 2; ++round) {
    OnCpu fixture;
    tn_tensor sum = tn_add(0, nine, pair(fixture.cpu));
    CHECK(tn_device_of(sum) == fixture.cpu);
    CHECK(values_of(sum) == Floats{10, 11});
  }
  CHECK(values_of(nine) == Floats{9});
  tn_release(three);
  tn_release(nine);
}

TEST_CASE_FIXTURE(OnCpu, "bool and complex results of scalars need no device either") {
  tn_tensor one = tn_scalar(0, 1);
  tn_tensor two = tn_scalar(0, 2);
  tn_tensor less = tn_lt(0, one, two);
  tn_tensor point = tn_complex(0, one, two);
  CHECK(values_of(tn_where(0, less, pair(cpu), two)) == Floats{1, 2});
  std::complex<double> value;
  CHECK(tn_to_host(point, TN_COMPLEX128, &value, sizeof(value)) == 0);
  CHECK(value == std::complex<double>(1, 2));
  for (tn_tensor each : {one, two, less, point}) tn_release(each);
}

TEST_CASE("whatever needs a device and is given none is an error") {
  tn_tensor one = tn_scalar(0, 1);
  CHECK(code_of(pair(0)) == TN_INVALID_ARGUMENT);
  CHECK(code_of(tn_placeholder(0, TN_F32, nullptr, 0)) == TN_INVALID_ARGUMENT);
  CHECK(code_of(tn_watch(0, one)) == TN_INVALID_ARGUMENT);
  CHECK(code_of(tn_variable(0, one, 1)) == TN_INVALID_ARGUMENT);
  CHECK(code_of(tn_updates_new(0)) == TN_INVALID_ARGUMENT);
  tn_release(one);
}

TEST_CASE_FIXTURE(OnCpu, "an operand on another device is an error, until it is copied") {
  OnCpu other;
  tn_tensor here = pair(cpu);
  tn_tensor there = pair(other.cpu);
  CHECK(code_of(tn_neg(cpu, there)) == TN_WRONG_DEVICE);
  CHECK(code_of(tn_add(0, here, there)) == TN_WRONG_DEVICE);
  tn_tensor both[] = {here, there};
  CHECK(message_of(tn_eval(both, 2)).starts_with("eval: tensors[1] belongs to another device"));
  tn_tensor copy = tn_copy_to(cpu, tn_neg(0, there));
  tn_release(other.cpu);
  CHECK(values_of(tn_mul(0, here, copy)) == Floats{-1, -4});
}

TEST_CASE_FIXTURE(OnCpu, "an op reads a variable when it is recorded") {
  tn_tensor variable = tn_variable(cpu, pair(cpu), 0);
  tn_tensor before = tn_neg(cpu, variable);
  tn_tensor read = tn_read(cpu, variable);
  REQUIRE(tn_assign(variable, tn_scalar(cpu, 5)) == 0);
  CHECK(values_of(before) == Floats{-1, -2});
  CHECK(values_of(read) == Floats{1, 2});
  CHECK(values_of(variable) == Floats{5, 5});
  CHECK(tn_kind_of(variable) == TN_KIND_VARIABLE);
  CHECK(tn_kind_of(read) == TN_KIND_TENSOR);
}

TEST_CASE_FIXTURE(OnCpu, "a store tells its variables from its other tensors") {
  tn_store store = tn_store_new(cpu);
  REQUIRE(tn_store_put(store, "weight", tn_variable(cpu, pair(cpu), 1)) == 0);
  REQUIRE(tn_store_put(store, "plain", pair(cpu)) == 0);
  CHECK(tn_store_has_variable(store, "weight") == 1);
  CHECK(tn_store_has_variable(store, "plain") == 0);
  CHECK(tn_store_has_variable(store, "absent") == 0);
  CHECK(tn_store_has_variable(cpu, "weight") == -1);
}

TEST_CASE_FIXTURE(OnCpu, "a variable says whether it is trainable") {
  CHECK(tn_is_trainable(tn_variable(cpu, pair(cpu), 1)) == 1);
  CHECK(tn_is_trainable(tn_variable(cpu, pair(cpu), 0)) == 0);
  CHECK(tn_is_trainable(pair(cpu)) == -1);
}

}  // namespace
}  // namespace tenon::testing
