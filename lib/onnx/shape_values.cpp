#include "onnx/shape_values.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "compile/layout.h"
#include "graph/walk.h"

namespace tenon::onnx {
namespace {

// Each is 1 or 0.
int64_t is_less(int64_t a, int64_t b) {
  if (dims::surely_at_most(b, a)) return 0;
  if (dims::surely_at_most(dims::add(a, 1), b)) return 1;
  return dims::min(dims::max(dims::sub(b, a), 0), 1);
}
int64_t is_unequal(int64_t a, int64_t b) { return dims::max(is_less(a, b), is_less(b, a)); }

std::optional<int64_t> on_dims(Opcode opcode, DType dtype, const Ints& operands) {
  using enum Opcode;
  using namespace dims;
  int64_t a = operands[0];
  int64_t b = operands.back();
  bool is_logic = dtype == DType::kBool;
  if (opcode == kCast) return is_logic ? is_unequal(a, 0) : a;
  if (opcode == kFloor || opcode == kCeil || opcode == kRound || opcode == kTrunc) return a;
  if (opcode == kNeg) return sub(0, a);
  if (opcode == kAbs) return max(a, sub(0, a));
  if (opcode == kRelu) return max(a, 0);
  if (opcode == kAdd) return add(a, b);
  if (opcode == kSub) return sub(a, b);
  if (opcode == kMul) return mul(a, b);
  if (opcode == kFloorDivide) return floor_divide(a, b);
  if (opcode == kRemainder) return sub(a, mul(floor_divide(a, b), b));
  if (opcode == kMaximum || (opcode == kOr && is_logic)) return max(a, b);
  if (opcode == kMinimum || (opcode == kAnd && is_logic)) return min(a, b);
  if (opcode == kNot && is_logic) return sub(1, a);
  if (opcode == kNotEqual || (opcode == kXor && is_logic)) return is_unequal(a, b);
  if (opcode == kEqual) return sub(1, is_unequal(a, b));
  if (opcode == kLess) return is_less(a, b);
  if (opcode == kLessEqual) return sub(1, is_less(b, a));
  if (opcode == kSelect) return add(mul(a, operands[1]), mul(sub(1, a), b));
  return std::nullopt;
}

Ints picked_by(const Operand& view, const Ints& values) {
  Ints chosen = layout::places(view);
  for (int64_t& place : chosen) place = values[place];
  return chosen;
}

Ints concatenated(const Node& node, std::span<const Ints> parts) {
  int64_t rows = element_count(IntSpan(node.type.shape).first(node.get<attr::Along>().axis));
  Ints all;
  for (int64_t row = 0; row < rows; ++row) {
    for (IntSpan part : parts)
      all.append(part.subspan(row * part.size() / rows, part.size() / rows));
  }
  return all;
}

Ints reduced(const Node& node, const Shape& shape, const Ints& values) {
  auto [combiner, first, last] = node.get<attr::Reduce>();
  int64_t length = element_count(IntSpan(shape).subspan(first, last - first));
  int64_t inner = element_count(IntSpan(shape).subspan(last));
  auto combine = combiner == Combiner::kSum    ? dims::add
                 : combiner == Combiner::kProd ? dims::mul
                 : combiner == Combiner::kMax  ? dims::max
                                               : dims::min;
  Ints totals(element_count(node.type.shape));
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    int64_t& total = totals[i / (length * inner) * inner + i % inner];
    total = i / inner % length == 0 ? values[i] : combine(total, values[i]);
  }
  return totals;
}

// Single elements of a vector.
std::optional<Ints> gathered(const Node& node, const Ints& values, Ints indices) {
  if (node.get<attr::Gather>().collapsed_axes.size() != 1) return std::nullopt;
  for (int64_t& index : indices) {
    if (index < 0 || index >= std::ssize(values)) return std::nullopt;
    index = values[index];
  }
  return indices;
}

std::optional<int64_t> as_dim(Scalar number) {
  if (number.dtype() == DType::kI64) {
    return dims::is_symbolic(number.bits()) ? std::nullopt : std::optional(number.bits());
  }
  double real = number.as_double();
  if (!(std::abs(real) < 0x1p32) || real != std::trunc(real)) return std::nullopt;
  return static_cast<int64_t>(real);
}

template <class T>
std::optional<Ints> downloaded(Device& device, const Node& node) {
  std::array<T, kMostShapeElements> elements{};
  Ints values(element_count(node.type.shape));
  device.backend().download(elements.data(), *node.buffers[0], values.size() * sizeof(T));
  for (size_t i = 0; i < values.size(); ++i) {
    using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, double>;
    std::optional<int64_t> dim = as_dim(Scalar(static_cast<Wide>(elements[i])));
    if (!dim) return std::nullopt;
    values[i] = *dim;
  }
  return values;
}

}  // namespace

