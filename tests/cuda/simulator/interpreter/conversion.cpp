// cvt, and the conversions and rounding modes that other floating-point instructions use too.
#include <cfenv>
#include <cmath>

#include "interpreter/decoder.h"

namespace simulator {
namespace {

constexpr std::array kHostModes = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

void emit_rounding(Builder& builder, int mode) {
  const Handler set = [](Warp&, const Instruction& instruction, Mask) {
    std::fesetround(kHostModes[instruction.mode]);
  };
  builder.emit(set, {}, {}).mode = mode;
}

double power_of_two(int exponent) {
  return from_stored<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

// The two 16-bit formats differ only in where the exponent ends and the fraction begins.
struct ShortFormat {
  explicit ShortFormat(int fraction_bits)
      : fraction_bits(fraction_bits),
        bias((1 << (14 - fraction_bits)) - 1),
        infinity(0x7FFF >> fraction_bits << fraction_bits) {}

  double decode(uint16_t bits) const {
    const int magnitude = bits & 0x7FFF;
    const int exponent = std::max(magnitude >> fraction_bits, 1);
    const int significand = magnitude - ((exponent - 1) << fraction_bits);
    double value = significand * power_of_two(exponent - bias - fraction_bits);
    if (magnitude >= infinity) value = magnitude == infinity ? INFINITY : NAN;
    return bits == magnitude ? value : -value;
  }

  uint16_t encode(double value) const {
    if (std::isnan(value)) return 0x7FFF;
    const int sign = std::signbit(value) ? 0x8000 : 0;
    if (std::isinf(value)) return sign | infinity;
    const int exponent =
        std::max(static_cast<int>(to_stored(value) >> 52 & 0x7FF) - 1023, 1 - bias);
    const double significand = std::nearbyint(value * power_of_two(fraction_bits - exponent));
    const int magnitude =
        ((exponent + bias - 1) << fraction_bits) + static_cast<int>(std::abs(significand));
    if (magnitude < infinity) return sign | magnitude;
    const bool rounds_away = std::nearbyint(std::copysign(0.75, value)) != 0;
    return sign | (rounds_away ? infinity : infinity - 1);
  }

  int fraction_bits;
  int bias;
  int infinity;
};

int fraction_bits(Type type) {
  if (type.bits == 16) return type.kind == Type::kBrainFloat ? 7 : 10;
  return type.is_wide() ? 52 : 23;
}

// An integer's value in all of a register of its own width.
Row extended(Builder& builder, Row value, Type type) {
  if (type.bits >= 32) return value;
  const Row shift = builder.constant(32 - type.bits);
  if (type.kind == Type::kSigned) {
    return builder.dense([](int32_t x, uint32_t n) { return x << n % 32 >> n % 32; }, value, shift);
  }
  return builder.dense([](uint32_t x, uint32_t n) { return x << n % 32 >> n % 32; }, value, shift);
}

Row to_64_bits(Builder& builder, Row value, Type type) {
  value = extended(builder, value, type);
  if (type.is_wide() || type.kind != Type::kSigned) return builder.resized(value, true);
  return builder.dense([](int32_t x) -> int64_t { return x; }, value);
}

// Drops the bits that an f64 has no room for, but remembers them in the last one that it keeps. A
// narrower type then rounds as it would have from the whole.
double to_double_sticky(uint64_t bits, bool is_signed) {
  const bool is_negative = is_signed && static_cast<int64_t>(bits) < 0;
  uint64_t magnitude = is_negative ? -bits : bits;
  if (magnitude >> 53 != 0 && magnitude % 2048 != 0) magnitude = magnitude / 2048 * 2048 | 2048;
  return is_negative ? -static_cast<double>(magnitude) : static_cast<double>(magnitude);
}

Row integer_to_double(Builder& builder, Row value, Type from, Type to) {
  return builder.sparse(
      [](uint64_t x, bool is_signed, bool is_final) {
        if (!is_final) return to_double_sticky(x, is_signed);
        return is_signed ? static_cast<double>(static_cast<int64_t>(x)) : static_cast<double>(x);
      },
      to_64_bits(builder, value, from), builder.constant(from.kind == Type::kSigned),
      builder.constant(to.is_wide()));
}

// Saturates. NaN becomes zero or, where either type has 64 bits, the top bit alone.
uint64_t to_integer(double whole, int bits, bool is_signed, bool from_wide) {
  const uint64_t top_bit = uint64_t{1} << (bits - 1);
  if (std::isnan(whole)) return from_wide || bits == 64 ? (is_signed ? -top_bit : top_bit) : 0;
  const double limit = power_of_two(is_signed ? bits - 1 : bits);
  if (whole >= limit) return is_signed ? top_bit - 1 : top_bit * 2 - 1;
  if (!is_signed) return whole < 0 ? 0 : static_cast<uint64_t>(whole);
  return static_cast<int64_t>(std::max(whole, -limit));
}

Row between_integers(Builder& builder, Row value, Type from, Type to) {
  if (to.is_wide()) return to_64_bits(builder, value, from);
  return extended(builder, builder.resized(extended(builder, value, from), false), to);
}

Row to_tensor_float(Decoder& decoder) {
  const int mode = decoder.take_one_of({"rna", "rn", "rz"});
  return decoder.builder.dense(
      [](uint32_t x, uint32_t how) {
        const uint32_t nudge = how == 0 ? 0x1000 : how == 1 ? 0xFFF + (x >> 13 & 1) : 0;
        return ((x & 0x7FFFFFFF) > 0x7F800000 ? 0x7FFFFFFF : x + nudge) & 0xFFFFE000;
      },
      decoder.read(1, kWord), decoder.builder.constant(mode));
}

void convert(Decoder& decoder, Type to, Type from) {
  Builder& builder = decoder.builder;
  const int whole_mode = decoder.take_one_of({"rni", "rzi", "rmi", "rpi"});
  const bool flushes = decoder.take("ftz");
  const bool saturates = decoder.take("sat");
  const Rounding rounding(builder,
                          std::max(whole_mode, decoder.take_one_of({"rn", "rz", "rm", "rp"})));
  const auto convert_operand = [&](size_t index) {
    Row value = decoder.read(index, from);
    if (flushes && from.is_floating() && from.bits == 32) value = flush(builder, value, from);
    value = from.is_floating() ? to_double(builder, value, from)
                               : integer_to_double(builder, value, from, to);
    if (whole_mode >= 0) value = builder.dense([](double x) { return std::nearbyint(x); }, value);
    if (!to.is_floating()) {
      return builder.sparse([](double x, int bits, bool is_signed,
                               bool wide) { return to_integer(x, bits, is_signed, wide); },
                            value, builder.constant(to.bits),
                            builder.constant(to.kind == Type::kSigned),
                            builder.constant(from.is_wide()));
    }
    value = from_double(builder, saturates ? saturate(builder, value) : value, to);
    return flushes && to.bits == 32 ? flush(builder, value, to) : value;
  };
  const Row first = convert_operand(1);
  decoder.write(to.paired ? pack_halves(builder, convert_operand(2), first) : first, to);
}

}  // namespace

Rounding::Rounding(Builder& builder, int mode) : builder_(builder), mode_(mode) {
  if (mode_ > 0) emit_rounding(builder_, mode_);
}

Rounding::~Rounding() {
  if (mode_ > 0) emit_rounding(builder_, 0);
}

Row to_double(Builder& builder, Row value, Type type) {
  if (type.is_wide()) return value;
  if (type.bits == 32) return builder.dense([](float x) -> double { return x; }, value);
  return builder.sparse([](uint16_t x, int fraction) { return ShortFormat(fraction).decode(x); },
                        value, builder.constant(fraction_bits(type)));
}

Row from_double(Builder& builder, Row value, Type type) {
  if (type.is_wide()) return value;
  if (type.bits == 32) {
    return builder.dense([](double x) { return canonical(static_cast<float>(x)); }, value);
  }
  return builder.sparse([](double x, int fraction) { return ShortFormat(fraction).encode(x); },
                        value, builder.constant(fraction_bits(type)));
}

Row pack_halves(Builder& builder, Row low, Row high) {
  return builder.dense([](uint32_t x, uint32_t y) { return (x & 0xFFFF) | y << 16; }, low, high);
}

Row flush(Builder& builder, Row value, Type type) {
  const uint64_t sign = uint64_t{1} << (type.bits - 1);
  const uint64_t exponent = sign - (uint64_t{1} << fraction_bits(type));
  return with_bits(type, [&]<class T>(T) {
    return builder.dense([](T x, T exponent_bits,
                            T sign_bit) { return (x & exponent_bits) == 0 ? x & sign_bit : x; },
                         value, builder.constant(exponent, type.is_wide()),
                         builder.constant(sign, type.is_wide()));
  });
}

Row saturate(Builder& builder, Row value) {
  return builder.dense([](double x) { return x > 0 ? std::min(x, 1.0) : 0.0; }, value);
}

bool decode_conversion(Decoder& decoder) {
  if (decoder.opcode() != "cvt") return false;
  const Type to = decoder.take_type();
  const Type from = decoder.take_type();
  if (to.kind == Type::kTensorFloat) {
    decoder.write(to_tensor_float(decoder), to);
  } else if (to.is_floating() || from.is_floating()) {
    convert(decoder, to, from);
  } else {
    decoder.write(between_integers(decoder.builder, decoder.read(1, from), from, to), to);
  }
  return true;
}

}  // namespace simulator
