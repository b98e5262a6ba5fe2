#include "tests/kernels/matmul_rig.h"

namespace tenon::cpu::matmul_rig {
namespace {

constexpr DType kF32 = DType::kF32;

void check_product(Rig& rig, DType dtype, const Array& a, const Array& b, int64_t batch_axes = 0,
                   int64_t inner_axes = 1) {
  IntSpan left = a.operand.shape;
  IntSpan right = b.operand.shape;
  Shape shape = left.first(left.size() - inner_axes);
  int64_t all_rows = element_count(shape);
  int64_t rows = all_rows / element_count(left.first(batch_axes));
  int64_t depth = element_count(left.last(inner_axes));
  int64_t columns = element_count(right.subspan(batch_axes + inner_axes));
  shape.append(right.subspan(batch_axes + inner_axes));
  std::vector<double> expected(all_rows * columns);
  for (int64_t row = 0; row < all_rows; ++row) {
    double* sums = &expected[row * columns];
    for (int64_t k = 0; k < depth; ++k) {
      double factor = a.values[row * depth + k];
      const double* others = &b.values[(row / rows * depth + k) * columns];
      for (int64_t column = 0; column < columns; ++column) sums[column] += factor * others[column];
    }
  }
  INFO(concat(a.operand.dtype, a.operand.shape, " by ", a.operand.strides, " times ",
              b.operand.dtype, b.operand.shape, " by ", b.operand.strides));
  rig.check(dot_group(dtype, shape, batch_axes, inner_axes), {&a, &b}, expected);
}

struct Sizes {
  int64_t rows;
  int64_t depth;
  int64_t columns;
};

// With each operand as it is and transposed.
void check_layouts(Rig& rig, Sizes sizes, DType a_dtype = kF32, DType b_dtype = kF32) {
  auto both_ways = [&](DType dtype, const Shape& shape) {
    return std::array{rig.random(dtype, shape),
                      rig.random(dtype, shape, strides_in_order(shape, {1, 0}, 3))};
  };
  auto rights = both_ways(b_dtype, {sizes.depth, sizes.columns});
  for (const Array& a : both_ways(a_dtype, {sizes.rows, sizes.depth})) {
    for (const Array& b : rights) check_product(rig, compute_type(a_dtype), a, b);
  }
}

TEST_CASE_FIXTURE(Rig, "dot: every tile height and panel width matches the definition") {
  for (Simd level : kLevels) {
    if (!is_supported(level)) MESSAGE("skipped: this processor lacks ", name(level));
  }
  for (DType dtype : {kF32, DType::kF64, DType::kI64}) {
    for (int64_t rows : {1, 2, 3, 4, 5, 6, 7, 8, 13}) {
      for (int64_t columns : {1, 2, 3, 10, 16, 23, 32, 41, 64, 69}) {
        check_layouts(*this, {rows, 19, columns}, dtype, dtype);
        if (dtype == kF32)
          check_layouts(*this, {rows, 8, columns});  // Tiles have a form for fours.
      }
    }
  }
}

TEST_CASE_FIXTURE(Rig, "dot: products of several blocks and pieces match the definition") {
  for (Sizes sizes : {Sizes{1, 300, 517},
                      {2, 4500, 37},
                      {517, 300, 1},
                      {131, 129, 10},
                      {31, 531, 130},
                      {301, 67, 581},
                      {7, 1, 9},
                      {1, 1, 9},
                      {7, 1, 1}}) {
    check_layouts(*this, sizes);
  }
  check_layouts(*this, {151, 270, 70}, DType::kF64, DType::kF64);
}

TEST_CASE_FIXTURE(Rig, "dot: operands too large for the cache match the definition") {
  check_layouts(*this, {13, 1601, 259});
  // The first is packed beforehand, and the second is split along its depth.
  check_product(*this, kF32, random(kF32, {101, 900}, {1, 101}), random(kF32, {900, 901}));
  check_product(*this, kF32, random(kF32, {201, 1100}, {1, 201}), random(kF32, {1100, 131}));
}

TEST_CASE_FIXTURE(Rig, "dot: a long inner sum that is split among pieces matches the definition") {
  for (Sizes sizes : {Sizes{1, 20011, 1}, {3, 9001, 1}, {27, 4999, 21}, {2, 9001, 5}})
    check_layouts(*this, sizes);
}

TEST_CASE_FIXTURE(Rig, "dot: half-precision operands are widened") {
  for (DType half : {DType::kF16, DType::kBf16}) {
    for (Sizes sizes : {Sizes{1, 275, 83}, {33, 275, 83}, {150, 21, 17}, {9, 40, 1}}) {
      check_layouts(*this, sizes, kF32, half);
      check_layouts(*this, sizes, half, half);
    }
  }
}

TEST_CASE_FIXTURE(Rig, "dot: tiles of every height widen packed halves to the same bits") {
  for (DType half : {DType::kF16, DType::kBf16}) {
    for (int64_t rows : {1, 2, 3, 4, 5, 6}) {
      for (int64_t depth : {3, 22}) check_layouts(*this, {rows, depth, 127}, kF32, half);
    }
  }
}

TEST_CASE_FIXTURE(Rig, "dot: a short and a tall product do not share a packing of bf16") {
  Array b = random(DType::kBf16, {9, 64});
  Array tall = random(kF32, {150, 9});
  Array top = tall;
  top.operand.shape[0] = 5;
  std::vector<double> whole = run(dot_group(kF32, {150, 64}), {&tall, &b});
  std::vector<double> first_rows(whole.begin(), whole.begin() + int64_t{5} * 64);
  for (int round = 0; round < 3; ++round) {
    CHECK((run(dot_group(kF32, {5, 64}), {&top, &b}) == first_rows));
    CHECK((run(dot_group(kF32, {150, 64}), {&tall, &b}) == whole));
  }
}

TEST_CASE_FIXTURE(Rig, "dot: strides may be zero, negative or wide") {
  for (int64_t rows : {1, 9}) {
    for (const Strides& a : {Strides{0, 1}, {1, 0}, {-21, 1}, {21, -1}, {50, 2}}) {
      for (const Strides& b : {Strides{0, 1}, {1, 0}, {-18, 1}, {1, -21}, {-1, 21}, {60, 3}}) {
        check_product(*this, kF32, random(kF32, {rows, 21}, a), random(kF32, {21, 18}, b));
      }
    }
  }
}

TEST_CASE_FIXTURE(Rig, "dot: batches may be small, permuted or broadcast") {
  for (auto [rows, depth, columns] : {Sizes{3, 4, 5}, {1, 17, 16}, {6, 9, 1}, {20, 33, 70}}) {
    Shape left{7, 11, rows, depth};
    Shape right{7, 11, depth, columns};
    Array a = random(kF32, left);
    Array b = random(kF32, right);
    check_product(*this, kF32, a, b, 2);
    check_product(*this, kF32, random(kF32, left, strides_in_order(left, {0, 2, 1, 3})),
                  random(kF32, right, strides_in_order(right, {0, 3, 1, 2})), 2);
    check_product(*this, kF32, a, random(kF32, right, {0, 0, columns, 1}), 2);
    check_product(*this, kF32, a, random(kF32, right, {depth * columns, 0, 1, depth}), 2);
    check_product(*this, kF32, a, random(kF32, right, {0, depth * columns, columns, 1}), 2);
    check_product(*this, kF32, random(kF32, left, {0, 0, depth, 1}), b, 2);
  }
  check_product(*this, kF32, random(kF32, {2, 3, 4500}), random(kF32, {2, 4500, 5}), 1);
}

TEST_CASE_FIXTURE(Rig, "dot: rows, inner sums and columns may each span several axes, or none") {
  check_product(*this, kF32, random(kF32, {2, 3, 4, 5}), random(kF32, {4, 5, 6, 7}), 0, 2);
  check_product(*this, kF32, random(kF32, {5}), random(kF32, {19}), 0, 0);
}

TEST_CASE_FIXTURE(Rig, "dot: an inner size of 0 gives zeros") {
  for (Sizes sizes : {Sizes{3, 0, 700}, {5, 0, 1}}) check_layouts(*this, sizes);
}

TEST_CASE_FIXTURE(Rig, "dot: 2^25 ones sum exactly") {
  constexpr int64_t kDepth = int64_t{1} << 25;
  Array a = random(kF32, {3, 1}, {0, 0});
  Array b = random(kF32, {1, 2}, {0, 0});
  a.set(0, 1);
  b.set(0, 1);
  a.operand.shape[1] = b.operand.shape[0] = kDepth;
  CHECK(run(dot_group(kF32, {3, 2}), {&a, &b}) == std::vector<double>(6, kDepth));
}

TEST_CASE_FIXTURE(Rig, "dot: an infinite weight reaches its own column and no other") {
  for (Simd level : kLevels) {
    if (!is_supported(level)) continue;
    backend->set_option(Option::kSimd, static_cast<int64_t>(level));
    for (DType dtype : {kF32, DType::kF16}) {
      for (const Strides& strides : {Strides{3, 1}, {1, 5}}) {
        Array a = random(kF32, {1, 5});
        Array b = random(dtype, {5, 3}, strides);
        b.set(strides[1], INFINITY);
        std::vector<double> got = run(dot_group(kF32, {1, 3}), {&a, &b});
        CHECK((std::isfinite(got[0]) && std::isinf(got[1]) && std::isfinite(got[2])));
      }
    }
  }
}

}  // namespace
}  // namespace tenon::cpu::matmul_rig
