// Arithmetic, logic and casts.
#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/elementwise.h"
#include "ops/operation.h"
#include "ops/shape.h"
#include "runtime/evaluate.h"

namespace tenon::onnx {
namespace {

using Binary = Tensor (*)(const Tensor&, const Tensor&);

// Before opset 7, the second operand's axes could be placed by an attribute.
Tensor second_operand(const OnnxNode& node) {
  Tensor b = node.input(1);
  if (node.opset() >= 7 || !node.has("axis") || b.rank() == 0) return b;
  size_t rank = node.input(0).rank() - normalize_axis(node.integer("axis"), node.input(0).rank());
  while (b.rank() < rank) b = ops::unsqueeze(b, -1);
  return b;
}

template <Binary Op>
Results binary(const OnnxNode& node) {
  return Op(node.input(0), second_operand(node));
}

template <Binary Op>
Results variadic(const OnnxNode& node) {
  Tensor total = node.input(0);
  for (size_t i = 1; i < node.input_count(); ++i) total = Op(total, node.input(i));
  return total;
}

// Integers round towards 0.
Tensor divide(const Tensor& a, const Tensor& b) {
  if (!is_integer(a.dtype())) return a / b;
  Tensor floored = ops::floor_divide(a, b);
  return floored + ops::logical_and(ops::lt(floored, 0), ops::ne(floored * b, a));
}

Results error_function(const OnnxNode& node) {
  return ops::cast(ops::erf(node.input(0)), node.input(0).dtype());
}

// The result has the base's type, whatever the exponent's.
Results power(const OnnxNode& node) {
  const Tensor& base = node.input(0);
  Tensor exponent = second_operand(node);
  double known = exponent.rank() <= base.rank() ? node.constant(1).value_or(0) : 0;
  if (known == 2) return base * base;
  Tensor wide = is_float(base.dtype()) ? widened(base) : base;
  if (known == 3) return ops::cast(wide * wide * wide, base.dtype());
  if (is_integer(base.dtype())) {
    wide = ops::cast(base, is_integer(exponent.dtype()) ? DType::kI64 : DType::kF64);
  }
  return ops::cast(ops::pow(wide, ops::cast(exponent, wide.dtype())), base.dtype());
}

Results modulo(const OnnxNode& node) {
  return (node.flag("fmod") ? ops::fmod : ops::remainder)(node.input(0), node.input(1));
}

Results bit_shift(const OnnxNode& node) {
  bool is_left = node.choice("direction", {"LEFT", "RIGHT"}) == "LEFT";
  return (is_left ? ops::bitwise_left_shift : ops::bitwise_right_shift)(node.input(0),
                                                                        node.input(1));
}

Results mean_of_inputs(const OnnxNode& node) {
  return variadic<ops::add>(node).values[0].tensor / static_cast<int64_t>(node.input_count());
}

double largest_finite(DType dtype) {
  return dtype == DType::kF16    ? 0x1.FFCp15
         : dtype == DType::kBf16 ? 0x1.FEp127
                                 : ops::largest(dtype);
}

// A bound that is absent is the end of the finite range, which no size comes near.
Results clip(const OnnxNode& node) {
  Tensor min = node.has("min") ? Tensor(node.real("min")) : node.optional_scalar(1);
  Tensor max = node.has("max") ? Tensor(node.real("max")) : node.optional_scalar(2);
  const Tensor& x = node.input(0);
  if (is_float(x.dtype()) && !(min && max) && !node.recorder().try_dims(x)) {
    if (!min) min = -largest_finite(x.dtype());
    if (!max) max = largest_finite(x.dtype());
  }
  return min || max ? ops::cast(ops::clamp(x, min, max), x.dtype()) : x;
}

Results is_infinite(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  Tensor is_sought = ops::where(ops::lt(x, 0), int{node.flag("detect_negative", true)},
                                int{node.flag("detect_positive", true)});
  return ops::logical_and(ops::isinf(x), is_sought);
}

Results choose(const OnnxNode& node) {
  return ops::where(node.input(0), node.input(1), node.input(2));
}

Results cast_as(const OnnxNode& node, const ElementType& type) {
  std::string_view mode = node.choice("round_mode", {"up", "down", "nearest"});
  Rounding rounding = mode == "up"     ? Rounding::kUp
                      : mode == "down" ? Rounding::kDown
                                       : Rounding::kNearest;
  return Value(convert(node.input(0), type, node.flag("saturate", true), rounding), &type);
}

// Before opset 6 the type has a name, and no number.
Results cast_to(const OnnxNode& node) {
  const auto& names = node.attribute("to").texts;
  return cast_as(node, names.empty() ? element_type(node.integer("to")) : element_type(names[0]));
}

Results cast_like(const OnnxNode& node) {
  node.input(1);
  return cast_as(node, node.value(1).type());
}

// No primitive reads a float's bits, so the buffer itself takes the new type.
Results bit_cast(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  const ElementType& to = element_type(node.integer("to"));
  if (to.is_narrow() || node.value(0).type().is_narrow() ||
      size_of(to.dtype) != size_of(x.dtype())) {
    fail(Code::kUnsupported, "the bits of ", node.value(0).type().name, " cannot become ", to.name);
  }
  if (!is_differentiable(x.dtype()) && !is_differentiable(to.dtype)) return ops::cast(x, to.dtype);
  node.recorder().compute({&x, 1});
  return constant({to.dtype, x.shape()}, buffer_of(node.recorder().work(), x));
}

constexpr Operator kArithmetic[] = {
    {"Abs", unary<ops::abs>},
    {"Acos", unary<ops::acos>},
    {"Acosh", unary<ops::acosh>},
    {"Add", binary<ops::add>},
    {"And", binary<ops::logical_and>},
    {"Asin", unary<ops::asin>},
    {"Asinh", unary<ops::asinh>},
    {"Atan", unary<ops::atan>},
    {"Atanh", unary<ops::atanh>},
    {"BitCast", bit_cast},
    {"BitShift", bit_shift},
    {"BitwiseAnd", binary<ops::bitwise_and>},
    {"BitwiseNot", unary<ops::bitwise_not>},
    {"BitwiseOr", binary<ops::bitwise_or>},
    {"BitwiseXor", binary<ops::bitwise_xor>},
    {"Cast", cast_to},
    {"CastLike", cast_like},
    {"Ceil", unary<ops::ceil>},
    {"Clip", clip},
    {"Cos", unary<ops::cos>},
    {"Cosh", unary<ops::cosh>},
    {"Div", binary<divide>},
    {"Equal", binary<ops::eq>},
    {"Erf", error_function},
    {"Exp", unary<ops::exp>},
    {"Floor", unary<ops::floor>},
    {"Greater", binary<ops::gt>},
    {"GreaterOrEqual", binary<ops::ge>},
    {"IsInf", is_infinite},
    {"IsNaN", unary<ops::isnan>},
    {"Less", binary<ops::lt>},
    {"LessOrEqual", binary<ops::le>},
    {"Log", unary<ops::log>},
    {"Max", variadic<ops::maximum>},
    {"Mean", mean_of_inputs},
    {"Min", variadic<ops::minimum>},
    {"Mod", modulo},
    {"Mul", binary<ops::mul>},
    {"Neg", unary<ops::neg>},
    {"Not", unary<ops::logical_not>},
    {"Or", binary<ops::logical_or>},
    {"Pow", power},
    {"Reciprocal", unary<ops::reciprocal>},
    {"Round", unary<ops::round>},
    {"Sign", unary<ops::sign>},
    {"Sin", unary<ops::sin>},
    {"Sinh", unary<ops::sinh>},
    {"Sqrt", unary<ops::sqrt>},
    {"Sub", binary<ops::sub>},
    {"Sum", variadic<ops::add>},
    {"Tan", unary<ops::tan>},
    {"Tanh", unary<ops::tanh>},
    {"Where", choose},
    {"Xor", binary<ops::logical_xor>},
};

}  // namespace

Family arithmetic_family() { return kArithmetic; }

}  // namespace tenon::onnx
