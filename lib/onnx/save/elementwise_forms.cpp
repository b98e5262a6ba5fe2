// The forms of the elementwise operations. Each is computed in a wide type, as in a kernel.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "graph/sizes.h"
#include "onnx/save/forms.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

using ops::where;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// One node's operands, in their wide type.
class Operation {
 public:
  Operation(Translator& onnx, const Node& node) : onnx_(onnx), node_(node) {
    bool is_logic = node.operand_dtype == DType::kBool &&
                    (node.opcode == Opcode::kNot || node.opcode == Opcode::kAnd ||
                     node.opcode == Opcode::kOr || node.opcode == Opcode::kXor);
    for (const Tensor& x : node.inputs) {
      bool is_condition = node.opcode == Opcode::kSelect && operands_.empty();
      Tensor own = ops::cast(x, is_condition                                 ? DType::kBool
                                : x.is_weak() && is_half(node.operand_dtype) ? DType::kF32
                                                                             : node.operand_dtype);
      operands_.push_back(is_condition || is_logic ? own : as_computed(own));
    }
  }

  const Tensor& a() const { return operands_[0]; }
  const Tensor& b() const { return operands_[1]; }
  const Tensors& operands() const { return operands_; }
  DType dtype() const { return operands_.back().dtype(); }
  Translator& onnx() const { return onnx_; }
  // The second operand, if it is an integer that is known now, and that its type holds.
  std::optional<int64_t> known_b() const {
    std::optional<Scalar> known = known_number(node_.inputs[1]);
    bool is_held = known && known->dtype() == DType::kI64 && known->bits() >= 0 &&
                   known->as_double() <= element_type(node_.operand_dtype).highest();
    return is_held ? std::optional(known->bits()) : std::nullopt;
  }

  // An ONNX op that gives the node's shape, and its last input's type unless the node compares.
  Tensor op(std::string_view name, const Tensors& inputs, std::string attributes = {}) const {
    return onnx_.op(
        name, inputs,
        {is_comparison(node_.opcode) ? DType::kBool : inputs.back().dtype(), node_.type.shape},
        std::move(attributes));
  }
  Tensor op(std::string_view name) const { return op(name, operands_); }

 private:
  Translator& onnx_;
  const Node& node_;
  Tensors operands_;
};

// ONNX leaves a float that is out of an integer's range undefined.
Tensor cast_form(Translator& onnx, const Node& node) {
  const Tensor& x = node.inputs[0];
  DType dtype = node.type.dtype;
  if (std::optional<Scalar> known = known_number(x)) return onnx.number(*known, dtype);
  if (x.dtype() == dtype) return x;
  auto plain = [&](const Tensor& own) {
    return onnx.op("Cast", {own}, node.type,
                   message::attribute("to", message::number_of(element_type(dtype))));
  };
  if (!is_float(x.dtype()) || !is_integer(dtype)) return plain(x);
  Tensor wide = as_computed(x);
  double past = std::ldexp(1.0, static_cast<int>(8 * size_of(dtype)) - int{info(dtype).is_signed});
  Tensor held =
      plain(where(ops::eq(wide, wide), ops::maximum(wide, info(dtype).is_signed ? -past : 0), 0));
  return where(ops::ge(wide, past), onnx.number(Scalar(kInfinity), dtype), held);
}

// By a product, since ONNX Runtime's Where loses the sign of a zero.
Tensor with_sign_of(const Tensor& magnitude, const Tensor& sign) {
  Tensor is_negative = ops::logical_or(ops::lt(sign, 0), ops::lt(1 / sign, 0));
  return ops::abs(magnitude) * where(is_negative, ops::cast(-1, magnitude.dtype()), 1);
}

Tensor expm1_form(const Operation& own) {
  return ops::tanh(own.a() * 0.5) * (ops::exp(own.a()) + 1);
}

// The factor undoes the rounding of the sum.
Tensor log1p_form(const Operation& own) {
  Tensor sum = own.a() + 1;
  Tensor is_plain = ops::logical_or(ops::eq(sum, 1), ops::eq(sum, kInfinity));
  return where(is_plain, own.a(), ops::log(sum) * (own.a() / (sum - 1)));
}

Tensor trunc_form(const Operation& own) {
  return where(ops::lt(own.a(), 0), ops::ceil(own.a()), ops::floor(own.a()));
}

