#include <algorithm>
#include <cmath>

#include "loop_rig.h"

using namespace tenon;
using namespace tenon::cpu::loop_rig;

namespace {

using enum DType;
using Reals = std::vector<long double>;

constexpr std::array<int64_t, 8> kLengths = {1, 3, 10, 16, 37, 64, 213, 4099};
constexpr double kEpsilon = 1e-3;

Reals reals_of(DType dtype, const Column& elements) {
  Reals reals;
  for (Bits element : elements) reals.push_back(value_of(dtype, element));
  return reals;
}

// The largest error over max(floor, the expected size), in units of the type's epsilon.
double error_of(DType dtype, const Column& got, const Reals& expected, long double floor) {
  REQUIRE(got.size() == expected.size());
  long double worst = 0;
  for (size_t i = 0; i < got.size(); ++i) {
    long double error =
        std::abs(value_of(dtype, got[i]) - expected[i]) / std::max(floor, std::abs(expected[i]));
    if (std::isnan(error)) return INFINITY;
    worst = std::max(worst, error);
  }
  return static_cast<double>(worst / (dtype == kF32 ? 0x1p-23 : 0x1p-52));
}

Bench softmax(Primitive primitive, DType dtype, const Column& x, int64_t length) {
  Bench bench;
  Shape shape = {std::ssize(x) / length, length};
  bench.group = {primitive,
                 pack(attr::Along{1}),
                 {bench.operand(dtype, x, shape)},
                 {bench.blank(dtype, shape)},
                 {}};
  return bench;
}

Bench norm(Primitive primitive, DType dtype, const Column& x, int64_t length, const Column& weight,
           const Column& bias) {
  Bench bench;
  int64_t rows = std::ssize(x) / length;
  bench.group = {
      primitive,
      pack(attr::Affine{!weight.empty(), !bias.empty()}),
      {bench.operand(dtype, x, {rows, length}), bench.operand(kF64, {bits_of(kF64, kEpsilon)}, {})},
      {bench.blank(dtype, {rows, length}), bench.blank(dtype, {rows, 1})},
      {}};
  for (const Column& parameter : {weight, bias}) {
    if (!parameter.empty()) bench.group.inputs.push_back(bench.operand(dtype, parameter, {length}));
  }
  if (primitive == Primitive::kLayerNorm)
    bench.group.results.push_back(bench.blank(dtype, {rows, 1}));
  return bench;
}

Column result(Bench& bench, Simd level, int threads = 1) {
  bench.run(level, threads);
  return bench.read(bench.group.results[0].slot);
}

Reals exact_log_softmax(Reals x, int64_t length) {
  for (auto row = x.begin(); row != x.end(); row += length) {
    long double sum = 0;
    for (long double value : std::span(row, length)) sum += std::exp(value - *row);
    long double first = *row;
    for (long double& value : std::span(row, length)) value = value - first - std::log(sum);
  }
  return x;
}

// The result before any weight or bias, the scales and the means.
std::array<Reals, 3> exact_norm(Reals x, int64_t length, bool is_centered) {
  Reals scales;
  Reals means;
  for (auto row = x.begin(); row != x.end(); row += length) {
    long double mean = 0;
    long double variance = 0;
    for (long double value : std::span(row, length)) mean += is_centered ? value : 0;
    mean /= length;
    for (long double value : std::span(row, length))
      variance += (value - mean) * (value - mean) / length;
    scales.push_back(1 / std::sqrt(variance + kEpsilon));
    means.push_back(mean);
    for (long double& value : std::span(row, length)) value = (value - mean) * scales.back();
  }
  return {x, scales, means};
}

}  // namespace

