#include <algorithm>
#include <cfenv>
#include <numeric>

#include "backend/cpu/loop/loop_runner.h"
#include "base/error.h"
#include "base/os.h"
#include "loop_reference.h"
#include "plan/packed_cache.h"

using namespace tenon;
using namespace tenon::cpu;
using namespace tenon::cpu::loop_rig;

namespace {

using enum DType;
using enum Opcode;

constexpr std::array kComputeTypes = {kBool, kI32, kI64, kU64, kF32, kF64};
constexpr std::array kRealTypes = {kBool, kI8,  kI16, kI32,  kI64, kU8, kU16,
                                   kU32,  kU64, kF16, kBf16, kF32, kF64};

// The operations of a type whose results are fixed to the bit.
std::vector<Opcode> exact_opcodes(DType dtype) {
  std::vector opcodes = {kMaximum, kMinimum, kEqual, kNotEqual, kLess, kLessEqual};
  auto add = [&](std::initializer_list<Opcode> more) { opcodes.insert(opcodes.end(), more); };
  if (dtype != kBool) add({kNeg, kAbs, kRelu, kAdd, kSub, kMul, kFloorDivide, kRemainder});
  if (is_integer(dtype)) add({kPow, kShiftLeft, kShiftRight});
  if (is_float(dtype)) {
    add({kSqrt, kFloor, kCeil, kRound, kTrunc, kDiv, kCopySign});
  } else {
    add({kNot, kAnd, kOr, kXor});
  }
  return opcodes;
}

// Makes the loop's lanes 8 bytes wide.
void widen(Bench& bench) { bench.store(bench.splat(kF64, 1)); }

// The same value, but in the accumulator or a temporary.
int32_t computed(Bench& bench, int32_t value) { return bench.cast(value, bench.dtype_of(value)); }

template <class List>
auto pick(const List& list, Random& random) {
  return list[random() % list.size()];
}

// Any order of axes, with some broadcast, reversed or stepped.
Strides random_strides(const Shape& shape, Random& random) {
  std::vector<size_t> order;
  for (size_t axis = shape.size(); axis-- > 0;) order.push_back(axis);
  if (random() % 3 == 0) std::ranges::shuffle(order, random);
  Strides strides(shape.size());
  int64_t span = 1;
  for (size_t axis : order) {
    int64_t step = pick(std::array{1, 1, 1, 1, 0, 0, -1, 2}, random);
    strides[axis] = span * step;
    if (step != 0) span *= shape[axis] * std::abs(step);
  }
  return strides;
}

int32_t random_load(Bench& bench, DType dtype, Random& random) {
  const Shape& shape = bench.group.loop.shape;
  Strides strides = random_strides(shape, random);
  if (dtype == kI64 && random() % 2 == 0) return bench.load({0, -5, kI64, shape, strides}, kIndex);
  Column elements = random_values(dtype, span_of(shape, strides), -9, 9, random);
  return bench.load(bench.operand(dtype, elements, shape, strides));
}

// Adds `count` operations on what the loop has so far and on new loads, and stores some of them.
void add_random_code(Bench& bench, std::span<const DType> types, int count, Random& random) {
  auto operand = [&](DType dtype) {
    auto known = static_cast<int32_t>(bench.group.loop.code.size());
    int32_t value = known - 1;
    if (known == 0 || random() % 4 == 0) {
      value = random_load(bench, pick(types, random), random);
    } else if (random() % 2 == 0) {
      value = static_cast<int32_t>(random() % known);
    }
    return bench.dtype_of(value) == dtype ? value : bench.cast(value, dtype);
  };
  for (int i = 0; i < count; ++i) {
    DType dtype = compute_type(pick(types, random));
    Opcode opcode = random() % 6 == 0 ? kSelect : pick(exact_opcodes(dtype), random);
    // A NaN's sign is not fixed, and kCopySign would show it.
    if (opcode == kCopySign) opcode = kAdd;
    int32_t a = operand(opcode == kSelect ? kBool : dtype);
    int32_t b = arity(opcode) > 1 ? operand(dtype) : 0;
    int32_t value = bench.apply(opcode, a, b, arity(opcode) > 2 ? operand(dtype) : 0);
    if (i == count - 1 || random() % 3 == 0) bench.store(value, random() % 4 == 0 ? 2 : 1);
  }
}

// Runs the loop as an epilogue, on tiles of at most rows x columns.
void run_in_tiles(Bench& bench, Simd level, const Column& anchor, int64_t pitch, int64_t rows,
                  int64_t columns) {
  LoopRunner runner(bench.group.loop, pitch, level);
  Array workspace(kU8, Column(runner.workspace_bytes(), 0xFF));
  std::vector<std::byte*> addresses = bench.reset();
  Bindings bindings{addresses, {}};
  Workers workers;
  PackedCache packed;
  Plan plan;
  Launch launch{plan, bindings, workers, 1, packed, nullptr, nullptr, 0};
  int64_t all_rows = std::ssize(anchor) / pitch;
  for (int64_t row = 0; row < all_rows; row += rows) {
    for (int64_t column = 0; column < pitch; column += columns) {
      Block block{row, std::min(rows, all_rows - row), column, std::min(columns, pitch - column)};
      block.tile_stride = block.columns + 3;
      Column elements((block.rows - 1) * block.tile_stride + block.columns);
      for (int64_t r = 0; r < block.rows; ++r) {
        std::copy_n(&anchor[(row + r) * pitch + column], block.columns,
                    &elements[r * block.tile_stride]);
      }
      Array tile(kF32, elements);
      block.tile = tile.data();
      runner.run(launch, workspace.data(), block);
    }
  }
}

}  // namespace

