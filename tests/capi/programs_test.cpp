#include "support.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(OnCpu, "each operation on dimensions follows the size that a run binds") {
  int64_t length = 0;
  REQUIRE(tn_symbol("length", &length) == 0);
  tn_tensor x = tn_placeholder(cpu, TN_F32, &length, 1);
  std::vector<tn_tensor> outputs;
  for (auto* combine :
       {tn_dim_add, tn_dim_sub, tn_dim_mul, tn_dim_floor_divide, tn_dim_min, tn_dim_max}) {
    int64_t dim = 0;
    REQUIRE(combine(length, 3, &dim) == 0);
    outputs.push_back(tn_cast(cpu, tn_dim_value(cpu, dim), TN_F32));
  }
  tn_program program = tn_compile(cpu, &x, 1, outputs.data(), outputs.size(), 0);
  CHECK(tn_program_input_count(program) == 1);
  CHECK(tn_program_output_count(program) == 6);

  auto results_at = [&](int64_t size) {
    tn_tensor input = tn_zeros(cpu, &size, 1, TN_F32);
    REQUIRE(message_of(tn_run(cpu, program, &input, 1, outputs.data(), outputs.size())) == "");
    Floats results;
    for (tn_tensor output : outputs) results.push_back(values_of(output).at(0));
    return results;
  };
  CHECK(results_at(8) == Floats{11, 5, 24, 2, 3, 8});
  CHECK(results_at(2) == Floats{5, -1, 6, 0, 2, 3});
}

TEST_CASE_FIXTURE(OnCpu, "a rebound program updates the replacement, and the first its own") {
  tn_tensor first = tn_variable(cpu, pair(cpu), 0);
  tn_tensor second = tn_variable(cpu, floats(cpu, {2}, {5, 7}), 0);
  tn_updates updates = tn_updates_new(cpu);
  REQUIRE(tn_updates_add(updates, first, tn_square(cpu, first)) == 0);
  tn_program program = tn_compile(cpu, nullptr, 0, nullptr, 0, updates);
  tn_program rebound = tn_program_rebind(cpu, program, &first, 1, &second, 1);

  REQUIRE(message_of(tn_run(cpu, rebound, nullptr, 0, nullptr, 0)) == "");
  CHECK(values_of(first) == Floats{1, 2});
  CHECK(values_of(second) == Floats{25, 49});
  REQUIRE(message_of(tn_run(cpu, program, nullptr, 0, nullptr, 0)) == "");
  CHECK(values_of(first) == Floats{1, 4});
  CHECK(values_of(second) == Floats{25, 49});
}

}  // namespace
}  // namespace tenon::testing
