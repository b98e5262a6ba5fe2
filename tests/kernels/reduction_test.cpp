#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "loop_reference.h"

using namespace tenon;
using namespace tenon::cpu::loop_rig;

namespace {

using enum Combiner;
using enum DType;

constexpr std::array kTypes = {kI32, kI64, kU64, kF32, kF64};

// Short and long rows, narrow and wide columns, and lengths of one, two and three rounds.
constexpr std::array<Extent, 13> kExtents = {{{1, 1, 1},
                                              {5, 3, 1},
                                              {301, 10, 1},
                                              {3, 213, 1},
                                              {2, 4099, 1},
                                              {1, 7, 3},
                                              {150, 5, 3},
                                              {2, 65, 19},
                                              {1, 4100, 2},
                                              {2, 30, 83},
                                              {1, 3, 2500},
                                              {2, 3, 1500},
                                              {3, 1, 5}}};

int64_t count_of(const Extent& extent) { return extent.outer * extent.length * extent.inner; }

Bench reducing(const Extent& extent, const Shape& shape = {}) {
  Bench bench(shape.empty() ? Shape{count_of(extent)} : shape);
  bench.group.loop.extent = extent;
  return bench;
}

// The terms of each result.
std::vector<Column> lines_of(const Column& terms, const Extent& extent) {
  std::vector<Column> lines(extent.outer * extent.inner);
  for (int64_t i = 0; i < count_of(extent); ++i) {
    lines[i / (extent.length * extent.inner) * extent.inner + i % extent.inner].push_back(terms[i]);
  }
  return lines;
}

// The index of the first NaN, or else of the first extreme.
Bits search(DType dtype, Combiner combiner, const Column& line) {
  size_t best = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    long double value = value_of(dtype, line[i]);
    if (std::isnan(value)) return i;
    if (combiner == kMax ? value > value_of(dtype, line[best])
                         : value < value_of(dtype, line[best]))
      best = i;
  }
  return best;
}

// For terms that give the same in any order.
Column combined(DType dtype, Combiner combiner, const Column& terms, const Extent& extent) {
  Column results;
  for (const Column& line : lines_of(terms, extent)) {
    Bits wrapping = combiner == kSum ? 0 : 1;
    auto real = static_cast<long double>(wrapping);
    for (Bits term : line) {
      wrapping = combiner == kSum ? wrapping + term : wrapping * term;
      real = combiner == kSum ? real + value_of(dtype, term) : real * value_of(dtype, term);
    }
    if (combiner == kMax || combiner == kMin) {
      results.push_back(line[search(dtype, combiner, line)]);
    } else if (is_float(dtype)) {
      results.push_back(bits_of(dtype, static_cast<double>(real)));
    } else {
      results.push_back(dtype == kI32 ? static_cast<uint32_t>(wrapping) : wrapping);
    }
  }
  return results;
}

// Odd integers, whose products never reach 0, or floats that add and multiply exactly.
Column exact_terms(DType dtype, int64_t count, Random& random) {
  Column terms = random_bits(dtype, count, random);
  for (Bits& term : terms) {
    double size = term / 2 % 128 == 0 ? 2 : 1;
    term = is_float(dtype) ? bits_of(dtype, term % 2 == 0 ? size : -size) : term | 1;
  }
  return terms;
}

Column arg_reduced(Simd level, DType dtype, Combiner combiner, const Column& terms,
                   const Extent& extent) {
  Bench bench;
  bench.group = {Primitive::kArgReduce,
                 pack(attr::ArgReduce{combiner, 1}),
                 {bench.operand(dtype, terms, {extent.outer, extent.length, extent.inner})},
                 {bench.blank(kI64, {extent.outer, extent.inner})},
                 {}};
  bench.run(level, 2);
  return bench.read(bench.group.results[0].slot);
}

}  // namespace

TEST_EACH_LEVEL("each combiner reduces each type over any extent") {
  Random random(1);
  for (DType dtype : kTypes) {
    for (const Extent& extent : kExtents) {
      Column terms = exact_terms(dtype, count_of(extent), random);
      Bench bench = reducing(extent);
      int32_t value = bench.load(dtype, terms);
      for (Combiner combiner : {kSum, kProd, kMax, kMin}) bench.reduce(value, combiner);
      bench.run(level);
      for (const Reduction& reduction : bench.group.loop.reductions) {
        INFO(concat(name(reduction.combiner), " ", dtype, " of length ", extent.length));
        Column expected = combined(dtype, reduction.combiner, terms, extent);
        CHECK(first_difference(dtype, bench.read(reduction.slot), expected) == -1);
      }
    }
  }
}