bool is_small(const Type& type) {
  return !is_symbolic(type.shape) && element_count(type.shape) <= kMostShapeElements;
}

std::optional<Ints> ShapeValues::of(const Tensor& x) {
  if (x.index() != 0) return std::nullopt;
  auto is_settled = [&](const Node& node) {
    auto found = known_.find(&node);
    return found != known_.end() && (found->second.elements || !node.is_computed());
  };
  // Another thread may compute a constant, and so drop its inputs.
  std::vector<std::pair<Tensor, Tensors>> steps;
  std::unique_lock guard(device_.graph_lock);
  Walk().from(
      x.node(),
      [&](Node& node) { return is_small(node.type) && !node.is_computed() && !is_settled(node); },
      [&](Node& node, std::span<const int32_t> inputs) {
        if (is_settled(node)) return;
        steps.emplace_back(node.output(), inputs.empty() ? Tensors() : node.inputs);
      });
  guard.unlock();
  for (const auto& [tensor, inputs] : steps) {
    if (!is_small(tensor.type())) continue;
    std::optional<Elements> elements;
    try {
      elements = evaluate(tensor.node(), inputs);
    } catch (const Error& error) {
      // A kernel wraps on overflow, and has a value for a division by 0.
      if (error.code() != Code::kLimitExceeded && error.code() != Code::kInvalidArgument) throw;
    }
    known_[&tensor.node()] = {tensor, std::move(elements)};
  }
  if (!is_small(x.type()) || !known(x) || !known(x)->divisors.empty()) return std::nullopt;
  return known(x)->values;
}

std::optional<ShapeValues::Elements> ShapeValues::evaluate(const Node& node, TensorSpan inputs) {
  auto whole = [](std::optional<Ints> values) {
    return values ? std::optional(Elements{std::move(*values)}) : std::nullopt;
  };
  Primitive primitive = node.primitive;
  if (node.output_count() != 1 || is_complex(node.type.dtype)) return std::nullopt;
  if (element_count(node.type.shape) == 0) return Elements{};
  if (node.is_computed()) return computed(node);
  if (primitive == Primitive::kDimValue) return Elements{{node.get<attr::DimValue>().dim}};
  if (primitive == Primitive::kScalar) {
    std::optional<int64_t> dim = as_dim(node.scalar);
    return dim ? whole(Ints{*dim}) : std::nullopt;
  }
  if (primitive == Primitive::kIota) return Elements{layout::places(layout::whole(0, node.type))};
  std::vector<Ints> operands;
  for (const Tensor& x : inputs) {
    if (!is_small(x.type()) || !known(x)) return std::nullopt;
    if (!known(x)->divisors.empty()) return rounded(node, *known(x));
    operands.push_back(known(x)->values);
  }
  if (is_identity(primitive) || primitive == Primitive::kReshape) return Elements{operands[0]};
  if (is_symbolic(node.attributes)) return std::nullopt;
  if (is_view(primitive)) {
    return Elements{picked_by(layout::view(layout::whole(0, inputs[0].type()), node), operands[0])};
  }
  if (primitive == Primitive::kElementwise) return elementwise(node, inputs);
  if (primitive == Primitive::kConcatenate) return Elements{concatenated(node, operands)};
  if (primitive == Primitive::kGather && inputs[0].rank() == 1) {
    return whole(gathered(node, operands[0], operands[1]));
  }
  if (primitive != Primitive::kReduce || operands[0].empty()) return std::nullopt;
  Ints totals = reduced(node, inputs[0].shape(), operands[0]);
  return assume_held(totals, node.type.dtype) ? whole(totals) : std::nullopt;
}

