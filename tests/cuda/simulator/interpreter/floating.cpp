// Floating-point arithmetic. The host does it in f32 or f64; 16-bit types go by way of f64.
#include <cmath>

#include "interpreter/decoder.h"

namespace simulator {
namespace {

using Sources = std::array<Row, 3>;

// The helpers below return 0 for an opcode that is not theirs.

template <class T>
Row rounded(Decoder& decoder, const Sources& sources) {
  Builder& builder = decoder.builder;
  const std::string_view opcode = decoder.opcode();
  const auto [a, b, c] = sources;
  if (opcode == "add") return builder.dense([](T x, T y) { return canonical(x + y); }, a, b);
  if (opcode == "sub") return builder.dense([](T x, T y) { return canonical(x - y); }, a, b);
  if (opcode == "mul") return builder.dense([](T x, T y) { return canonical(x * y); }, a, b);
  if (opcode == "div") return builder.dense([](T x, T y) { return canonical(x / y); }, a, b);
  if (opcode == "rcp") return builder.dense([](T x) { return canonical(1 / x); }, a);
  if (opcode == "sqrt") return builder.dense([](T x) { return canonical(std::sqrt(x)); }, a);
  if (opcode == "fma" || opcode == "mad") {
    return builder.dense([](T x, T y, T z) { return canonical(std::fma(x, y, z)); }, a, b, c);
  }
  return 0;
}

// -0 is less than +0. A NaN loses, unless it is to be kept.
template <class T>
T extreme(T x, T y, bool greatest, bool keeps_nan) {
  if (std::isunordered(x, y)) return canonical(keeps_nan ? x + y : std::isnan(x) ? y : x);
  return (x < y || (x == y && std::signbit(x))) == greatest ? y : x;
}

template <class T>
Row exact(Decoder& decoder, const Sources& sources, bool keeps_nan) {
  Builder& builder = decoder.builder;
  const std::string_view opcode = decoder.opcode();
  const auto [a, b, c] = sources;
  if (opcode == "neg") return builder.dense([](T x) { return -x; }, a);
  if (opcode == "abs") return builder.dense([](T x) { return std::abs(x); }, a);
  if (opcode == "copysign")
    return builder.dense([](T x, T y) { return std::copysign(y, x); }, a, b);
  if (opcode != "min" && opcode != "max") return 0;
  const auto choose = [&](Row first, Row second) {
    return builder.sparse(
        [](T x, T y, bool greatest, bool keep) { return extreme(x, y, greatest, keep); }, first,
        second, builder.constant(opcode == "max"), builder.constant(keeps_nan));
  };
  return c == 0 ? choose(a, b) : choose(choose(a, b), c);
}

// a * b + c for 16-bit values, whose product is exact. Rounding the sum to odd lets it be rounded
// again without harm.
double fused_to_odd(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double part = sum - product;
  const double error = (product - (sum - part)) + (c - part);
  if (!std::isfinite(sum) || error == 0 || (to_stored(sum) & 1) != 0) return sum;
  return std::nextafter(sum, error * INFINITY);
}

// These come out correctly rounded, which is within the device's error bounds but not its bits.
Row approximate(Decoder& decoder, const Sources& sources) {
  Builder& builder = decoder.builder;
  const std::string_view opcode = decoder.opcode();
  const Row a = sources[0];
  if (opcode == "ex2") return builder.sparse([](double x) { return std::exp2(x); }, a);
  if (opcode == "lg2") return builder.sparse([](double x) { return std::log2(x); }, a);
  if (opcode == "sin") return builder.sparse([](double x) { return std::sin(x); }, a);
  if (opcode == "cos") return builder.sparse([](double x) { return std::cos(x); }, a);
  if (opcode == "tanh") return builder.sparse([](double x) { return std::tanh(x); }, a);
  if (opcode == "rsqrt") return builder.dense([](double x) { return 1 / std::sqrt(x); }, a);
  if (opcode != "div") return rounded<double>(decoder, sources);
  // It multiplies by a reciprocal, which is zero where it would be subnormal.
  return builder.sparse(
      [](double x, double y) { return x * (std::abs(y) > 0x1p126 ? 0 / y : 1 / y); }, a,
      sources[1]);
}

struct Modifiers {
  int rounding;
  bool is_approximate;
  bool flushes;
  bool saturates;
  bool keeps_nan;
};

template <class T>
Row operate(Decoder& decoder, const Sources& sources, const Modifiers& modifiers) {
  const Row result = rounded<T>(decoder, sources);
  return result != 0 ? result : exact<T>(decoder, sources, modifiers.keeps_nan);
}

Row operate_widely(Decoder& decoder, Type type, Sources sources, const Modifiers& modifiers) {
  Builder& builder = decoder.builder;
  for (Row& source : sources) source = source == 0 ? 0 : to_double(builder, source, type);
  Row result = 0;
  if (modifiers.is_approximate) {
    result = approximate(decoder, sources);
  } else if (decoder.opcode() == "fma" && !type.is_wide()) {
    result = builder.sparse([](double x, double y, double z) { return fused_to_odd(x, y, z); },
                            sources[0], sources[1], sources[2]);
  } else {
    result = operate<double>(decoder, sources, modifiers);
  }
  if (result == 0) decoder.refuse();
  return from_double(builder, result, type);
}

Row compute(Decoder& decoder, Type type, Sources sources, const Modifiers& modifiers) {
  Builder& builder = decoder.builder;
  for (Row& source : sources) {
    if (source != 0 && modifiers.flushes) source = flush(builder, source, type);
  }
  const Rounding rounding(builder, modifiers.rounding);
  Row result = type.bits == 32 && !modifiers.is_approximate
                   ? operate<float>(decoder, sources, modifiers)
                   : operate_widely(decoder, type, sources, modifiers);
  if (result == 0) decoder.refuse();
  if (modifiers.flushes) result = flush(builder, result, type);
  if (modifiers.flushes && type.is_wide()) {
    // rcp and rsqrt are the only such opcodes, and give a seed of which only the upper half counts.
    result = builder.dense([](uint64_t x) { return x >> 32 << 32; }, result);
  }
  if (!modifiers.saturates) return result;
  return from_double(builder, saturate(builder, to_double(builder, result, type)), type);
}

size_t least_sources(std::string_view opcode) {
  if (opcode == "fma" || opcode == "mad") return 3;
  for (std::string_view binary : {"add", "sub", "mul", "div", "min", "max", "copysign"}) {
    if (opcode == binary) return 2;
  }
  return 1;
}

void decode_test(Decoder& decoder) {
  const Type type = decoder.take_type();
  const int test = decoder.take_one_of({"finite", "infinite", "number", "notanumber"});
  if (test < 0) decoder.refuse();
  const Row answer = decoder.builder.sparse(
      [](double x, int which) {
        return std::array{std::isfinite(x), std::isinf(x), !std::isnan(x), std::isnan(x)}[which];
      },
      to_double(decoder.builder, decoder.read(1, type), type), decoder.builder.constant(test));
  decoder.write(answer, kPredicate);
}

}  // namespace

bool decode_floating(Decoder& decoder) {
  if (!decoder.has_floating_type()) return false;
  if (decoder.opcode() == "testp") {
    decode_test(decoder);
    return true;
  }
  Builder& builder = decoder.builder;
  const Type type = decoder.take_type();
  const Modifiers modifiers{decoder.take_one_of({"rn", "rz", "rm", "rp", "full"}) % 4,
                            decoder.take("approx"), decoder.take("ftz"), decoder.take("sat"),
                            decoder.take("NaN")};
  Sources sources{};
  const size_t count = std::max(decoder.operand_count() - 1, least_sources(decoder.opcode()));
  if (count > sources.size()) decoder.refuse();
  for (size_t i = 1; i <= count; ++i) sources[i - 1] = decoder.read(i, type);
  Row result = compute(decoder, type, sources, modifiers);
  if (type.paired) {
    for (Row& source : sources) {
      if (source != 0) source = builder.dense([](uint32_t x) { return x >> 16; }, source);
    }
    result = pack_halves(builder, result, compute(decoder, type, sources, modifiers));
  }
  decoder.write(result, type);
  return true;
}

}  // namespace simulator
