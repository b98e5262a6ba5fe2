// Holds the vector math to the bounds in docs/accuracy.md. Set TENON_MATH_SAMPLES for a longer
// search than the usual one, which also prints the largest errors found.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>

#include "base/error.h"
#include "loop_reference.h"

using namespace tenon;
using namespace tenon::cpu::loop_rig;

namespace {

using enum DType;
using enum Opcode;

struct Function {
  Opcode opcode;
  double bound;  // In units in the last place.
  // Where the result is most varied, in f32.
  double low;
  double high;
};

constexpr std::array<Function, 15> kFunctions = {{
    {kExp, 1.5, -105, 90},
    {kExpm1, 2, -20, 90},
    {kLog, 1.5, 0, 4},
    {kLog1p, 2, -1, 4},
    {kSin, 2, -200000, 200000},
    {kCos, 2, -200000, 200000},
    {kTan, 4, -200000, 200000},
    {kAsin, 2.5, -1, 1},
    {kAcos, 1.5, -1, 1},
    {kAtan, 2, -9, 9},
    {kTanh, 3, -10, 10},
    {kSigmoid, 3, -105, 20},
    {kErf, 2, -5, 5},
    {kAtan2, 2, -9, 9},
    {kPow, 1.5, -30, 30},
}};

// Infinite if a NaN, an infinity or the sign of a zero is wrong.
double error_in_ulps(DType dtype, Bits got, long double exact) {
  long double value = value_of(dtype, got);
  if (std::isnan(exact) || std::isnan(value))
    return std::isnan(exact) == std::isnan(value) ? 0 : INFINITY;
  if (std::signbit(value) != std::signbit(exact)) return INFINITY;
  long double rounded = dtype == kF32 ? static_cast<float>(exact) : static_cast<double>(exact);
  if (std::isinf(rounded) || exact == 0) return value == rounded ? 0 : INFINITY;
  int exponent = std::max(std::ilogb(exact), dtype == kF32 ? -126 : -1022);
  return static_cast<double>(
      std::ldexp(std::abs(value - exact), (dtype == kF32 ? 23 : 52) - exponent));
}

Column results(Simd level, Opcode opcode, DType dtype, const Column& a, const Column& b,
               bool wide = false) {
  Bench bench({std::ssize(a)});
  int32_t first = bench.load(dtype, a);
  uint32_t slot =
      bench.store(bench.apply(opcode, first, arity(opcode) == 2 ? bench.load(dtype, b) : 0));
  if (wide) bench.store(bench.splat(kF64, 0));
  bench.run(level);
  return bench.read(slot);
}

double check_bound(Simd level, const Function& function, DType dtype, const Column& a,
                   const Column& b) {
  Column got = results(level, function.opcode, dtype, a, b);
  double worst = 0;
  size_t where = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    long double exact =
        exact_function(function.opcode, value_of(dtype, a[i]), value_of(dtype, b[i]));
    if (double error = error_in_ulps(dtype, got[i], exact); error > worst) {
      worst = error;
      where = i;
    }
  }
  CHECK_MESSAGE(worst <= function.bound, concat(name(function.opcode), " in ", dtype,
                                                " of the bits ", a[where], " and ", b[where]));
  return worst;
}

double check_samples(Simd level, const Function& function, DType dtype, int64_t count,
                     Random& random) {
  auto between = [&](double low, double high) {
    return random_values(dtype, count, low, high, random);
  };
  auto check = [&](const Column& a, const Column& b) {
    return check_bound(level, function, dtype, a, b);
  };
  double stretch = dtype == kF32 || function.high < 20 ? 1 : 8;
  double low = function.low * stretch;
  double high = function.high * stretch;
  return std::max({check(random_bits(dtype, count, random), random_bits(dtype, count, random)),
                   check(between(low, high), between(low, high)),
                   check(between(-4, 4), between(-4, 4)),
                   // For pow, these magnify the logarithm's error the most.
                   check(between(0.5, 1.5), between(-260 * stretch, 260 * stretch))});
}

const Function& function_of(Opcode opcode) {
  return *std::ranges::find(kFunctions, opcode, &Function::opcode);
}

}  // namespace

