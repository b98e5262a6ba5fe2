#include "base/dims.h"

#include <doctest/doctest.h>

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
  CHECK(dims::add(n, 1) != dims::add(1, n));
  CHECK(dims::mul(n, 1) == n);
}

TEST_CASE("an expression resolves, and explains itself by its symbols") {
  int64_t n = dims::symbol("n");
  int64_t half = dims::min(dims::floor_divide(dims::add(n, 1), 2), dims::symbol("m"));
  dims::Sizes sizes;
  sizes.bind(n, 7);
  CHECK_THROWS_WITH(sizes.resolve(half), "no input gives a size to the symbol m");
  sizes.bind(dims::symbol("m"), 9);
  CHECK(sizes.explain(half) == "min(((n + 1) // 2), m) = 4 with n = 7, m = 9");
}

TEST_CASE("a deep expression takes no stack, and a shared one no exponential time") {
  int64_t n = dims::symbol("n");
  int64_t deep = n;
  for (int i = 0; i < 100'000; ++i) deep = dims::max(dims::add(deep, 1), deep);
  dims::Sizes sizes;
  sizes.bind(n, 5);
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
