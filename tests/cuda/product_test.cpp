#include <cmath>

#include "tests/cuda/exact.h"

namespace tenon::testing {
namespace {

const std::string kCublas = "cublasLtMatmul";
const std::string kDirect = "tenonDirectProduct";

// Just too large for our own kernel, and with no size that tiles divide.
constexpr int64_t kRows = 67;
constexpr int64_t kDepth = 1031;
constexpr int64_t kColumns = 61;

tn_tensor matmul(tn_scope s, const Tensors& in) { return tn_matmul(s, in[0], in[1]); }
tn_tensor linear(tn_scope s, const Tensors& in) { return tn_linear(s, in[0], in[1], in[2]); }
tn_tensor transposed(tn_scope s, tn_tensor x) { return tn_transpose(s, x, -1, -2); }

std::vector<Input> layer(tn_dtype x, tn_dtype weight, int64_t rows = kRows,
                         int64_t depth = kDepth) {
  return {{{rows, depth}, x}, {{kColumns, depth}, weight}, {{kColumns}, x}};
}

TEST_CASE_FIXTURE(Exactly, "cuBLASLt gives a large product and its gradients in every float type") {
  for (tn_dtype dtype : {TN_F32, TN_F64, TN_F16, TN_BF16}) {
    CAPTURE(dtype);
    check_gradients(matmul, {{{kRows, kDepth}, dtype}, {{kDepth, kColumns}, dtype}});
    check_launched("cublas", {kCublas, kCublas, kCublas});
  }
}

TEST_CASE_FIXTURE(Exactly, "a bias, a residual and rounding to halves cost cuBLASLt no launch") {
  for (tn_dtype dtype : {TN_F32, TN_F64, TN_F16, TN_BF16}) {
    CAPTURE(dtype);
    check_value(linear, layer(dtype, dtype));
    check_launched("", {kCublas});
  }
  // The residual is a temporary, which the result takes the place of.
  auto block = [](tn_scope s, const Tensors& in) {
    tn_tensor sum = tn_add(s, tn_linear(s, in[0], in[1], 0), linear(s, in));
    return tn_sum(s, sum, Sizes{0}.data(), 1, 0);
  };
  check_value(block, layer(TN_F32, TN_F32));
  check_launched("tenonLoop", {});
}

TEST_CASE_FIXTURE(Exactly, "a loop finishes what cuBLASLt's epilogues cannot") {
  auto activated = [](tn_scope s, const Tensors& in) { return tn_relu(s, linear(s, in)); };
  check_value(activated, layer(TN_F16, TN_F16));
  check_launched("", {kCublas, "tenonLoop"});
  check_gradients(activated, layer(TN_F32, TN_F32));

  auto along_rows = [](tn_scope s, const Tensors& in) { return tn_add(s, matmul(s, in), in[2]); };
  check_value(along_rows, {{{64, kDepth}}, {{kDepth, 64}}, {{64, 1}}});
  auto shifted_bias = [](tn_scope s, const Tensors& in) {
    return tn_linear(s, in[0], in[1], tn_narrow(s, in[2], 0, 1, kColumns));
  };
  check_value(shifted_bias, {{{kRows, kDepth}}, {{kColumns, kDepth}}, {{kColumns + 1}}});
  check_launched("", {kCublas, "tenonLoop"});
}

TEST_CASE_FIXTURE(Exactly, "operands of different types meet in f32") {
  check_value(linear, layer(TN_F32, TN_F16));
  check_launched("", {kCublas, "tenonLoop"});
  check_value(linear, layer(TN_BF16, TN_F16));
  check_value(linear, layer(TN_F32, TN_BF16, 3, 64));
  check_launched("", {kDirect});
}

TEST_CASE_FIXTURE(Exactly, "cuBLASLt reads transposed, sliced and broadcast operands in place") {
  auto both_transposed = [](tn_scope s, const Tensors& in) {
    return tn_matmul(s, transposed(s, in[0]), transposed(s, in[1]));
  };
  check_value(both_transposed, {{{kDepth, kRows}}, {{kColumns, kDepth}}});
  check_launched("", {kCublas});

  // Each starts at an odd element, and so is aligned to no more than that.
  auto sliced = [](tn_scope s, const Tensors& in) {
    return tn_matmul(s, tn_narrow(s, in[0], 1, 1, kDepth), tn_narrow(s, in[1], 1, 3, kColumns));
  };
  check_value(sliced, {{{kRows, kDepth + 1}, TN_F16}, {{kDepth, kColumns + 3}, TN_F16}});
  check_launched("", {kCublas});

  check_value(matmul, {{{1, 23, kDepth}}, {{3, kDepth, kColumns}}});
  check_launched("", {kCublas});
  auto heads = [](tn_scope s, const Tensors& in) {
    return tn_matmul(s, tn_transpose(s, in[0], 0, 1), transposed(s, tn_transpose(s, in[1], 0, 1)));
  };
  check_value(heads, {{{23, 3, kDepth}}, {{kColumns, 3, kDepth}}});
  check_launched("", {kCublas});
}

TEST_CASE_FIXTURE(Exactly, "operands that cuBLASLt cannot read are copied first") {
  auto stepped = [](tn_scope s, const Tensors& in) {
    return tn_matmul(s, tn_slice_axis(s, in[0], 1, 0, 2 * kDepth, 2),
                     tn_reverse(s, in[1], Sizes{0}.data(), 1));
  };
  check_value(stepped, {{{kRows, 2 * kDepth}}, {{kDepth, kColumns}}});
  check_launched("cublas", {kCublas});
  check_value(stepped, {{{3, 2 * kDepth}}, {{kDepth, 5}}});
  check_launched("", {kDirect});
}

TEST_CASE_FIXTURE(Exactly, "complex products are four real ones") {
  check_value(matmul, {{{kRows, kDepth}, TN_COMPLEX64}, {{kDepth, kColumns}, TN_COMPLEX64}});
  check_launched("cublas", {kCublas, kCublas, kCublas, kCublas});
  check_gradients(matmul, {{{2, 5, 7}, TN_COMPLEX128}, {{7, 3}, TN_COMPLEX128}});
}

TEST_CASE_FIXTURE(Exactly, "a small or thin product is one launch, with any epilogue") {
  auto gated = [](tn_scope s, const Tensors& in) {
    tn_tensor y = tn_add(s, matmul(s, in), in[2]);
    return tn_maximum(s, tn_neg(s, y), tn_relu(s, y));
  };
  const std::vector<std::array<int64_t, 3>> sizes = {{1, 1, 1},   {1, 1024, 9}, {2, 36, 5},
                                                     {7, 33, 40}, {9, 300, 1},  {40, 8, 3},
                                                     {5, 0, 3},   {1, 9000, 1}, {4, 1031, 1100}};
  for (auto [rows, depth, columns] : sizes) {
    Sizes shape = {rows, depth, columns};
    CAPTURE(shape);
    check_value(gated, {{{rows, depth}}, {{depth, columns}}, {{columns}}});
    check_launched("", {kDirect});
    check_value(linear, {{{rows, depth}}, {{columns, depth}}, {{columns}}});
    check_launched("", {kDirect});
  }
  check_gradients(matmul, {{{3, 6, 20}, TN_F64}, {{3, 20, 5}, TN_F64}});
  check_gradients(linear, layer(TN_F16, TN_F16, 5, 64));
}

TEST_CASE_FIXTURE(Exactly, "cuBLASLt takes over just past each limit of our own kernel") {
  auto check_kernel = [&](int64_t rows, int64_t depth, int64_t columns, const std::string& name) {
    Sizes shape = {rows, depth, columns};
    CAPTURE(shape);
    check_value(matmul, {{{rows, depth}}, {{depth, columns}}});
    check_launched("", {name});
  };
  check_kernel(1, 16384, 1, kDirect);
  check_kernel(1, 16385, 1, kCublas);
  check_kernel(64, 1024, 64, kDirect);
  check_kernel(64, 1025, 64, kCublas);
  check_kernel(5, 1031, 1100, kCublas);  // The case above gives our kernel four such rows.
}

TEST_CASE_FIXTURE(Exactly, "products of integers wrap, at any size") {
  check_value(matmul, {{{2, 6, 9}, TN_I64}, {{2, 9, 5}, TN_I64}});
  check_value(matmul, {{{2, 20000}, TN_I64}, {{20000, 3}, TN_I64}});
  check_launched("", {kDirect});
}

TEST_CASE_FIXTURE(Exactly, "NaN passes through the ReLU of a product") {
  for (int64_t rows : {int64_t{1}, kRows}) {
    tn_tensor y = tn_linear(gpu, filled({rows, kDepth}, NAN), filled({kColumns, kDepth}, 1),
                            filled({kColumns}, 1));
    CHECK(std::isnan(values_of(tn_relu(gpu, y)).at(0)));
  }
}

TEST_CASE_FIXTURE(Exactly, "TF32 rounds a product and its gradients, in its own scope alone") {
  constexpr int64_t kSide = 256;
  constexpr double kBeyondTf32 = 1 + 0x1p-13;
  tn_tensor a = tn_watch(gpu, filled({kSide, kSide}, kBeyondTf32));
  tn_tensor b = tn_watch(gpu, filled({kSide, kSide}, kBeyondTf32));
  tn_tensor ones = filled({kSide, kSide}, 1);
  // The gradients are asked for outside the scope.
  auto first_elements = [&](tn_scope s) {
    Tensors results = {tn_matmul(s, a, b), 0, 0};
    REQUIRE(tn_vjp(gpu, results.data(), 1, &ones, 1, Tensors{a, b}.data(), 2, &results[1]) == 0);
    results[0] = tn_einsum(s, Tensors{a, ones}.data(), 2, "ij,jk");
    REQUIRE_EQ(message_of(tn_eval(results.data(), results.size())), "");
    return Floats{values_of(results[0])[0], values_of(results[1])[0], values_of(results[2])[0]};
  };
  tn_scope fast = tn_scope_open(gpu);
  REQUIRE(tn_set_option(fast, TN_OPTION_MATH, TN_MATH_TF32) == 0);
  for (int round = 0; round < 2; ++round) {
    CHECK(first_elements(gpu) == Floats(3, kSide * kBeyondTf32));
    CHECK(first_elements(fast) == Floats(3, kSide));
    CHECK(stat(TN_STAT_CACHE_MISSES) == 2);
  }
}

}  // namespace
}  // namespace tenon::testing
