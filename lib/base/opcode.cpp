#include "base/opcode.h"

namespace tenon {

// Switches, so that the compiler reports an enumerator with no name.
// clang-format off
std::string_view name(Opcode opcode) {
  switch (opcode) {
    case Opcode::kCast: return "cast";
    case Opcode::kNeg: return "neg";
    case Opcode::kAbs: return "abs";
    case Opcode::kRelu: return "relu";
    case Opcode::kNot: return "not";
    case Opcode::kSqrt: return "sqrt";
    case Opcode::kExp: return "exp";
    case Opcode::kExpm1: return "expm1";
    case Opcode::kLog: return "log";
    case Opcode::kLog1p: return "log1p";
    case Opcode::kSin: return "sin";
    case Opcode::kCos: return "cos";
    case Opcode::kTan: return "tan";
    case Opcode::kAsin: return "asin";
    case Opcode::kAcos: return "acos";
    case Opcode::kAtan: return "atan";
    case Opcode::kTanh: return "tanh";
    case Opcode::kSigmoid: return "sigmoid";
    case Opcode::kErf: return "erf";
    case Opcode::kFloor: return "floor";
    case Opcode::kCeil: return "ceil";
    case Opcode::kRound: return "round";
    case Opcode::kTrunc: return "trunc";
    case Opcode::kAdd: return "add";
    case Opcode::kSub: return "sub";
    case Opcode::kMul: return "mul";
    case Opcode::kDiv: return "div";
    case Opcode::kFloorDivide: return "floor_divide";
    case Opcode::kRemainder: return "remainder";
    case Opcode::kPow: return "pow";
    case Opcode::kAtan2: return "atan2";
    case Opcode::kCopySign: return "copy_sign";
    case Opcode::kMaximum: return "maximum";
    case Opcode::kMinimum: return "minimum";
    case Opcode::kAnd: return "and";
    case Opcode::kOr: return "or";
    case Opcode::kXor: return "xor";
    case Opcode::kShiftLeft: return "shift_left";
    case Opcode::kShiftRight: return "shift_right";
    case Opcode::kComplex: return "complex";
    case Opcode::kEqual: return "equal";
    case Opcode::kNotEqual: return "not_equal";
    case Opcode::kLess: return "less";
    case Opcode::kLessEqual: return "less_equal";
    case Opcode::kSelect: return "select";
    case Opcode::kLoad: return "load";
    case Opcode::kIndex: return "index";
    case Opcode::kAnchor: return "anchor";
  }
  return "";
}

std::string_view name(Combiner combiner) {
  switch (combiner) {
    case Combiner::kSum: return "sum";
    case Combiner::kProd: return "prod";
    case Combiner::kMax: return "max";
    case Combiner::kMin: return "min";
    case Combiner::kReplace: return "replace";
  }
  return "";
}
// clang-format on

}  // namespace tenon