Tensor atan2_form(const Operation& own) {
  Tensor rise = ops::abs(own.a());
  Tensor run = ops::abs(own.b());
  Tensor angle =
      ops::atan(where(ops::eq(rise, run), ops::cast(ops::ne(rise, 0), own.dtype()), rise / run));
  return with_sign_of(where(ops::signbit(own.b()), std::numbers::pi - angle, angle), own.a());
}

Tensor copysign_form(const Operation& own) { return with_sign_of(own.a(), own.b()); }

// Dividing an integer by 0, or the lowest by -1, would stop the process.
Tensor safe_divisor(const Operation& own) {
  if (own.known_b() > 0) return own.b();
  Tensor traps = ops::eq(own.b(), 0);
  return where(info(own.dtype()).is_signed ? ops::logical_or(traps, ops::eq(own.b(), -1)) : traps,
               1, own.b());
}

// Whether a quotient that was rounded towards 0, and left `rest`, was rounded up.
Tensor was_rounded_up(const Tensor& rest, const Tensor& divisor) {
  return ops::logical_and(ops::ne(rest, 0),
                          ops::logical_xor(ops::lt(rest, 0), ops::lt(divisor, 0)));
}

Tensor float_rest(const Operation& own) {
  return own.op("Mod", own.operands(), message::attribute("fmod", 1));
}

Tensor remainder_form(const Operation& own) {
  if (is_integer(own.dtype())) return own.op("Mod", {own.a(), safe_divisor(own)});
  Tensor rest = float_rest(own);
  return where(was_rounded_up(rest, own.b()), rest + own.b(), rest);
}

Tensor floor_divide_form(const Operation& own) {
  if (is_float(own.dtype())) {
    Tensor rest = float_rest(own);
    Tensor whole = ops::round((own.a() - rest) / own.b()) - was_rounded_up(rest, own.b());
    return where(ops::eq(own.b(), 0), own.a() / own.b(), whole);
  }
  Tensor divisor = safe_divisor(own);
  Tensor quotient = own.op("Div", {own.a(), divisor});
  if (info(own.dtype()).is_signed)
    quotient = quotient - was_rounded_up(own.a() - quotient * divisor, divisor);
  return divisor.is(own.b()) ? quotient
                             : where(ops::eq(divisor, own.b()), quotient, own.a() * own.b());
}

// Runtimes raise integers through floats, so this squares and multiplies.
Tensor pow_form(const Operation& own) {
  if (is_float(own.dtype())) return own.op("Pow");
  int64_t bits = 8 * size_of(own.dtype());
  Ints masks;
  for (int64_t bit = 0; bit < bits; ++bit)
    masks.push_back(static_cast<int64_t>(uint64_t{1} << bit));
  Tensor base =
      ops::broadcast_to(own.a(), broadcast_shapes(own.a().shape(), own.b().shape()).value());
  Tensor power = ops::scan(
      Tensors{ops::ones_like(base), base},
      Tensors{ops::cast(own.onnx().numbers(masks), own.dtype())}, {bits, false, ops::Saves::kNever},
      [&](TensorSpan state) {
        return Tensors{where(ops::bitwise_and(own.b(), state[2]), state[0] * state[1], state[0]),
                       state[1] * state[1]};
      })[0];
  return where(ops::logical_and(ops::lt(own.b(), 0), ops::ne(ops::abs(base), 1)), 0, power);
}

// BitShift takes only unsigned types, and counts below their widths.
Tensor shifted(const Operation& own, const Tensor& x, std::string_view direction) {
  Tensor count = ops::cast(own.b(), DType::kU64);
  bool is_short = own.known_b().value_or(64) < 64;
  Tensor y = own.op("BitShift",
                    {ops::cast(x, DType::kU64), is_short ? count : ops::bitwise_and(count, 63)},
                    message::attribute("direction", message::AttributeType::kString, direction));
  return ops::cast(is_short ? y : where(ops::lt(count, 64), y, 0), own.dtype());
}

Tensor shift_left_form(const Operation& own) { return shifted(own, own.a(), "LEFT"); }

