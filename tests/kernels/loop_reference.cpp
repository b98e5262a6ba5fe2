#include "loop_reference.h"

#include <bit>
#include <cmath>

#include "base/error.h"

namespace tenon::cpu::loop_rig {
namespace {

using enum Opcode;

// Wide enough that no operation on two 64-bit integers overflows, but products.
using Whole = __int128_t;

Bits wrapped(DType dtype, __uint128_t value) {
  return static_cast<Bits>(value) & (~Bits{0} >> (64 - 8 * size_of(dtype)));
}

Bits cast(DType from, DType to, Bits bits) {
  long double value = value_of(from, bits);
  if (to == DType::kBool) return value != 0 ? 1 : 0;
  if (is_float(from) || to == DType::kF64) return bits_of(to, static_cast<double>(value));
  if (is_float(to)) return bits_of(to, static_cast<float>(value));
  return wrapped(to, static_cast<Whole>(value));
}

Whole floor_divide(Whole a, Whole b) { return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0); }

__uint128_t power(Whole base, Whole exponent) {
  if (exponent < 0) return base == 1 || base == -1 ? power(base, -exponent) : 0;
  if (exponent == 0) return 1;
  __uint128_t root = power(base, exponent / 2);
  return root * root * (exponent % 2 == 0 ? 1 : base);
}

// clang-format off
__uint128_t integer_function(Opcode opcode, Whole a, Whole b, int64_t width) {
  bool shifts_out = b < 0 || b >= width;
  switch (opcode) {
    case kNeg: return -a;
    case kAbs: return a < 0 ? -a : a;
    case kRelu: return a < 0 ? 0 : a;
    case kNot: return ~a;
    case kAdd: return a + b;
    case kSub: return a - b;
    case kMul: return static_cast<__uint128_t>(a) * b;
    case kFloorDivide: return b == 0 ? 0 : floor_divide(a, b);
    case kRemainder: return b == 0 ? 0 : a - floor_divide(a, b) * b;
    case kPow: return power(a, b);
    case kMaximum: return a < b ? b : a;
    case kMinimum: return a < b ? a : b;
    case kAnd: return a & b;
    case kOr: return a | b;
    case kXor: return a ^ b;
    case kShiftLeft: return shifts_out ? 0 : static_cast<__uint128_t>(a) << b;
    case kShiftRight: return a >> (shifts_out ? 127 : b);
    default: fail(Code::kInternal, "integers have no ", name(opcode));
  }
}

// Python's divmod, which NumPy and PyTorch follow.
template <class T>
T float_division(Opcode opcode, T a, T b) {
  T rest = std::fmod(a, b);
  bool adjusts = rest != 0 && (rest < 0) != (b < 0);
  if (opcode == kRemainder) return rest == 0 ? std::copysign(T{0}, b) : rest + (adjusts ? b : 0);
  if (b == 0) return a / b;
  T quotient = (a - rest) / b - (adjusts ? 1 : 0);
  if (quotient == 0) return std::copysign(T{0}, a / b);
  return std::floor(quotient) + (quotient - std::floor(quotient) > 0.5 ? 1 : 0);
}

// Computed in the type itself, since rounding twice could differ.
template <class T>
T float_function(Opcode opcode, T a, T b) {
  bool comes_first = a < b || (a == b && std::signbit(a));
  switch (opcode) {
    case kNeg: return -a;
    case kAbs: return std::abs(a);
    case kRelu: return a < 0 ? 0 : a;
    case kSqrt: return std::sqrt(a);
    case kFloor: return std::floor(a);
    case kCeil: return std::ceil(a);
    case kRound: return std::nearbyint(a);
    case kTrunc: return std::trunc(a);
    case kAdd: return a + b;
    case kSub: return a - b;
    case kMul: return a * b;
    case kDiv: return a / b;
    case kFloorDivide: case kRemainder: return float_division(opcode, a, b);
    case kCopySign: return std::copysign(a, b);
    case kMaximum: return std::isunordered(a, b) ? a + b : comes_first ? b : a;
    case kMinimum: return std::isunordered(a, b) ? a + b : comes_first ? a : b;
    default: return static_cast<T>(exact_function(opcode, a, b));
  }
}
// clang-format on

Bits operate(Opcode opcode, DType dtype, Bits a_bits, Bits b_bits) {
  long double a = value_of(dtype, a_bits);
  long double b = value_of(dtype, b_bits);
  if (opcode == kEqual || opcode == kNotEqual) return (a == b) == (opcode == kEqual) ? 1 : 0;
  if (is_comparison(opcode)) return a < b || (opcode == kLessEqual && a == b) ? 1 : 0;
  if (dtype == DType::kF32) {
    return std::bit_cast<uint32_t>(
        float_function(opcode, static_cast<float>(a), static_cast<float>(b)));
  }
  if (dtype == DType::kF64) {
    return std::bit_cast<Bits>(
        float_function(opcode, static_cast<double>(a), static_cast<double>(b)));
  }
  Bits result = wrapped(dtype, integer_function(opcode, static_cast<Whole>(a),
                                                static_cast<Whole>(b), 8 * size_of(dtype)));
  return dtype == DType::kBool ? result & 1 : result;
}

// offset + sum(i * strides) for each element, in row-major order.
Column positions(const Operand& load, int64_t offset) {
  Column coarse = {static_cast<Bits>(offset)};
  for (size_t axis = 0; axis < load.shape.size(); ++axis) {
    Column fine;
    for (Bits position : coarse) {
      for (int64_t i = 0; i < load.shape[axis]; ++i)
        fine.push_back(position + i * load.strides[axis]);
    }
    coarse = std::move(fine);
  }
  return coarse;
}

Column gathered(const Bench& bench, const Operand& load) {
  const Column& memory = bench.first_contents()[load.slot - Plan::kFirstInputSlot];
  Column elements = positions(load, load.offset / size_of(load.dtype));
  for (Bits& element : elements) element = memory[element];
  return elements;
}

Column computed(const Loop& loop, const Instruction& instruction,
                const std::vector<Column>& values) {
  const auto& [opcode, dtype, operands] = instruction;
  DType from = loop.code[operands[0]].dtype;
  Column results = values[operands[0]];
  const Bits* second = values[operands[1]].data();
  const Bits* third = values[operands[2]].data();
  for (size_t i = 0; Bits & result : results) {
    if (opcode == kSelect) {
      result = result != 0 ? second[i] : third[i];
    } else if (opcode == kCast) {
      result = cast(from, dtype, result);
    } else {
      result = operate(opcode, from, result, arity(opcode) == 2 ? second[i] : 0);
    }
    ++i;
  }
  return results;
}

}  // namespace

