// The derivative of each elementwise operation. Where there is a choice, a rule reads the output
// and not the input, so that a fused forward kernel has only its result to store.
#include <limits>
#include <numbers>

#include "autodiff/rules.h"
#include "ops/complex.h"
#include "ops/elementwise.h"
#include "ops/operation.h"

namespace tenon {
namespace {

using namespace ops;

// An operand in the type that the operation computed in, for rules that compute on it alone.
Tensor operand(const Reverse& reverse, size_t index) {
  const Tensor& input = reverse.input(index);
  return input.is_weak() ? input : cast(input, compute_type(reverse.node.operand_dtype));
}

// Records only the gradients that something needs.
template <class First, class Second>
Tensors each(const Reverse& reverse, First first, Second second) {
  return {reverse.needs(0) ? first() : Tensor(), reverse.needs(1) ? second() : Tensor()};
}

Tensor unary_gradient(Opcode opcode, const Tensor& g, const Tensor& x, const Tensor& y) {
  // clang-format off
  switch (opcode) {
    case Opcode::kCast: return g;
    case Opcode::kNeg: return -g;
    case Opcode::kAbs: return g * sign(x);
    case Opcode::kRelu: return where(le(y, 0), 0, g);
    case Opcode::kSqrt: return g / (y + y);
    case Opcode::kExp: return g * y;
    case Opcode::kExpm1: return g * (y + 1);
    case Opcode::kLog: return g / x;
    case Opcode::kLog1p: return g / (x + 1);
    case Opcode::kSin: return g * cos(x);
    case Opcode::kCos: return -(g * sin(x));
    case Opcode::kTan: return g * (1 + y * y);
    case Opcode::kAsin: return g / sqrt((1 - x) * (1 + x));
    case Opcode::kAcos: return -(g / sqrt((1 - x) * (1 + x)));
    case Opcode::kAtan: return g / (1 + square(cast(x, compute_type(y.dtype()))));
    case Opcode::kTanh: return g * (1 - y * y);
    case Opcode::kSigmoid: return g * ((1 - y) * y);
    case Opcode::kErf: return g * (exp(-(x * x)) * (2 * std::numbers::inv_sqrtpi));
    default: return {};  // The roundings are flat.
  }
  // clang-format on
}

Tensors div_rule(const Reverse& reverse, const Tensor& g) {
  Tensor quotient = g / reverse.input(1);
  return {quotient, reverse.needs(1) ? -(quotient * reverse.output()) : Tensor()};
}

// x^0 is flat in x even at 0, and 0^p is flat in p unless p is negative. Both are arranged by
// changing an operand, so that no infinity is made for a later derivative to meet.
Tensors pow_rule(const Reverse& reverse) {
  Tensor g = cast(reverse.upstream(), compute_type(reverse.node.operand_dtype));
  Tensor base = operand(reverse, 0);
  Tensor exponent = operand(reverse, 1);
  return each(
      reverse, [&] { return g * (exponent * pow(base, where(eq(exponent, 0), 0, exponent - 1))); },
      [&] {
        Tensor flat = logical_and(eq(base, 0), ge(exponent, 0));
        return g * (reverse.output() * log(where(flat, 1, cast(base, g.dtype()))));
      });
}

// The gradients are the parts of g / (b + ia), a quotient that squares nothing large or small. The
// origin counts as infinitely far, where both are 0.
Tensors atan2_rule(const Reverse& reverse) {
  DType dtype = compute_type(reverse.node.operand_dtype);
  Tensor a = cast(reverse.input(0), dtype);
  Tensor b = cast(reverse.input(1), dtype);
  b = where(logical_or(a, b), b, std::numeric_limits<double>::infinity());
  auto [by_a, by_b] = parts::Complex{cast(reverse.upstream(), dtype), 0} / parts::Complex{b, a};
  return {by_a, by_b};
}

// Ties share the gradient.
Tensors extreme_rule(const Reverse& reverse, const Tensor& g,
                     Tensor (*loses)(const Tensor&, const Tensor&)) {
  const Tensor& a = reverse.input(0);
  const Tensor& b = reverse.input(1);
  Tensor share = where(eq(a, b), g * 0.5, g);
  return each(
      reverse, [&] { return where(loses(a, b), 0, share); },
      [&] { return where(loses(b, a), 0, share); });
}

Tensors binary_rule(const Reverse& reverse) {
  // An operand that is wider than a half result gets a gradient that was never rounded to a half.
  Tensor g = reverse.upstream();
  if (is_half(g.dtype())) g = cast(g, reverse.node.operand_dtype);
  const Tensor& a = reverse.input(0);
  const Tensor& b = reverse.input(1);
  switch (reverse.node.opcode) {
    case Opcode::kAdd:
      return {g, g};
    case Opcode::kSub:
      return {g, reverse.needs(1) ? -g : Tensor()};
    case Opcode::kMul:
      if (a.is(b)) return {g * binary(Opcode::kAdd, a, a, reverse.node.operand_dtype)};
      return each(
          reverse, [&] { return g * b; }, [&] { return g * a; });
    case Opcode::kDiv:
      return div_rule(reverse, g);
    case Opcode::kRemainder:
      return {g, reverse.needs(1) ? -(g * floor_divide(operand(reverse, 0), operand(reverse, 1)))
                                  : Tensor()};
    case Opcode::kPow:
      return pow_rule(reverse);
    case Opcode::kAtan2:
      return atan2_rule(reverse);
    case Opcode::kCopySign:
      return {reverse.needs(0) ? g * (sign(a) * sign(reverse.output())) : Tensor()};
    case Opcode::kMaximum:
      return extreme_rule(reverse, g, lt);
    case Opcode::kMinimum:
      return extreme_rule(reverse, g, gt);
    case Opcode::kComplex:
      return {real(g), imag(g)};
    default:
      return {};  // Floor division is flat.
  }
}

}  // namespace

Tensors elementwise_rule(const Reverse& reverse) {
  const Tensor& g = reverse.upstream();
  Opcode opcode = reverse.node.opcode;
  if (arity(opcode) == 1) return {unary_gradient(opcode, g, reverse.input(0), reverse.output())};
  if (arity(opcode) == 2) return binary_rule(reverse);
  const Tensor& condition = reverse.input(0);
  return {Tensor(), reverse.needs(1) ? where(condition, g, 0) : Tensor(),
          reverse.needs(2) ? where(condition, 0, g) : Tensor()};
}

}  // namespace tenon