TEST_EACH_LEVEL("each exact operation is right on every pair of edge values") {
  for (DType dtype : kComputeTypes) {
    Column edges = edge_values(dtype);
    Bench bench({std::ssize(edges), std::ssize(edges)});
    int32_t a = bench.load(bench.operand(dtype, edges, bench.group.loop.shape, {1, 0}));
    int32_t b = bench.load(bench.operand(dtype, edges, bench.group.loop.shape, {0, 1}));
    for (Opcode opcode : exact_opcodes(dtype)) bench.store(bench.apply(opcode, b, a));
    bench.run(level);
    check_stores(bench);
  }
}

TEST_EACH_LEVEL("an operation gives the same wherever its operands lie, in either lane width") {
  constexpr int64_t kEveryForm = 128 + 64 + 32 + 3;
  Random random(1);
  for (DType dtype : kComputeTypes) {
    for (bool wide : {false, true}) {
      Bench bench({kEveryForm});
      int32_t a = bench.load(dtype, random_values(dtype, kEveryForm, -9, 9, random));
      int32_t b = bench.load(dtype, random_values(dtype, kEveryForm, -9, 9, random));
      int32_t one = bench.splat(dtype, bits_of(dtype, 3));
      for (Opcode opcode : exact_opcodes(dtype)) {
        for (int32_t other : {a, b, one, computed(bench, b)}) {
          bench.store(bench.apply(opcode, computed(bench, a), other));
          if (arity(opcode) == 2) bench.store(bench.apply(opcode, other, computed(bench, a)));
        }
        bench.store(bench.apply(opcode, a, a));
      }
      for (int32_t if_true : {a, one}) {
        for (int32_t if_false : {b, bench.splat(dtype, 0)}) {
          bench.store(bench.apply(kSelect, bench.apply(kLess, b, a), if_true, if_false));
        }
      }
      if (wide) widen(bench);
      bench.run(level);
      check_stores(bench);
    }
  }
}

TEST_EACH_LEVEL("a row of any length is computed up to its end, and no further") {
  Random random(8);
  for (int64_t length = 1; length <= 132; ++length) {
    for (DType dtype : {kU8, kF16, kF32, kF64}) {
      Bench bench({length});
      DType wide = compute_type(dtype);
      int32_t a = bench.cast(bench.load(dtype, random_values(dtype, length, 0, 9, random)), wide);
      int32_t b = bench.load(wide, random_values(wide, length, 1, 9, random));
      int32_t sum = bench.apply(kAdd, a, b);
      int32_t product = bench.apply(kMul, a, b);
      int32_t remainder = bench.apply(kRemainder, product, sum);
      bench.store(bench.cast(bench.apply(kMaximum, remainder, sum), dtype));
      bench.store(bench.apply(kSub, product, remainder));
      bench.run(level);
      check_stores(bench);
    }
  }
}