TEST_EACH_LEVEL("one loop stores and reduces several values, from loads of any strides") {
  Random random(2);
  for (const Extent& extent : kExtents) {
    auto [outer, length, inner] = extent;
    Shape shape = {outer, length, inner};
    Bench bench = reducing(extent, shape);
    Column elements = exact_terms(kF32, count_of(extent), random);
    int32_t turned = bench.load(bench.operand(kF32, elements, shape, {1, outer, outer * length}));
    int32_t spread = bench.load(bench.operand(kF32, elements, shape, {0, 1, 0}));
    int32_t product = bench.apply(Opcode::kMul, turned, spread);
    bench.reduce(product, kSum);
    bench.store(product);
    bench.reduce(bench.load({0, 0, kI64, shape, {7, -1, 3}}, Opcode::kIndex), kMin);
    bench.run(level);
    check_stores(bench);
    std::vector<Column> values = evaluate(bench);
    for (const auto& [combiner, value, slot, offset] : bench.group.loop.reductions) {
      DType dtype = bench.dtype_of(value);
      CHECK(first_difference(dtype, bench.read(slot),
                             combined(dtype, combiner, values[value], extent)) == -1);
    }
  }
}

TEST_EACH_LEVEL("a sum's bits depend on neither the threads nor what is fused with it") {
  Random random(3);
  for (Extent extent : {Extent{1, 150001, 1}, {301, 499, 1}, {1, 301, 499}, {2, 31, 2501}}) {
    Column terms = random_values(kF32, count_of(extent), -1, 1, random);
    Bench plain = reducing(extent);
    uint32_t expected = plain.reduce(plain.load(kF32, terms), kSum);
    plain.run(level);
    Bench fused = reducing(extent, {extent.outer, extent.length, extent.inner});
    uint32_t got = fused.reduce(fused.cast(fused.cast(fused.load(kF32, terms), kF64), kF32), kSum);
    for (int threads : {1, 2, 7}) {
      fused.run(level, threads);
      CHECK((fused.read(got) == plain.read(expected)));
    }
  }
}

TEST_EACH_LEVEL("long sums stay accurate") {
  for (Extent extent : {Extent{1, 1 << 25, 1}, {1, 1 << 22, 2}}) {
    Bench bench = reducing(extent);
    uint32_t ones = bench.reduce(bench.splat(kF32, bits_of(kF32, 1)), kSum);
    uint32_t tenths = bench.reduce(bench.splat(kF32, bits_of(kF32, 0.1)), kSum);
    bench.run(level, 2);
    CHECK(value_of(kF32, bench.read(ones)[0]) == extent.length);
    CHECK(std::abs(value_of(kF32, bench.read(tenths)[0]) / (0.1L * extent.length) - 1) < 1e-5);
  }
}

TEST_CASE("a reduction counts past 2^31 elements") {
  constexpr int64_t kCount = (int64_t{1} << 31) + 5;
  Bench bench = reducing({1, kCount, 1});
  uint32_t last = bench.reduce(bench.load({0, 0, kI64, {kCount}, {1}}, Opcode::kIndex), kMax);
  bench.run(cpu::best_level(), 2);
  CHECK(bench.read(last) == Column{kCount - 1});
}

TEST_EACH_LEVEL("reducing nothing gives the identity") {
  Bench bench = reducing({2, 0, 9});
  int32_t value = bench.load(kF32, {});
  std::array identities = {0.0, 1.0, -double{INFINITY}, double{INFINITY}};
  for (Combiner combiner : {kSum, kProd, kMax, kMin}) bench.reduce(value, combiner);
  bench.run(level);
  for (size_t i = 0; const Reduction& reduction : bench.group.loop.reductions) {
    CHECK((bench.read(reduction.slot) == Column(18, bits_of(kF32, identities[i++]))));
  }
}

TEST_EACH_LEVEL("NaN wins a maximum, a minimum and their searches from any position") {
  constexpr int64_t kLength = 83;
  for (DType dtype : {kF32, kF64}) {
    // Line i has NaN at i and at its end, whether the lines are rows or columns.
    Column terms(kLength * kLength, bits_of(dtype, 2));
    Column indices;
    for (int64_t i = 0; i < kLength; ++i) {
      for (int64_t at : {i * kLength + i, i * kLength + kLength - 1, (kLength - 1) * kLength + i}) {
        terms[at] = bits_of(dtype, NAN);
      }
      indices.push_back(i == kLength - 1 ? 0 : i);
    }
    for (Extent extent : {Extent{kLength, kLength, 1}, {1, kLength, kLength}}) {
      for (Combiner combiner : {kMax, kMin}) {
        Bench bench = reducing(extent);
        uint32_t slot = bench.reduce(bench.load(dtype, terms), combiner);
        bench.run(level);
        CHECK(first_difference(dtype, bench.read(slot), Column(kLength, bits_of(dtype, NAN))) ==
              -1);
        CHECK((arg_reduced(level, dtype, combiner, terms, extent) == indices));
      }
    }
  }
}

TEST_EACH_LEVEL("a search finds the first extreme") {
  Random random(4);
  for (DType dtype : kTypes) {
    for (const Extent& extent : kExtents) {
      // Ties, the ends of the range, and values that are all below 0.
      for (const Column& terms : {exact_terms(dtype, count_of(extent), random),
                                  Column(count_of(extent), bits_of(dtype, -INFINITY)),
                                  random_values(dtype, count_of(extent), -1e6, -1, random)}) {
        Combiner combiner = random() % 2 == 0 ? kMax : kMin;
        Column expected;
        for (const Column& line : lines_of(terms, extent))
          expected.push_back(search(dtype, combiner, line));
        CHECK((arg_reduced(level, dtype, combiner, terms, extent) == expected));
      }
    }
  }
}