std::optional<ShapeValues::Elements> ShapeValues::computed(const Node& node) const {
  DType dtype = node.type.dtype;
  std::optional<Ints> values;
  if (dtype == DType::kBool) values = downloaded<uint8_t>(device_, node);
  if (dtype == DType::kI32) values = downloaded<int32_t>(device_, node);
  if (dtype == DType::kI64) values = downloaded<int64_t>(device_, node);
  if (dtype == DType::kF32) values = downloaded<float>(device_, node);
  if (dtype == DType::kF64) values = downloaded<double>(device_, node);
  return values ? std::optional(Elements{*values}) : std::nullopt;
}

std::optional<ShapeValues::Elements> ShapeValues::elementwise(const Node& node, TensorSpan inputs) {
  std::vector<Ints> operands;
  for (const Tensor& x : inputs) {
    Operand stretched = layout::broadcast(layout::whole(0, x.type()), node.type.shape);
    Ints& own = operands.emplace_back(picked_by(stretched, known(x)->values));
    bool is_test = node.opcode == Opcode::kSelect && operands.size() == 1;
    if (is_test || node.operand_dtype == DType::kBool) {
      for (int64_t& value : own) value = is_unequal(value, 0);
    } else if (x.dtype() != node.operand_dtype && !assume_held(own, node.operand_dtype)) {
      return std::nullopt;
    }
  }
  if (node.opcode == Opcode::kDiv) {
    Elements quotient = {operands[0], operands[1]};
    if (std::ranges::count(quotient.divisors, 0) > 0) return std::nullopt;
    for (size_t i = 0; i < operands[0].size(); ++i) {
      if (!assume_at_most(1, operands[1][i])) return std::nullopt;
      operands[0][i] = dims::floor_divide(operands[0][i], operands[1][i]);
      if (dims::mul(operands[0][i], operands[1][i]) != quotient.values[i]) return quotient;
    }
    return Elements{operands[0]};
  }
  Elements result;
  for (size_t i = 0; i < operands[0].size(); ++i) {
    Ints each;
    for (const Ints& operand : operands) each.push_back(operand[i]);
    bool divides = node.opcode == Opcode::kFloorDivide || node.opcode == Opcode::kRemainder;
    if (divides && dims::is_symbolic(each[1])) assume_at_most(1, each[1]);
    std::optional<int64_t> value = on_dims(node.opcode, node.operand_dtype, each);
    if (!value) return std::nullopt;
    result.values.push_back(*value);
  }
  return assume_held(result.values, node.type.dtype) ? std::optional(result) : std::nullopt;
}

// Where a float holds the dividend exactly, rounding the quotient moves it past no whole number.
std::optional<ShapeValues::Elements> ShapeValues::rounded(const Node& node,
                                                          const Elements& quotient) {
  if (node.primitive == Primitive::kReshape) return quotient;
  bool truncates = node.opcode == Opcode::kTrunc ||
                   (node.opcode == Opcode::kCast && is_integer(node.type.dtype));
  bool rounds = truncates || node.opcode == Opcode::kFloor || node.opcode == Opcode::kCeil;
  if (node.primitive != Primitive::kElementwise || !rounds) return std::nullopt;
  Elements result;
  for (size_t i = 0; i < quotient.values.size(); ++i) {
    auto [a, b] = std::pair(quotient.values[i], quotient.divisors[i]);
    if (!assume_at_most(1, b) || (truncates && !assume_at_most(0, a))) return std::nullopt;
    bool is_up = node.opcode == Opcode::kCeil;
    result.values.push_back(dims::floor_divide(is_up ? dims::add(a, dims::sub(b, 1)) : a, b));
  }
  return assume_held(result.values, node.type.dtype) ? std::optional(result) : std::nullopt;
}

// False if it is evidently not so.
bool ShapeValues::assume_at_most(int64_t a, int64_t b) {
  if (dims::surely_at_most(a, b)) return true;
  if (!dims::is_symbolic(a) && !dims::is_symbolic(b)) return false;
  assumptions.push_back({a, b, false});
  return true;
}

bool ShapeValues::assume_held(const Ints& values, DType dtype) {
  if (dtype == DType::kI64) return true;
  if (dtype != DType::kBool && dtype != DType::kI32 && dtype != DType::kF32 &&
      dtype != DType::kF64) {
    return false;
  }
  int64_t most = dtype == DType::kBool ? 1 : dtype == DType::kF32 ? 1 << 24 : INT32_MAX;
  return std::ranges::all_of(values, [&](int64_t value) {
    return assume_at_most(-most, value) && assume_at_most(value, most);
  });
}

}  // namespace tenon::onnx
