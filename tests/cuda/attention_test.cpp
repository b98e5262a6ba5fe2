// Attention's kernels, against the CPU's in f64, which the table of ops checks beside NumPy.
#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "tests/cuda/support.h"

namespace tenon::testing {
namespace {

struct Case {
  int64_t queries;
  int64_t keys;
  int64_t size = 8;
  int64_t width = 8;
  int64_t heads = 1;
  int64_t groups = 1;
  bool causal = false;
  Floats lengths = {};  // One for each of the batch, which is otherwise 1.
  Sizes mask = {};
  bool additive = false;
  tn_dtype dtype = TN_F32;
  tn_dtype cache_dtype = TN_F32;
};

// The result and its three gradients.
using Outputs = std::array<std::vector<double>, 4>;

class Inputs {
 public:
  Inputs(tn_scope scope, const Case& given) : scope_(scope), given_(given) {}

  // With the heads third in memory, as a projection leaves them. Rows from the valid length on are
  // NaN if it `is_cache`.
  tn_tensor heads(int64_t heads, int64_t rows, int64_t columns, bool is_cache) {
    Sizes shape = {std::max<int64_t>(std::ssize(given_.lengths), 1), rows, heads, columns};
    Floats values = draw(shape);
    for (int64_t row = 0; is_cache && row < std::ssize(given_.lengths) * rows; ++row) {
      if (static_cast<float>(row % rows) < given_.lengths[row / rows]) continue;
      std::fill_n(&values[row * heads * columns], heads * columns, NAN);
    }
    return tn_transpose(scope_, floats(scope_, shape, values), 1, 2);
  }

  tn_tensor mask() {
    if (given_.mask.empty()) return 0;
    Floats values = draw(given_.mask);
    for (float& value : values) value = value < -0.5F ? -INFINITY : value;
    tn_tensor bias = floats(scope_, given_.mask, values);
    return given_.additive ? bias : tn_isfinite(scope_, bias);
  }

  tn_tensor lengths() const {
    if (given_.lengths.empty()) return 0;
    return tn_cast(scope_, floats(scope_, {std::ssize(given_.lengths)}, given_.lengths), TN_I64);
  }

 private:
  // Multiples of 1/64 in [-2, 2), which halves hold exactly.
  Floats draw(const Sizes& shape) {
    size_t count = 1;
    for (int64_t size : shape) count *= size;
    Floats values(count);
    for (float& value : values) value = static_cast<float>(engine_() >> 8 & 255) / 64 - 2;
    return values;
  }