TEST_EACH_LEVEL("float remainders and floored quotients are exact at any scale") {
  Random random(2);
  for (DType dtype : {kF32, kF64}) {
    for (double largest : {10.0, 1e7, 1e15}) {
      Bench bench({2001});
      int32_t a = bench.load(dtype, random_values(dtype, 2001, -largest, largest, random));
      int32_t b = bench.load(dtype, random_values(dtype, 2001, -3, 3, random));
      bench.store(bench.apply(kRemainder, a, b));
      bench.store(bench.apply(kFloorDivide, a, b));
      bench.run(level);
      check_stores(bench);
    }
  }
}

TEST_EACH_LEVEL("every real type casts to every other as a scalar does") {
  Random random(3);
  for (DType from : kRealTypes) {
    Column values = edge_values(from);
    for (Bits bits : random_bits(from, 300, random)) values.push_back(bits);
    for (Bits bits : random_values(from, 300, -300, 300, random)) values.push_back(bits);
    // Just past a tie of f32, by less than f64 holds.
    if (size_of(from) == 8)
      values.insert(values.end(), {0x1000001000000001, 0x8000008000000001, 0xEFFFFFEFFFFFFFFF});
    for (DType to : kRealTypes) {
      for (bool wide : {false, true}) {
        Bench bench({std::ssize(values)});
        int32_t cast = bench.cast(bench.load(from, values), to);
        bench.store(cast);
        bench.store(bench.cast(cast, compute_type(to)));
        bench.store(bench.cast(bench.splat(from, values.back()), to));
        if (wide) widen(bench);
        bench.run(level);
        check_stores(bench);
      }
    }
  }
}

TEST_EACH_LEVEL("every half widens exactly, and floats round to the nearest even half") {
  for (DType half : {kF16, kBf16}) {
    Column halves(1 << 16);
    std::iota(halves.begin(), halves.end(), 0);
    Column near_ties(halves.size());
    for (Bits i : halves) {
      auto middle = static_cast<double>(value_of(half, i) + value_of(half, i ^ 1)) / 2;
      near_ties[i] = static_cast<uint32_t>(bits_of(kF32, middle) + i % 3 - 1);
    }
    Bench bench({1 << 16});
    bench.store(bench.cast(bench.load(half, halves), kF32));
    bench.store(bench.cast(bench.load(kF32, near_ties), half));
    bench.run(level);
    check_stores(bench);
  }
}

TEST_EACH_LEVEL("random loops over any strides match the reference") {
  constexpr std::array kNarrowTypes = {kF32, kF32, kF32, kBool, kI32, kF16, kU8};
  const std::vector<Shape> shapes = {{1},
                                     {7},
                                     {213},
                                     {5, 3},
                                     {3, 64},
                                     {2, 531},
                                     {37, 41},
                                     {300, 2},
                                     {3, 2, 128},
                                     {4, 5, 6},
                                     {2, 3, 19, 17},
                                     {2, 2, 23, 25},
                                     {3, 2, 2, 3, 2, 2, 3}};
  Random random(4);
  for (const Shape& shape : shapes) {
    for (int round = 0; round < 8; ++round) {
      Bench bench(shape);
      add_random_code(bench, round % 2 == 0 ? std::span<const DType>(kNarrowTypes) : kRealTypes, 12,
                      random);
      bench.run(level);
      check_stores(bench);
    }
  }
}

TEST_EACH_LEVEL("a large loop is cut into pieces that cover it once") {
  Random random(5);
  for (const Shape& shape : std::vector<Shape>{{70001}, {131, 523}, {3, 37, 701}, {9001, 7}}) {
    Bench bench(shape);
    Operand total =
        bench.operand(kF32, random_values(kF32, element_count(shape), -9, 9, random), shape);
    int32_t sum = bench.load(total);
    for (int i = 0; i < 3; ++i) sum = bench.apply(kAdd, sum, random_load(bench, kF32, random));
    bench.group.loop.stores.push_back({sum, total.slot, 0});
    bench.run(level, 7);
    check_stores(bench);
  }
}

TEST_EACH_LEVEL("stores may overwrite the loads") {
  Random random(6);
  for (int64_t count : {1, 213}) {
    Bench bench({count});
    std::vector<Operand> arrays;
    std::vector<int32_t> values;
    for (int i = 0; i < 4; ++i) {
      arrays.push_back(bench.operand(kF32, random_values(kF32, count, -9, 9, random), {count}));
      values.push_back(bench.load(arrays.back()));
    }
    int32_t early = bench.apply(kNeg, values[2]);
    int32_t late = bench.apply(kSub, bench.apply(kAbs, values[2]), values[3]);
    bench.group.loop.stores = {{values[0], arrays[1].slot, 0},
                               {values[1], arrays[0].slot, 0},
                               {early, arrays[3].slot, 0},
                               {late, arrays[2].slot, 0}};
    bench.run(level);
    check_stores(bench);
  }
}