TEST_EACH_LEVEL("each function stays within its error bound") {
  const char* wanted = std::getenv("TENON_MATH_SAMPLES");  // NOLINT(concurrency-mt-unsafe)
  int64_t count = wanted != nullptr ? std::strtoll(wanted, nullptr, 10) : 3001;
  Random random(1);
  for (const Function& function : kFunctions) {
    for (DType dtype : {kF32, kF64}) {
      double worst = check_samples(level, function, dtype, count, random);
      if (wanted != nullptr) MESSAGE(concat(name(function.opcode), " ", dtype, " ", worst));
    }
  }
}

TEST_EACH_LEVEL("each function follows IEEE 754 at zeros, infinities, NaN and the ends of ranges") {
  for (DType dtype : {kF32, kF64}) {
    Column edges = edge_values(dtype);
    Column a;
    Column b;
    for (Bits edge : edges) {
      a.insert(a.end(), edges.begin(), edges.end());
      b.insert(b.end(), edges.size(), edge);
    }
    for (const Function& function : kFunctions) {
      check_bound(level, function, dtype, arity(function.opcode) == 2 ? a : edges, b);
    }
  }
}

TEST_EACH_LEVEL("angles next to multiples of a quarter turn keep their precision") {
  for (DType dtype : {kF32, kF64}) {
    Column angles;
    for (int64_t quarters = 1; quarters < int64_t{1} << 50; quarters += 1 + quarters / 200) {
      angles.push_back(
          bits_of(dtype, static_cast<double>(quarters * std::numbers::pi_v<long double> / 2)));
    }
    // The f32 and the f64 that come nearest to a multiple.
    angles.push_back(bits_of(dtype, 16367173 * 0x1p72));
    angles.push_back(bits_of(dtype, 6381956970095103 * 0x1p797));
    for (Opcode opcode : {kSin, kCos, kTan})
      check_bound(level, function_of(opcode), dtype, angles, angles);
  }
}

TEST_EACH_LEVEL("a power that the type holds exactly is exact") {
  for (DType dtype : {kF32, kF64}) {
    Column bases;
    Column exponents;
    Column powers;
    for (int base = 2; base < 400; ++base) {
      double power = base;
      for (int exponent = 1; power < (dtype == kF32 ? 0x1p24 : 0x1p53); ++exponent, power *= base) {
        bases.push_back(bits_of(dtype, base));
        exponents.push_back(bits_of(dtype, exponent));
        powers.push_back(bits_of(dtype, power));
      }
    }
    CHECK(first_difference(dtype, results(level, kPow, dtype, bases, exponents), powers) == -1);
  }
}

TEST_EACH_LEVEL("saturating functions reach their limits and never pass them") {
  Random random(2);
  for (DType dtype : {kF32, kF64}) {
    Column x = random_values(dtype, 5000, 2, 40, random);
    for (Opcode opcode : {kTanh, kErf, kSigmoid}) {
      CHECK(std::ranges::max(results(level, opcode, dtype, x, x)) == bits_of(dtype, 1));
    }
    CHECK(results(level, kSigmoid, dtype, {bits_of(dtype, -800)}, {}) == Column{0});
    CHECK(results(level, kExp, dtype, {0}, {}) == Column{bits_of(dtype, 1)});
  }
}

TEST_EACH_LEVEL("a function's bits depend on neither position, neighbours nor lane width") {
  Random random(3);
  for (DType dtype : {kF32, kF64}) {
    Column values = random_values(dtype, 128 + 64 + 16 + 3, 0, 2, random);
    Column edges = edge_values(dtype);
    Column scattered;
    for (Bits value : values)
      scattered.insert(scattered.end(), {value, edges[random() % edges.size()]});
    for (const Function& function : kFunctions) {
      Column together = results(level, function.opcode, dtype, values, values);
      Column apart = results(level, function.opcode, dtype, scattered, scattered, true);
      for (size_t i = 0; i < values.size(); ++i) apart[i] = apart[2 * i];
      apart.resize(values.size());
      CHECK_MESSAGE(first_difference(dtype, apart, together) == -1, concat(name(function.opcode)));
    }
  }
}