  tn_scope scope_;
  const Case& given_;
  std::minstd_rand engine_{1};
};

Outputs attend(tn_device device, const Case& given) {
  tn_scope s = tn_scope_open(device);
  Inputs inputs(s, given);
  auto operand = [&](int64_t heads, int64_t rows, int64_t columns, bool is_cache) {
    tn_tensor x = inputs.heads(heads, rows, columns, is_cache);
    return tn_watch(s, tn_cast(s, x, is_cache ? given.cache_dtype : given.dtype));
  };
  std::array operands = {operand(given.heads, given.queries, given.size, false),
                         operand(given.groups, given.keys, given.size, true),
                         operand(given.groups, given.keys, given.width, true)};
  tn_tensor upstream = operand(given.heads, given.queries, given.width, false);
  std::array<tn_tensor, 4> results{};
  results[0] = tn_attention(s, operands[0], operands[1], operands[2], inputs.mask(),
                            inputs.lengths(), 0, given.causal, 0, 0);
  REQUIRE_EQ(
      message_of(tn_vjp(s, results.data(), 1, &upstream, 1, operands.data(), 3, &results[1])), "");
  REQUIRE_EQ(message_of(tn_eval(results.data(), results.size())), "");
  Outputs outputs;
  for (size_t i = 0; i < results.size(); ++i) {
    outputs[i].resize(values_of(results[i]).size());
    REQUIRE_EQ(message_of(tn_to_host(results[i], TN_F64, outputs[i].data(),
                                     outputs[i].size() * sizeof(double))),
               "");
  }
  tn_release(s);
  return outputs;
}

struct Attending : OnCuda {
  void check(const Case& given) const {
    INFO(given.queries, " queries, ", given.keys, " keys of size ", given.size);
    Case exact = given;
    exact.dtype = exact.cache_dtype = TN_F64;
    Outputs expected = attend(cpu, exact);
    Outputs got = attend(gpu, given);
    for (size_t i = 0; i < got.size(); ++i) {
      CAPTURE(i);
      tn_dtype dtype = i < 2 ? given.dtype : given.cache_dtype;
      // A half's gradient is rounded to it.
      double bound = dtype == TN_F64 ? 1e-13 : dtype == TN_F32 ? 4e-6 : 4e-3;
      double scale = 1;
      for (double value : expected[i]) scale = std::max(scale, std::abs(value));
      CHECK(std::ranges::equal(got[i], expected[i], [&](double a, double b) {
        return std::abs(a - b) <= bound * scale;
      }));
    }
  }
};

TEST_CASE_FIXTURE(Attending, "attention: tiles and their gradients agree with the CPU's") {
  check({.queries = 70, .keys = 131, .size = 19, .width = 5});
  check({.queries = 67, .keys = 67, .causal = true});
  check({.queries = 9, .keys = 70, .heads = 4, .groups = 2, .causal = true, .lengths = {0, 5, 66}});
  check({.queries = 66, .keys = 9, .heads = 2, .mask = {2, 66, 9}});
  check({.queries = 5, .keys = 66, .mask = {5, 66}, .additive = true, .cache_dtype = TN_F16});
  check({.queries = 35, .keys = 34, .size = 3, .width = 70, .causal = true});
  check({.queries = 5, .keys = 70, .causal = true, .dtype = TN_F64, .cache_dtype = TN_F64});
}

TEST_CASE_FIXTURE(Attending, "attention: one query's splits agree with the CPU's") {
  check({.queries = 1, .keys = 61, .heads = 4, .groups = 2, .lengths = {0, 1, 59}});
  check({.queries = 1, .keys = 45, .size = 70, .mask = {45}, .cache_dtype = TN_BF16});
  check({.queries = 1, .keys = 530, .mask = {1}, .additive = true});
}

TEST_CASE_FIXTURE(Attending, "attention: a valid length outside the cache is an error") {
  tn_tensor x = floats(gpu, {2, 1}, {1, 2});
  tn_tensor result = tn_attention(gpu, x, x, x, 0, tn_scalar_int(gpu, 3), 0, 0, 0, 0);
  Floats values(2);
  CHECK(code_of(tn_to_host(result, TN_F32, values.data(), 8)) == TN_INDEX_OUT_OF_RANGE);
}

TEST_CASE_FIXTURE(Attending, "attention: memory is linear in the length") {
  constexpr int64_t kLength = 320;
  set(TN_OPTION_MEMORY_LIMIT, kLength * kLength * sizeof(float) / 2);
  check({.queries = kLength, .keys = kLength, .size = 4, .width = 4, .causal = true});
}

TEST_CASE("attention: heads of 128 fit the least shared memory" * only_simulated()) {
  REQUIRE(simulator()->simulator_configure("75") == CUDA_SUCCESS);
  {
    Attending attending;
    attending.check({.queries = 18, .keys = 17, .size = 128, .width = 100, .causal = true});
    std::string launches = simulator()->simulator_take_launches();
    CHECK(launches.find("Attend") != std::string::npos);
    CHECK(launches.find("DifferentiateCache") != std::string::npos);
  }
  REQUIRE(simulator()->simulator_configure("90") == CUDA_SUCCESS);
}

TEST_CASE_FIXTURE(Attending, "attention: tiles meet no bank conflict" * only_simulated()) {
  check({.queries = 64, .keys = 64, .size = 64, .width = 64});
  for (std::string kernel : {"Attend", "DifferentiateQueries", "DifferentiateCache"}) {
    CAPTURE(kernel);
    std::vector<SimulatorSharedAccess> accesses(
        simulator()->simulator_shared_accesses(kernel.c_str(), nullptr, 0));
    simulator()->simulator_shared_accesses(kernel.c_str(), accesses.data(), accesses.size());
    CHECK_FALSE(accesses.empty());
    int64_t conflicts = 0;
    for (const SimulatorSharedAccess& access : accesses) conflicts += access.conflicts;
    CHECK(conflicts == 0);
  }
}

}  // namespace
}  // namespace tenon::testing