TEST_EACH_LEVEL("a loop may keep thousands of values alive") {
  Random random(7);
  Bench bench({77});
  int32_t step = bench.load(kF64, random_values(kF64, 77, -1, 1, random));
  std::vector<int32_t> values = {step};
  while (values.size() < 3000) values.push_back(bench.apply(kAdd, values.back(), step));
  int32_t total = step;
  for (; !values.empty(); values.pop_back()) total = bench.apply(kSub, values.back(), total);
  bench.store(total);
  bench.run(level);
  check_stores(bench);
}

TEST_CASE("a loop too large for every cache stores each element") {
  for (DType dtype : {kF32, kF64}) {
    // The arrays end at a page, so one more element leaves them unaligned.
    int64_t count = 17 * os::level2_cache_bytes() / size_of(dtype);
    for (int64_t more : {0, 1}) {
      Column numbers(count + more);
      std::iota(numbers.begin(), numbers.end(), bits_of(dtype, 1));
      Bench bench({count + more});
      uint32_t result = bench.store(bench.apply(kAbs, bench.load(dtype, numbers)));
      for (Simd level : kLevels) {
        if (!is_supported(level) || (more == 1 && level != best_level())) continue;
        bench.run(level, 2);
        CHECK((bench.read(result) == numbers));
      }
    }
  }
}

TEST_EACH_LEVEL("an epilogue computes exactly its blocks") {
  struct Case {
    Shape shape;
    int64_t pitch;
  };
  Random random(8);
  for (const auto& [shape, pitch] : std::vector<Case>{{{13, 150}, 150},
                                                      {{3, 7, 70}, 70},
                                                      {{2, 5, 9, 11}, 99},
                                                      {{900}, 100},
                                                      {{17, 1}, 1},
                                                      {{10}, 10}}) {
    for (int round = 0; round < 4; ++round) {
      Column anchor = random_values(kF32, element_count(shape), -9, 9, random);
      Bench bench(shape);
      int32_t value = bench.load({0, 0, kF32, {}, {}}, kAnchor);
      bench.store(bench.apply(kAdd, value, random_load(bench, kF32, random)));
      add_random_code(bench, std::array{kF32, round == 0 ? kI64 : kF32}, 4, random);
      run_in_tiles(bench, level, anchor, pitch, 6, 64);
      check_stores(bench, anchor);
    }
  }
}

TEST_CASE("a run rounds to nearest, and gives the caller's mode back") {
  Bench bench({1});
  uint32_t sum = bench.store(bench.apply(kAdd, bench.splat(kF32, bits_of(kF32, 1)),
                                         bench.splat(kF32, bits_of(kF32, 1e-10))));
  std::fesetround(FE_UPWARD);
  bench.run(best_level());
  volatile float tiny = 1e-10F;
  volatile float callers_sum = 1 + tiny;
  std::fesetround(FE_TONEAREST);
  CHECK(callers_sum > 1);
  CHECK(value_of(kF32, bench.read(sum)[0]) == 1);
}

TEST_CASE("subnormals are flushed only on request") {
  Bench bench({1});
  int32_t small = bench.splat(kF32, bits_of(kF32, 0x1p-70));
  uint32_t product = bench.store(bench.apply(kMul, small, small));
  std::unique_ptr<Backend> backend = open_backend();
  for (int flush : {1, 0}) {
    backend->set_option(Option::kFlushSubnormals, flush);
    bench.run(*backend);
    CHECK(value_of(kF32, bench.read(product)[0]) == (flush == 1 ? 0 : 0x1p-140));
  }
}

TEST_CASE("a SIMD level that is unknown or absent is refused, and changes nothing") {
  std::unique_ptr<Backend> backend = open_backend();
  Simd foreign = is_supported(Simd::kNeon) ? Simd::kAvx2 : Simd::kNeon;
  CHECK_THROWS_WITH(backend->set_option(Option::kSimd, 4), "value is 4, which is not a SIMD level");
  CHECK_THROWS_AS(backend->set_option(Option::kSimd, static_cast<int64_t>(foreign)), Error);
  CHECK(backend->option(Option::kSimd) == static_cast<int64_t>(best_level()));
}