TEST_EACH_LEVEL("softmax and its logarithm are accurate at any length and offset") {
  Random random(1);
  for (DType dtype : {kF32, kF64}) {
    for (int64_t length : kLengths) {
      for (double center : {-1000.0, 1000.0}) {
        Column x = random_values(dtype, 19 * length, center - 6, center + 6, random);
        Reals expected = exact_log_softmax(reals_of(dtype, x), length);
        Bench logarithms = softmax(Primitive::kLogSoftmax, dtype, x, length);
        CHECK(error_of(dtype, result(logarithms, level), expected, 1) <= 4);
        for (long double& value : expected) value = std::exp(value);
        Bench weights = softmax(Primitive::kSoftmax, dtype, x, length);
        CHECK(error_of(dtype, result(weights, level), expected, 0) <= 4);
      }
    }
  }
}

TEST_EACH_LEVEL("softmax gives 0 for minus infinity, and NaN for a row with no finite maximum") {
  auto floats = [](std::initializer_list<double> values) {
    Column elements;
    for (double value : values) elements.push_back(bits_of(kF32, value));
    return elements;
  };
  constexpr double kInf = INFINITY;
  Bench bench = softmax(Primitive::kSoftmax, kF32,
                        floats({-kInf, -kInf, 0, -kInf, -kInf, -kInf, 1, NAN, 2, 1, kInf, 2}), 3);
  Column expected = floats({0, 0, 1, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN});
  CHECK(first_difference(kF32, result(bench, level), expected) == -1);
}

TEST_EACH_LEVEL("the norms are accurate at any length, with or without a weight and a bias") {
  Random random(2);
  for (DType dtype : {kF32, kF64}) {
    for (int64_t length : kLengths) {
      for (int form = 0; form < 6; ++form) {
        bool is_centered = form >= 2;
        Column x = random_values(dtype, 5 * length, -3, 4, random);
        Column weight = random_values(dtype, form % 2 == 1 ? length : 0, -1, 1, random);
        Column bias = random_values(dtype, form >= 4 ? length : 0, -1, 1, random);
        std::array<Reals, 3> expected = exact_norm(reals_of(dtype, x), length, is_centered);
        for (size_t i = 0; i < x.size(); ++i) {
          if (!weight.empty()) expected[0][i] *= value_of(dtype, weight[i % length]);
          if (!bias.empty()) expected[0][i] += value_of(dtype, bias[i % length]);
        }
        Bench bench = norm(is_centered ? Primitive::kLayerNorm : Primitive::kRmsNorm, dtype, x,
                           length, weight, bias);
        bench.run(level);
        for (size_t i = 0; const Operand& output : bench.group.results) {
          CHECK(error_of(dtype, bench.read(output.slot), expected[i++], 1) <= 8);
        }
      }
    }
  }
}

TEST_EACH_LEVEL("a large mean does not cancel layer norm's variance") {
  Bench bench =
      norm(Primitive::kLayerNorm, kF32, {bits_of(kF32, 99999), bits_of(kF32, 100001)}, 2, {}, {});
  long double size = 1 / std::sqrt(1 + kEpsilon);
  CHECK(error_of(kF32, result(bench, level), {-size, size}, 1) <= 2);
}

TEST_EACH_LEVEL("a row's bits depend on neither the threads nor the other rows") {
  Random random(3);
  for (int64_t length : {10, 213}) {
    Column x = random_values(kF32, 601 * length, -3, 3, random);
    Column last(x.end() - length, x.end());
    for (Primitive primitive :
         {Primitive::kSoftmax, Primitive::kLogSoftmax, Primitive::kLayerNorm}) {
      auto bench_of = [&](const Column& rows) {
        return primitive == Primitive::kLayerNorm ? norm(primitive, kF32, rows, length, {}, {})
                                                  : softmax(primitive, kF32, rows, length);
      };
      Bench all = bench_of(x);
      Bench alone = bench_of(last);
      Column expected = result(all, level);
      for (int threads : {2, 7}) CHECK((result(all, level, threads) == expected));
      CHECK((result(alone, level) == Column(expected.end() - length, expected.end())));
    }
  }
}