// A negative number is shifted as its complement.
Tensor shift_right_form(const Operation& own) {
  if (!info(own.dtype()).is_signed) return shifted(own, own.a(), "RIGHT");
  Tensor sign = -ops::cast(ops::lt(own.a(), 0), own.dtype());
  return ops::bitwise_xor(shifted(own, ops::bitwise_xor(own.a(), sign), "RIGHT"), sign);
}

Tensor neg_form(const Operation& own) {
  return own.dtype() == DType::kU64 ? 0 - own.a() : own.op("Neg");
}
Tensor relu_form(const Operation& own) {
  return is_float(own.dtype()) ? own.op("Relu") : ops::maximum(own.a(), 0);
}
Tensor not_equal_form(const Operation& own) { return ops::logical_not(own.op("Equal")); }

Tensor select_form(const Operation& own) {
  if (own.dtype() != DType::kU64) return own.op("Where");
  return own.op("Where", {own.a(), ops::cast(own.b(), DType::kI64),
                          ops::cast(own.operands()[2], DType::kI64)});
}

// An ONNX op, with another for integers if that is only for bool, or else a formula.
struct OperationForm {
  Opcode opcode;
  std::string_view op;
  std::string_view on_integers = {};
  Tensor (*formula)(const Operation&) = nullptr;
};

constexpr OperationForm formula(Opcode opcode, Tensor (*form)(const Operation&)) {
  return {opcode, {}, {}, form};
}

constexpr OperationForm kOperationForms[] = {
    formula(Opcode::kNeg, neg_form),
    {Opcode::kAbs, "Abs"},
    formula(Opcode::kRelu, relu_form),
    {Opcode::kNot, "Not", "BitwiseNot"},
    {Opcode::kSqrt, "Sqrt"},
    {Opcode::kExp, "Exp"},
    formula(Opcode::kExpm1, expm1_form),
    {Opcode::kLog, "Log"},
    formula(Opcode::kLog1p, log1p_form),
    {Opcode::kSin, "Sin"},
    {Opcode::kCos, "Cos"},
    {Opcode::kTan, "Tan"},
    {Opcode::kAsin, "Asin"},
    {Opcode::kAcos, "Acos"},
    {Opcode::kAtan, "Atan"},
    {Opcode::kTanh, "Tanh"},
    {Opcode::kSigmoid, "Sigmoid"},
    {Opcode::kErf, "Erf"},
    {Opcode::kFloor, "Floor"},
    {Opcode::kCeil, "Ceil"},
    {Opcode::kRound, "Round"},
    formula(Opcode::kTrunc, trunc_form),
    {Opcode::kAdd, "Add"},
    {Opcode::kSub, "Sub"},
    {Opcode::kMul, "Mul"},
    {Opcode::kDiv, "Div"},
    formula(Opcode::kFloorDivide, floor_divide_form),
    formula(Opcode::kRemainder, remainder_form),
    formula(Opcode::kPow, pow_form),
    formula(Opcode::kAtan2, atan2_form),
    formula(Opcode::kCopySign, copysign_form),
    {Opcode::kMaximum, "Max"},
    {Opcode::kMinimum, "Min"},
    {Opcode::kAnd, "And", "BitwiseAnd"},
    {Opcode::kOr, "Or", "BitwiseOr"},
    {Opcode::kXor, "Xor", "BitwiseXor"},
    formula(Opcode::kShiftLeft, shift_left_form),
    formula(Opcode::kShiftRight, shift_right_form),
    {Opcode::kEqual, "Equal"},
    formula(Opcode::kNotEqual, not_equal_form),
    {Opcode::kLess, "Less"},
    {Opcode::kLessEqual, "LessOrEqual"},
    formula(Opcode::kSelect, select_form),
};

}  // namespace

Tensor elementwise_form(Translator& onnx, const Node& node) {
  if (node.opcode == Opcode::kCast) return cast_form(onnx, node);
  const auto* form = std::ranges::find(kOperationForms, node.opcode, &OperationForm::opcode);
  if (form == std::end(kOperationForms)) {
    fail(Code::kUnsupported, "the program has a ", name(node.opcode),
         ", which has no form in ONNX");
  }
  Operation own(onnx, node);
  bool is_bitwise = !form->on_integers.empty() && is_integer(own.dtype());
  return ops::cast(form->formula != nullptr ? form->formula(own)
                                            : own.op(is_bitwise ? form->on_integers : form->op),
                   node.type.dtype);
}

}  // namespace tenon::onnx
