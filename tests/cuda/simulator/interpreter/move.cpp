// Moves, selections and comparisons, which serve every type.
#include "interpreter/decoder.h"

namespace simulator {
namespace {

// A comparison is the set of outcomes for which it holds.
enum Outcome : uint32_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

uint32_t take_comparison(Decoder& decoder) {
  // Each name's place is its set.
  const int index = decoder.take_one_of({"", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan",
                                         "ltu", "equ", "leu", "gtu", "neu", "geu"});
  const int outcomes =
      index > 0 ? index : decoder.take_one_of({"", "lo", "", "ls", "hi", "", "hs"});
  if (outcomes <= 0) decoder.refuse();
  return outcomes;
}

template <class T>
Row compare_as(Builder& builder, Row a, Row b, uint32_t outcomes) {
  return builder.dense(
      [](T x, T y, uint32_t wanted) -> uint32_t {
        const uint32_t ordered =
            (x < y ? kLess : 0U) | (x == y ? kEqual : 0U) | (x > y ? kGreater : 0U);
        return ((ordered == 0 ? uint32_t{kUnordered} : ordered) & wanted) != 0 ? 1 : 0;
      },
      a, b, builder.constant(outcomes));
}

Row compare(Decoder& decoder, Type type) {
  Builder& builder = decoder.builder;
  if (type.paired) decoder.refuse();
  const uint32_t outcomes = take_comparison(decoder);
  Row a = decoder.read(1, type);
  Row b = decoder.read(2, type);
  if (!type.is_floating()) {
    return with_integer(type, [&]<class T>(T) { return compare_as<T>(builder, a, b, outcomes); });
  }
  if (decoder.take("ftz")) {
    a = flush(builder, a, type);
    b = flush(builder, b, type);
  }
  if (type.bits == 32) return compare_as<float>(builder, a, b, outcomes);
  a = to_double(builder, a, type);
  return compare_as<double>(builder, a, to_double(builder, b, type), outcomes);
}

// setp and set may combine their answer with a further predicate.
Row combine(Decoder& decoder, Row answer) {
  const int operation = decoder.take_one_of({"and", "or", "xor"});
  if (operation < 0) return answer;
  return decoder.builder.sparse(
      [](bool a, bool b, int which) { return which == 0   ? a && b
                                             : which == 1 ? a || b
                                                          : a != b; },
      answer, decoder.read(3, kPredicate), decoder.builder.constant(operation));
}

Row select(Builder& builder, Type type, Row a, Row b, Row condition) {
  return with_bits(type, [&]<class T>(T) {
    return builder.dense([](T x, T y, uint32_t chosen) { return chosen != 0 ? x : y; }, a, b,
                         condition);
  });
}

void decode_set(Decoder& decoder) {
  Builder& builder = decoder.builder;
  const Type type = decoder.take_type();
  const Row answer = combine(decoder, compare(decoder, decoder.take_type()));
  const Row truth = type.is_floating()
                        ? from_double(builder, builder.constant(to_stored(1.0), true), type)
                        : builder.constant(UINT32_MAX);
  decoder.write(select(builder, type, truth, builder.constant(0), answer), type);
}

void pack(Decoder& decoder, Type type, const std::vector<Operand>& parts) {
  Builder& builder = decoder.builder;
  const uint32_t width = type.bits / parts.size();
  Row whole = decoder.read(parts.back(), kWord);
  for (size_t i = parts.size() - 1; i-- > 0;) {
    whole = builder.dense(
        [](uint64_t high, uint32_t low, uint32_t bits) {
          return high << (bits & 63) | (low & ((uint64_t{1} << (bits & 63)) - 1));
        },
        whole, decoder.read(parts[i], kWord), builder.constant(width));
  }
  decoder.write(whole, type);
}

void unpack(Decoder& decoder, Type type, const std::vector<Operand>& parts) {
  Builder& builder = decoder.builder;
  const Row whole = builder.resized(decoder.read(1, type), true);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Row part =
        builder.dense([](uint64_t a, uint32_t shift) -> uint32_t { return a >> (shift & 63); },
                      whole, builder.constant(i * type.bits / parts.size()));
    decoder.write(parts[i], part, kWord);
  }
}

void decode_mov(Decoder& decoder) {
  const Type type = decoder.take_type();
  if (!decoder.operand(0).items.empty()) return unpack(decoder, type, decoder.operand(0).items);
  if (!decoder.operand(1).items.empty()) return pack(decoder, type, decoder.operand(1).items);
  decoder.write(decoder.read(1, type), type);
}

}  // namespace

bool decode_move(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "mov") {
    decode_mov(decoder);
  } else if (opcode == "selp") {
    const Type type = decoder.take_type();
    decoder.write(select(decoder.builder, type, decoder.read(1, type), decoder.read(2, type),
                         decoder.read(3, kPredicate)),
                  type);
  } else if (opcode == "setp") {
    decoder.write(combine(decoder, compare(decoder, decoder.take_type())), kPredicate);
  } else if (opcode == "set") {
    decode_set(decoder);
  } else {
    return false;
  }
  return true;
}

}  // namespace simulator
