// Integer arithmetic, logic and bit fields.
#include "interpreter/decoder.h"

namespace simulator {
namespace {

template <class T>
constexpr uint32_t kWidth = sizeof(T) * 8;

// Holds any product of two Ts.
template <class T>
using Doubled = std::conditional_t<sizeof(T) == 8,
                                   std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>,
                                   std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>;

uint64_t low_bits(uint32_t count) { return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

// The helpers below return 0 for an opcode that is not theirs.

template <class T>
Row wrapping(Decoder& decoder, Type type) {
  Builder& builder = decoder.builder;
  const std::string_view opcode = decoder.opcode();
  const auto a = [&] { return decoder.read(1, type); };
  const auto b = [&] { return decoder.read(2, type); };
  if (opcode == "add") return builder.dense([](T x, T y) { return x + y; }, a(), b());
  if (opcode == "sub") return builder.dense([](T x, T y) { return x - y; }, a(), b());
  if (opcode == "and") return builder.dense([](T x, T y) { return x & y; }, a(), b());
  if (opcode == "or") return builder.dense([](T x, T y) { return x | y; }, a(), b());
  if (opcode == "neg") return builder.dense([](T x) { return -x; }, a());
  if (opcode == "xor" || opcode == "not") {
    const uint64_t ones = type.kind == Type::kPredicate ? 1 : UINT64_MAX;
    return builder.dense([](T x, T y) { return x ^ y; }, a(),
                         opcode == "xor" ? b() : builder.constant(ones, type.is_wide()));
  }
  if (opcode == "shl") {
    return builder.dense(
        [](T x, uint32_t n) -> T { return n < kWidth<T> ? x << n % kWidth<T> : 0; }, a(),
        decoder.read(2, kWord));
  }
  return 0;
}

template <class T>
Row by_sign(Decoder& decoder, Type type) {
  Builder& builder = decoder.builder;
  const std::string_view opcode = decoder.opcode();
  const auto a = [&] { return decoder.read(1, type); };
  const auto b = [&] { return decoder.read(2, type); };
  if (opcode == "min") return builder.dense([](T x, T y) { return x < y ? x : y; }, a(), b());
  if (opcode == "max") return builder.dense([](T x, T y) { return x > y ? x : y; }, a(), b());
  if (opcode == "abs") {
    return builder.sparse([](T x) -> T { return x > 0 ? x : -static_cast<uint64_t>(x); }, a());
  }
  if (opcode == "shr") {
    return builder.dense(
        [](T x, uint32_t n) -> T {
          const T shifted = x >> (n < kWidth<T> ? n : kWidth<T> - 1);
          return n < kWidth<T> || std::is_signed_v<T> ? shifted : 0;
        },
        a(), decoder.read(2, kWord));
  }
  if (opcode != "div" && opcode != "rem") return 0;
  // The device does not trap: dividing by zero gives all ones, and the least value wraps.
  return builder.sparse(
      [](T x, T y, bool remainder) -> T {
        if (y == 0) return static_cast<T>(-1);
        if (std::is_signed_v<T> && y == static_cast<T>(-1)) {
          return remainder ? 0 : -static_cast<uint64_t>(x);
        }
        return remainder ? x % y : x / y;
      },
      a(), b(), builder.constant(opcode == "rem"));
}

enum Half : int8_t { kLow, kHigh, kBoth };

Row product(Builder& builder, Type type, int half, Row a, Row b) {
  if (half == kLow) {
    return with_bits(
        type, [&]<class T>(T) { return builder.dense([](T x, T y) { return x * y; }, a, b); });
  }
  return with_integer(type, [&]<class T>(T) {
    if constexpr (sizeof(T) < 8) {
      if (half == kBoth) return builder.dense([](T x, T y) { return Doubled<T>{x} * y; }, a, b);
    }
    return builder.sparse([](T x, T y) -> T { return Doubled<T>{x} * y >> kWidth<T>; }, a, b);
  });
}

// a + b or a - b, taking the carry flag in or setting it as the opcode says.
Row with_carry(Decoder& decoder, Type type, Row a, Row b) {
  Builder& builder = decoder.builder;
  const Row carry = decoder.opcode().ends_with('c') ? decoder.carry() : builder.constant(0);
  const Row subtracts = builder.constant(decoder.opcode().starts_with("sub"));
  return with_bits(type, [&]<class T>(T) {
    const Row sum = builder.sparse(
        [](T x, T y, uint32_t in, bool minus) -> T { return minus ? x - y - in : x + y + in; }, a,
        b, carry, subtracts);
    if (!decoder.take("cc")) return sum;
    // This reads the sum, which therefore reaches its register last.
    const Row out = builder.sparse(
        [](T x, T result, bool in, bool minus) {
          return result == x ? in : minus ? result > x : result < x;
        },
        a, sum, carry, subtracts);
    builder.move(decoder.carry(), out);
    return sum;
  });
}

Row multiply(Decoder& decoder, Type type, bool has_carry) {
  Builder& builder = decoder.builder;
  const int half = decoder.take_one_of({"lo", "hi", "wide"});
  if (half < 0 || (half == kBoth && type.is_wide())) decoder.refuse();
  const Row result = product(builder, type, half, decoder.read(1, type), decoder.read(2, type));
  if (decoder.opcode() == "mul") return result;
  if (half == kBoth) type.bits *= 2;
  const Row addend = decoder.read(3, type);
  if (has_carry) return with_carry(decoder, type, result, addend);
  return with_bits(type, [&]<class T>(T) {
    return builder.dense([](T x, T y) { return x + y; }, result, addend);
  });
}

uint64_t extract_field(uint64_t x, uint32_t start, uint32_t length, uint32_t width,
                       bool is_signed) {
  if (length == 0) return 0;
  const uint32_t inside = start >= width ? 0 : std::min(length, width - start);
  const uint64_t field = inside == 0 ? 0 : x >> start & low_bits(inside);
  const bool is_negative = is_signed && (x >> std::min(start + length - 1, width - 1) & 1) != 0;
  return is_negative ? field | ~low_bits(inside) : field;
}

// Operations on single bits and fields. They see their operand extended with zeros to 64 bits.
Row bit_field(Decoder& decoder, Type type) {
  Builder& builder = decoder.builder;
  const std::string_view opcode = decoder.opcode();
  const auto a = [&] { return decoder.read(1, type); };
  const auto word = [&](size_t index) { return decoder.read(index, kWord); };
  const Row width = builder.constant(type.bits);
  if (opcode == "popc") return builder.sparse([](uint64_t x) { return std::popcount(x); }, a());
  if (opcode == "clz") {
    return builder.sparse([](uint64_t x, int bits) { return std::countl_zero(x) - 64 + bits; }, a(),
                          width);
  }
  if (opcode == "bfind" && type.kind == Type::kUnsigned) {
    return builder.sparse(
        [](uint64_t x, int bits, bool as_shift) {
          const int top = 63 - std::countl_zero(x);
          return as_shift && top >= 0 ? bits - 1 - top : top;
        },
        a(), width, builder.constant(decoder.take("shiftamt")));
  }
  if (opcode == "brev") {
    return builder.sparse(
        [](uint64_t x, int bits) {
          uint64_t reversed = 0;
          for (int i = 0; i < bits; ++i) reversed = reversed << 1 | (x >> i & 1);
          return reversed;
        },
        a(), width);
  }
  if (opcode == "bfe") {
    return builder.sparse(
        [](uint64_t x, uint8_t start, uint8_t length, uint32_t bits, bool is_signed) {
          return extract_field(x, start, length, bits, is_signed);
        },
        a(), word(2), word(3), width, builder.constant(type.kind == Type::kSigned));
  }
  if (opcode != "bfi") return 0;
  return builder.sparse(
      [](uint64_t field, uint64_t x, uint8_t start, uint8_t length) {
        return start >= 64
                   ? x
                   : (x & ~(low_bits(length) << start)) | (field & low_bits(length)) << start;
      },
      a(), decoder.read(2, type), word(3), word(4));
}

uint32_t permute_bytes(uint64_t bytes, uint32_t selectors) {
  uint32_t result = 0;
  for (int i = 0; i < 4; ++i) {
    const uint32_t selector = selectors >> 4 * i;
    const auto byte = static_cast<int8_t>(bytes >> 8 * (selector & 7));
    result |= uint32_t{static_cast<uint8_t>((selector & 8) != 0 ? byte >> 7 : byte)} << 8 * i;
  }
  return result;
}

// Operations that exist only for 32 bits.
Row on_words(Decoder& decoder) {
  Builder& builder = decoder.builder;
  const std::string_view opcode = decoder.opcode();
  const auto word = [&](size_t index) { return decoder.read(index, kWord); };
  const auto count = [&](size_t index, bool clamps) {
    return builder.dense(
        [](uint32_t n, uint32_t clamp) { return clamp != 0 ? std::min(n, 32U) : n % 32; },
        word(index), builder.constant(clamps));
  };
  const auto clamps = [&] { return decoder.take_one_of({"wrap", "clamp"}) == 1; };
  if (opcode == "shf") {
    return builder.dense(
        [](uint32_t low, uint32_t high, uint32_t n, uint32_t right) -> uint32_t {
          return (uint64_t{high} << 32 | low) >> (right != 0 ? n : 32 - n) % 64;
        },
        word(1), word(2), count(3, clamps()), builder.constant(decoder.take_one_of({"l", "r"})));
  }
  if (opcode == "bmsk") {
    const bool clamp = clamps();
    return builder.sparse(
        [](uint32_t start, uint32_t length) -> uint32_t { return low_bits(length) << start; },
        count(1, clamp), count(2, clamp));
  }
  if (opcode == "prmt") {
    return builder.sparse(
        [](uint32_t low, uint32_t high, uint32_t selectors) {
          return permute_bytes(uint64_t{high} << 32 | low, selectors);
        },
        word(1), word(2), word(3));
  }
  if (opcode != "lop3") return 0;
  return builder.sparse(
      [](uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
        uint32_t result = 0;
        for (int i = 0; i < 8; ++i) {
          if ((table >> i & 1) == 0) continue;
          result |= ((i & 4) != 0 ? a : ~a) & ((i & 2) != 0 ? b : ~b) & ((i & 1) != 0 ? c : ~c);
        }
        return result;
      },
      word(1), word(2), word(3), word(4));
}

}  // namespace

bool decode_integer(Decoder& decoder) {
  if (decoder.has_floating_type()) return false;
  const std::string_view opcode = decoder.opcode();
  const Type type = decoder.take_type();
  const bool has_carry =
      opcode == "addc" || opcode == "subc" || opcode == "madc" || decoder.has("cc");
  Row result = 0;
  if (opcode == "mul" || opcode == "mad" || opcode == "madc") {
    result = multiply(decoder, type, has_carry);
  } else if (has_carry) {
    result = with_carry(decoder, type, decoder.read(1, type), decoder.read(2, type));
  }
  if (result == 0) result = with_bits(type, [&]<class T>(T) { return wrapping<T>(decoder, type); });
  if (result == 0)
    result = with_integer(type, [&]<class T>(T) { return by_sign<T>(decoder, type); });
  if (result == 0) result = bit_field(decoder, type);
  if (result == 0) result = on_words(decoder);
  if (result != 0) decoder.write(result, type);
  return result != 0;
}

}  // namespace simulator
