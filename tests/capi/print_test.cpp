#include <cmath>
#include <numeric>

#include "support.h"

namespace tenon::testing {
namespace {

std::string print(tn_tensor x, int64_t precision = 4, int64_t max_elements = 1000) {
  tn_text text = tn_to_text(0, x, precision, max_elements);
  std::string result(tn_text_copy(text, nullptr, 0), '?');
  tn_text_copy(text, result.data(), result.size() + 1);
  tn_release(text);
  return result;
}

tn_tensor counting(tn_scope scope, const Sizes& shape) {
  Floats values(std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies()));
  std::iota(values.begin(), values.end(), 0.0F);
  return tn_cast(scope, floats(scope, shape, values), TN_I32);
}

TEST_CASE_FIXTURE(OnCpu, "floats line up, with the fewest decimals that they need") {
  CHECK(print(floats(cpu, {2, 2}, {1, -2.25, 30, NAN})) ==
        "f32[2,2]\n"
        "[[ 1.00, -2.25],\n"
        " [30.00,   nan]]");
  CHECK(print(pair(cpu)) == "f32[2]\n[1.0, 2.0]");
  CHECK(print(floats(cpu, {2}, {2.0F / 3, -INFINITY}), 2) == "f32[2]\n[0.67, -inf]");
  CHECK(print(floats(cpu, {2}, {1.5e-7, 3e38})) == "f32[2]\n[1.5e-07, 3.0e+38]");
}

TEST_CASE_FIXTURE(OnCpu, "small floats show their significant digits") {
  CHECK(print(tn_scalar(cpu, 0.00012345678)) == "f64[] 1.2346e-04");
  CHECK(print(tn_scalar(cpu, 0.00012345678), 12) == "f64[] 0.00012345678");
  CHECK(print(floats(cpu, {2}, {1, 0.00045678})) == "f32[2]\n[1.0000e+00, 4.5678e-04]");
  CHECK(print(floats(cpu, {2}, {0.001, 0.0025})) == "f32[2]\n[0.0010, 0.0025]");
}

TEST_CASE_FIXTURE(OnCpu, "each category of element has its notation") {
  uint64_t largest = UINT64_MAX;
  CHECK(print(tn_from_host(cpu, TN_U64, nullptr, 0, &largest, 8)) == "u64[] 18446744073709551615");
  CHECK(print(tn_scalar_int(cpu, -3)) == "i64[] -3");
  CHECK(print(tn_cast(cpu, counting(cpu, {2}), TN_BOOL)) == "bool[2]\n[false,  true]");
  CHECK(print(tn_complex(cpu, pair(cpu), floats(cpu, {2}, {0.5, -1}))) ==
        "complex64[2]\n[1.0+0.5i, 2.0-1.0i]");
}

TEST_CASE_FIXTURE(OnCpu, "blocks are set apart, and long rows wrap") {
  CHECK(print(counting(cpu, {2, 2, 1})) == "i32[2,2,1]\n[[[0],\n  [1]],\n\n [[2],\n  [3]]]");
  CHECK(print(counting(cpu, {22})) ==
        "i32[22]\n"
        "[ 0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19,\n"
        " 20, 21]");
}

TEST_CASE_FIXTURE(OnCpu, "a large tensor is shown by its edges") {
  CHECK(print(counting(cpu, {100, 100})) ==
        "i32[100,100]\n"
        "[[   0,    1,    2, ...,   97,   98,   99],\n"
        " [ 100,  101,  102, ...,  197,  198,  199],\n"
        " [ 200,  201,  202, ...,  297,  298,  299],\n"
        " ...,\n"
        " [9700, 9701, 9702, ..., 9797, 9798, 9799],\n"
        " [9800, 9801, 9802, ..., 9897, 9898, 9899],\n"
        " [9900, 9901, 9902, ..., 9997, 9998, 9999]]");
}

TEST_CASE_FIXTURE(OnCpu, "a tensor with only short axes is cut down too") {
  CHECK(print(counting(cpu, {3, 2}), 4, 5) == "i32[3,2]\n[[0, 1],\n ...]");
  CHECK(print(counting(cpu, {3, 2}), 4, 1) == "i32[3,2]\n[[0, ...],\n ...]");
}

TEST_CASE_FIXTURE(OnCpu, "a tensor with no elements or no value gives its type") {
  int64_t batch = 0;
  REQUIRE(tn_symbol("batch", &batch) == 0);
  CHECK(print(floats(cpu, {1 << 30, 0}, {})) == "f32[1073741824,0] []");
  CHECK(print(tn_neg(cpu, tn_placeholder(cpu, TN_F32, &batch, 1))) == "f32[batch]");
}

TEST_CASE_FIXTURE(OnCpu, "a precision or a limit that makes no sense is an error") {
  CHECK(code_of(tn_to_text(cpu, pair(cpu), 18, 1000)) == TN_INVALID_ARGUMENT);
  CHECK(code_of(tn_to_text(cpu, pair(cpu), 4, 0)) == TN_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace tenon::testing