// clang-format off
long double exact_function(Opcode opcode, long double a, long double b) {
  switch (opcode) {
    case kExp: return std::exp(a);
    case kExpm1: return std::expm1(a);
    case kLog: return std::log(a);
    case kLog1p: return std::log1p(a);
    case kSin: return std::sin(a);
    case kCos: return std::cos(a);
    case kTan: return std::tan(a);
    case kAsin: return std::asin(a);
    case kAcos: return std::acos(a);
    case kAtan: return std::atan(a);
    case kTanh: return std::tanh(a);
    case kSigmoid: return 1 / (1 + std::exp(-a));
    case kErf: return std::erf(a);
    // glibc's powl gives infinity, not 0, for minus infinity to the power -2^63.
    case kPow: return std::isinf(a) ? std::pow(static_cast<double>(a), static_cast<double>(b))
                                    : std::pow(a, b);
    case kAtan2: return std::atan2(a, b);
    default: fail(Code::kInternal, "floats have no ", name(opcode));
  }
}
// clang-format on

std::vector<Column> evaluate(const Bench& bench, const Column& anchor) {
  const Loop& loop = bench.group.loop;
  std::vector<Column> values;
  for (const Instruction& instruction : loop.code) {
    if (instruction.opcode == kAnchor) {
      values.push_back(anchor);
    } else if (arity(instruction.opcode) == 0) {
      const Operand& load = loop.loads[instruction.operands[0]];
      values.push_back(instruction.opcode == kIndex ? positions(load, load.offset)
                                                    : gathered(bench, load));
    } else {
      values.push_back(computed(loop, instruction, values));
    }
  }
  return values;
}

void check_stores(const Bench& bench, const Column& anchor) {
  const Loop& loop = bench.group.loop;
  std::vector<Column> values = evaluate(bench, anchor);
  for (const Store& store : loop.stores) {
    const auto& [opcode, dtype, operands] = loop.code[store.value];
    Column expected = bench.first_contents()[store.slot - Plan::kFirstInputSlot];
    for (size_t i = 0; Bits value : values[store.value]) expected[store.step * i++] = value;
    Column got = bench.read(store.slot);
    int64_t wrong = first_difference(dtype, got, expected);
    std::string problem;
    if (wrong >= 0) {
      problem = concat(name(opcode), " ", dtype, loop.shape, " has the bits ", got[wrong], ", not ",
                       expected[wrong], ", at ", wrong, "; its operands have");
      for (int32_t operand : std::span(operands).first(arity(opcode))) {
        problem += concat(" ", loop.code[operand].dtype, " ", values[operand][wrong / store.step]);
      }
    }
    CHECK_MESSAGE(wrong < 0, problem);
  }
}

}  // namespace tenon::cpu::loop_rig
