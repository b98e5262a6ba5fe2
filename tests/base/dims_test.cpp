#include "base/dims.h"

#include <doctest/doctest.h>

#include <random>

#include "base/error.h"
#include "base/shape.h"

namespace tenon {
namespace {

TEST_CASE("numbers fold, and an expression is interned once") {
  CHECK(dims::floor_divide(-9, 4) == -3);
  CHECK(dims::max(dims::sub(2, 5), dims::mul(-2, 2)) == -3);
  int64_t n = dims::symbol("n");
  CHECK(dims::symbol("n") == n);
  CHECK(dims::fresh_symbol("n") != dims::fresh_symbol("n"));
  CHECK(dims::add(n, 1) == dims::add(n, 1));
}

TEST_CASE("equal sizes have one normal form") {
  using namespace dims;
  int64_t n = symbol("n");
  int64_t m = symbol("m");
  CHECK(add(n, 1) == add(1, n));
  CHECK(floor_divide(mul(2, n), 2) == n);
  CHECK(sub(add(n, m), n) == m);
  CHECK(floor_divide(add(mul(4, n), 3), 2) == add(mul(2, n), 1));
  CHECK(floor_divide(mul(mul(add(n, 1), add(m, 2)), 6), mul(add(m, 2), 3)) == add(mul(n, 2), 2));
  CHECK(max(add(n, m), n) == add(m, n));
  CHECK(min(n, m) == min(m, n));
  CHECK(min(INT64_MAX, n) == n);
  CHECK(to_string(sub(5, mul(n, 3))) == "(5 - 3 * n)");
}

TEST_CASE("simplifying changes the value of no expression") {
  using Operation = int64_t (*)(int64_t, int64_t);
  const Operation operations[] = {dims::add, dims::sub, dims::mul,
                                  dims::min, dims::max, dims::floor_divide};
  std::mt19937 random(1);  // NOLINT(cert-msc*)
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<int64_t> symbolic = {dims::symbol("n"), dims::symbol("m"), 1, 2, 6, -3};
    std::vector<int64_t> plain = symbolic;
    dims::Sizes sizes;
    for (int i : {0, 1}) sizes.bind(symbolic[i], plain[i] = static_cast<int64_t>(random() % 9));
    while (plain.size() < 18 && std::abs(plain.back()) < 100'000) {
      size_t a = random() % plain.size();
      size_t b = random() % plain.size();
      Operation operation = operations[random() % (plain[b] == 0 ? 5 : 6)];
      plain.push_back(operation(plain[a], plain[b]));
      symbolic.push_back(operation(symbolic[a], symbolic[b]));
      REQUIRE_MESSAGE(sizes.resolve(symbolic.back()) == plain.back(),
                      sizes.explain(symbolic.back()));
    }
  }
}

TEST_CASE("an expression resolves, and explains itself by its symbols") {
  int64_t n = dims::symbol("n");
  int64_t half = dims::floor_divide(dims::add(n, 1), 2);
  int64_t limit = dims::fresh_symbol("m");
  half = dims::min(half, limit);
  dims::Sizes sizes;
  sizes.bind(n, 7);
  CHECK_THROWS_WITH(sizes.resolve(half), "no input gives a size to the symbol m");
  sizes.bind(limit, 9);
  CHECK(sizes.explain(half) == "min(((n + 1) // 2), m) = 4 with n = 7, m = 9");
}

TEST_CASE("a deep expression takes no stack, and a shared one no exponential time") {
  int64_t n = dims::symbol("n");
  int64_t deep = dims::sub(n, dims::symbol("m"));
  for (int i = 0; i < 100'000; ++i) deep = dims::add(dims::max(deep, dims::sub(0, deep)), 1);
  dims::Sizes sizes;
  sizes.bind(n, 7);
  sizes.bind(dims::symbol("m"), 2);
  CHECK(sizes.resolve(deep) == 100'005);
  CHECK(dims::to_string(deep).size() < 300);
}

TEST_CASE("size arithmetic that overflows, or strays among the ids, is refused") {
  CHECK_THROWS_AS(dims::add(INT64_MAX, 1), Error);
  CHECK_THROWS_AS(dims::floor_divide(INT64_MIN, -1), Error);
  CHECK_THROWS_AS(dims::floor_divide(1, 0), Error);
  CHECK_THROWS_AS(dims::mul(-(int64_t{1} << 30), int64_t{1} << 20), Error);
  CHECK_THROWS_AS(dims::validate(dims::kFirstId), Error);
}

TEST_CASE("a shape is held to the limits on rank and bytes, even with a size of 0") {
  constexpr int64_t kHuge = int64_t{1} << 40;
  CHECK_NOTHROW(validate_shape(DType::kU8, Shape{kHuge, 1 << 16}));
  CHECK_THROWS_AS(validate_shape(DType::kF16, Shape{kHuge, 1 << 16}), Error);
  CHECK_THROWS_AS(validate_shape(DType::kU8, Shape{0, kHuge, kHuge}), Error);
  CHECK_THROWS_WITH(validate_shape(DType::kU8, Shape(33, 1)), "rank 33 is past the limit of 32");
  CHECK_THROWS_WITH(validate_shape(DType::kU8, Shape{-1}), "the size -1 is negative");
}

}  // namespace
}  // namespace tenon
