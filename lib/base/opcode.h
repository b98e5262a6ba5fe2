// The elementwise operations, shared by graphs, plans and kernels.
#pragma once

#include <cstdint>
#include <string_view>

namespace tenon {

// NaN propagates through every float operation. Integers wrap.
enum class Opcode : uint8_t {
  // One operand.
  kCast,  // Floats saturate to integers, NaN to 0. Anything but 0 is true.
  kNeg,
  kAbs,
  kRelu,
  kNot,  // Logical on bool and bitwise on integers, as are kAnd, kOr and kXor.

  // One float operand.
  kSqrt,
  kExp,
  kExpm1,
  kLog,
  kLog1p,
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kTanh,
  kSigmoid,
  kErf,
  kFloor,
  kCeil,
  kRound,  // Ties to even.
  kTrunc,

  // Two operands.
  kAdd,
  kSub,
  kMul,
  kDiv,          // Floats only.
  kFloorDivide,  // An integer divided by 0 gives 0, as does its remainder.
  kRemainder,    // Has the divisor's sign.
  kPow,          // A negative integer exponent gives 0, unless the base is 1 or -1.
  kAtan2,
  kCopySign,
  kMaximum,
  kMinimum,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,   // A count that is negative or past the width shifts every bit out.
  kShiftRight,  // Arithmetic on signed types.
  kComplex,     // (real, imaginary). In graphs only: a plan stores the two parts.

  // Two operands, giving bool.
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,

  // (bool condition, if true, if false).
  kSelect,

  // No operands. In plans only: see Loop.
  kLoad,
  kIndex,
  kAnchor,
};

constexpr int arity(Opcode opcode) {
  if (opcode >= Opcode::kLoad) return 0;
  if (opcode == Opcode::kSelect) return 3;
  return opcode >= Opcode::kAdd ? 2 : 1;
}

constexpr bool is_comparison(Opcode opcode) {
  return opcode >= Opcode::kEqual && opcode <= Opcode::kLessEqual;
}

std::string_view name(Opcode opcode);

// How reductions, scans and scatters combine elements. kMax and kMin propagate NaN.
enum class Combiner : uint8_t { kSum, kProd, kMax, kMin, kReplace };

std::string_view name(Combiner combiner);

}  // namespace tenon
