#include "graph/infer.h"

#include <algorithm>

#include "graph/index_label.h"
#include "graph/linalg.h"
#include "graph/sizes.h"

namespace tenon {
namespace {

using attr::WithSizes;

void expect(bool holds, const Node& node, const char* fault) {
  if (!holds) fail(Code::kInternal, "a ", name(node.primitive), " has ", fault);
}

const Type& operand(const Node& node, size_t index) {
  expect(index < node.inputs.size(), node, "too few inputs");
  return node.inputs[index].type();
}

Shape without(IntSpan shape, int64_t first, int64_t last) {
  Shape rest(shape.first(first));
  rest.append(shape.subspan(last));
  return rest;
}

// [batch, lengths..., channels]
Shape image(int64_t batch, const Ints& lengths, int64_t channels, bool planar = false) {
  Shape shape = {batch};
  shape.append(lengths);
  shape.insert(planar ? 1 : shape.size(), channels);
  return shape;
}

Types as_declared(const Node& node) {
  Types types = {node.type};
  types.append(node.further_types);
  return types;
}

Types like_operand(const Node& node) { return {operand(node, 0)}; }

// The operand's elements, in the shape that the attributes end with.
template <class Own>
Types in_given_shape(const Node& node) {
  return {{operand(node, 0).dtype, node.get<WithSizes<Own>>().sizes}};
}

Types infer_dim_value(const Node& /*node*/) { return {{DType::kI64, {}}}; }

Types infer_iota(const Node& node) {
  return {{DType::kI64, node.get<WithSizes<attr::None>>().sizes}};
}

Types infer_check_size(const Node& node) {
  auto check = node.get<attr::CheckSize>();
  Type type = operand(node, 0);
  if (check.restated_axis >= 0) type.shape[check.restated_axis] = check.b;
  return {type};
}

Types infer_permute(const Node& node) {
  const auto& [dtype, shape] = operand(node, 0);
  Axes axes = node.get<attr::Permute>().axes;
  expect(axes.size() == shape.size(), node, "the wrong number of axes");
  for (int64_t& axis : axes) axis = shape[axis];
  return {{dtype, axes}};
}

Types infer_diagonal(const Node& node) {
  const auto& [dtype, shape] = operand(node, 0);
  int64_t dropped = node.get<attr::Diagonal>().dropped;
  return {{dtype, without(shape, dropped, dropped + 1)}};
}

Types infer_part(const Node& node) {
  return {{real_type(operand(node, 0).dtype), operand(node, 0).shape}};
}

Types infer_elementwise(const Node& node) { return {elementwise_type(node)}; }

Types infer_reduce(const Node& node) {
  const auto& [dtype, shape] = operand(node, 0);
  auto [combiner, first, last] = node.get<attr::Reduce>();
  expect(0 <= first && first <= last && last <= std::ssize(shape), node, "axes that x lacks");
  return {{dtype, without(shape, first, last)}};
}

Types infer_arg_reduce(const Node& node) {
  int64_t axis = node.get<attr::ArgReduce>().axis;
  return {{DType::kI64, without(operand(node, 0).shape, axis, axis + 1)}};
}

Types infer_sort(const Node& node) {
  auto [sort, count] = node.get<WithSizes<attr::Sort>>();
  Type values = operand(node, 0);
  values.shape[sort.axis] = count[0];
  return {values, {DType::kI64, values.shape}};
}

Types infer_fft(const Node& node) {
  auto fft = node.get<attr::Fft>();
  auto [dtype, shape] = operand(node, 0);
  DType part = real_type(dtype);
  Type spectrum = {part == DType::kF64 ? DType::kComplex128 : DType::kComplex64, shape};
  spectrum.shape[fft.axis] =
      fft.is_real ? dims::add(dims::floor_divide(fft.length, 2), 1) : fft.length;
  Type samples = {fft.is_real ? part : spectrum.dtype, shape};
  samples.shape[fft.axis] = fft.length;
  const Type& wanted = fft.is_inverse ? spectrum : samples;
  expect(dtype == wanted.dtype && !differ(shape[fft.axis], wanted.shape[fft.axis]), node,
         "an operand that does not fit");
  return {fft.is_inverse ? samples : spectrum};
}

Types infer_dot(const Node& node) {
  auto axes = node.get<attr::Dot>();
  IntSpan a = operand(node, 0).shape;
  IntSpan b = operand(node, 1).shape;
  auto shared = static_cast<size_t>(axes.batch_axes + axes.inner_axes);
  expect(shared <= a.size() && shared <= b.size(), node, "more axes than its operands");
  Shape shape(a.first(a.size() - axes.inner_axes));
  shape.append(b.subspan(shared));
  return {{compute_type(operand(node, 0).dtype), shape}};
}

Types infer_conv(const Node& node) {
  auto [conv, lengths] = node.get<WithSizes<attr::Conv>>();
  const auto& [dtype, x] = operand(node, 0);
  return {{compute_type(dtype), image(x[0], lengths, operand(node, 1).shape[0], conv.planar)}};
}

Types infer_conv_input(const Node& node) {
  auto [conv, lengths] = node.get<WithSizes<attr::Conv>>();
  const auto& [dtype, y] = operand(node, 0);
  int64_t channels = dims::mul(operand(node, 1).shape[1], conv.groups);
  return {{compute_type(dtype), image(y[0], lengths, channels, conv.planar)}};
}

Types infer_conv_weight(const Node& node) {
  auto [conv, taps] = node.get<WithSizes<attr::Conv>>();
  const auto& [dtype, x] = operand(node, 0);
  Shape shape = {operand(node, 1).shape.back(), dims::floor_divide(x.back(), conv.groups)};
  shape.append(taps);
  return {{compute_type(dtype), shape}};
}

Types infer_window(const Node& node) {
  const auto& [dtype, x] = operand(node, 0);
  return {{dtype, image(x[0], node.get<WithSizes<attr::Window>>().sizes, x.back())}};
}

Types infer_concatenate(const Node& node) {
  int64_t axis = node.get<attr::Along>().axis;
  Type type = operand(node, 0);
  for (const Tensor& part : TensorSpan(node.inputs).subspan(1)) {
    expect(part.dtype() == type.dtype && part.rank() == type.shape.size(), node, "unlike parts");
    type.shape[axis] = dims::add(type.shape[axis], part.shape()[axis]);
  }
  return {type};
}

Types infer_pad(const Node& node) {
  auto [low, high, interior] = node.get<attr::Pad>();
  Type type = operand(node, 0);
  for (size_t axis = 0; axis < type.shape.size(); ++axis) {
    int64_t& size = type.shape[axis];
    size = dims::add(dims::add(dilated(size, interior[axis]), low[axis]), high[axis]);
  }
  return {type};
}

Types infer_gather(const Node& node) {
  expect(operand(node, 1).dtype == DType::kI64, node, "indices that are not i64");
  return {{operand(node, 0).dtype, gathered_shape(node.inputs[1], node.get<attr::Gather>())}};
}

Types infer_random_bits(const Node& node) {
  auto [bits, shape] = node.get<WithSizes<attr::RandomBits>>();
  return {{bits.dtype, shape}};
}

Types infer_custom(const Node& node) { return unpack_types(node.get<attr::Custom>().outputs); }

Types infer_control(const Node& node) {
  auto control = node.get<attr::Control>();
  Types types = unpack_types(control.first.result_types);
  if (node.primitive != Primitive::kScanLoop) return types;
  for (size_t i = control.loop.carried; i < types.size(); ++i) {
    types[i].shape.insert(0, control.loop.length);
  }
  return types;
}

template <size_t kStatistics>
Types infer_norm(const Node& node) {
  Type statistic = operand(node, 0);
  statistic.shape.back() = 1;
  Types types(1 + kStatistics, statistic);
  types[0] = operand(node, 0);
  return types;
}

Types infer_attention(const Node& node) {
  const auto& [dtype, query] = operand(node, 0);
  Type for_each_query = {dtype, IntSpan(query).first(3)};
  Type result = {dtype, {query[0], query[2], query[1], operand(node, 2).shape.back()}};
  return {result, for_each_query, for_each_query};
}

Types infer_attention_gradient(const Node& node) {
  Types types;
  for (size_t index = 0; index < 3; ++index) {
    const Shape& shape = operand(node, index).shape;
    types.push_back({operand(node, 0).dtype, {shape[0], shape[2], shape[1], shape[3]}});
  }
  return types;
}

// The matrices of a node's first input.
struct MatrixStack {
  explicit MatrixStack(const Node& node) : dtype(operand(node, 0).dtype) {
    IntSpan shape = operand(node, 0).shape;
    expect(shape.size() >= 2, node, "an operand that holds no matrices");
    leading = shape.first(shape.size() - 2);
    rows = shape[shape.size() - 2];
    columns = shape.back();
  }

  // The type that has `sizes` for each matrix.
  Type each(DType element, const Ints& sizes = {}) const {
    Type type = {element, leading};
    type.shape.append(sizes);
    return type;
  }
  // How many vectors a basis has along a side.
  int64_t vectors(Basis basis, int64_t side) const {
    return basis == Basis::kComplete ? side : dims::min(rows, columns);
  }

  DType dtype;
  IntSpan leading;
  int64_t rows;
  int64_t columns;
};

Types like_last_operand(const Node& node) { return {operand(node, node.inputs.size() - 1)}; }

Types infer_cholesky(const Node& node) {
  return {operand(node, 0), MatrixStack(node).each(DType::kI32)};
}

Types infer_lu(const Node& node) {
  MatrixStack a(node);
  Type rows = a.each(DType::kI64, {a.rows});
  if (!node.get<attr::Lu>().separate) {
    return {operand(node, 0), rows, a.each(DType::kI32), a.each(DType::kI32)};
  }
  int64_t steps = dims::min(a.rows, a.columns);
  return {a.each(a.dtype, {a.rows, steps}), rows, a.each(a.dtype, {steps, a.columns}),
          a.each(a.dtype, {a.rows, a.rows})};
}

Types infer_qr(const Node& node) {
  MatrixStack a(node);
  int64_t count = a.vectors(node.get<attr::Vectors>().basis, a.rows);
  return {a.each(a.dtype, {a.rows, count}), a.each(a.dtype, {count, a.columns})};
}

Types infer_eigen(const Node& node) {
  MatrixStack a(node);
  bool is_general = node.primitive == Primitive::kEig;
  Type values = a.each(is_general ? DType::kComplex128 : real_type(a.dtype), {a.rows});
  if (node.get<attr::Vectors>().basis == Basis::kNone) return {values};
  return {values, a.each(is_general ? DType::kComplex128 : a.dtype, {a.rows, a.rows})};
}

Types infer_svd(const Node& node) {
  MatrixStack a(node);
  Basis basis = node.get<attr::Vectors>().basis;
  Type values = a.each(real_type(a.dtype), {dims::min(a.rows, a.columns)});
  if (basis == Basis::kNone) return {values};
  return {values, a.each(a.dtype, {a.rows, a.vectors(basis, a.rows)}),
          a.each(a.dtype, {a.vectors(basis, a.columns), a.columns})};
}

Types infer_svd_solve(const Node& node) {
  MatrixStack u(node);
  return {u.each(u.dtype, {operand(node, 2).shape.back(), operand(node, 4).shape.back()})};
}

Types infer_determinant(const Node& node) {
  MatrixStack a(node);
  if (!node.get<attr::Determinant>().logarithmic) return {a.each(a.dtype)};
  return {a.each(a.dtype), a.each(real_type(a.dtype))};
}

Types infer_quantized(const Node& node) {
  return {{DType::kF32, node.get<WithSizes<attr::Blocks>>().sizes}};
}

Types infer_dequantize(const Node& node) {
  Shape shape = operand(node, 1).shape;
  shape.push_back(node.get<attr::Blocks>().columns);
  return {{DType::kF32, shape}};
}

Types infer_byte_product(const Node& node) {
  Shape shape = operand(node, 0).shape;
  const Shape& tiles = operand(node, 1).shape;
  expect(!shape.empty() && tiles.size() == 4 && shape.back() == 4 * tiles[1], node,
         "an operand that does not fit");
  shape.back() = node.get<attr::ByteTiles>().columns;
  return {{DType::kI32, shape}};
}

Types infer_block_product(const Node& node) {
  auto [format, rows, columns, transposed] = node.get<attr::Blocks>();
  Type type = operand(node, 0);
  expect(type.dtype == DType::kF32 && !type.shape.empty() &&
             type.shape.back() == (transposed ? columns : rows),
         node, "an operand that does not fit");
  type.shape.back() = transposed ? rows : columns;
  return {type};
}

template <class T>
std::string describe_fields(const Node& node) {
  std::string text;
  auto describe_field = [&]<class Field>(const Field& field) {
    if constexpr (std::is_same_v<Field, Ints>) {
      text += concat(" ", field);
    } else {
      text += concat(" ", dims::to_string(static_cast<int64_t>(field)));
    }
  };
  auto attributes = node.get<T>();
  std::apply([&](auto&... field) { (describe_field(field), ...); }, attributes.fields());
  return text;
}

struct Row {
  Types (*infer)(const Node&);
  std::string (*describe_attributes)(const Node&);
};

const Row& row_of(const Node& node) {
  using namespace attr;
  static constexpr std::array<Row, kPrimitiveCount> kRows = {
#define PRIMITIVE(enumerator, name, traits, attributes, ...) \
  Row{__VA_ARGS__, describe_fields<attributes>},
#include "graph/primitives.def"
  };
  return kRows[static_cast<size_t>(node.primitive)];
}

}  // namespace

Types infer(const Node& node) { return row_of(node).infer(node); }

Type elementwise_type(const Node& node) {
  expect(std::ssize(node.inputs) == arity(node.opcode), node, "the wrong number of operands");
  Type type = {is_comparison(node.opcode) ? DType::kBool : node.operand_dtype, {}};
  if (node.opcode == Opcode::kComplex) {
    type.dtype = node.operand_dtype == DType::kF64 ? DType::kComplex128 : DType::kComplex64;
  }
  for (const Tensor& x : node.inputs) {
    if (x.rank() == 0 || x.shape() == type.shape) continue;
    if (type.shape.empty()) {
      type.shape.append(x.shape());
      continue;
    }
    std::optional<Shape> shape = broadcast_shapes(type.shape, x.shape());
    if (!shape) fail(Code::kShapeMismatch, x, " does not broadcast with the shape ", type.shape);
    type.shape = std::move(*shape);
  }
  return type;
}

std::string describe_attributes(const Node& node) {
  return has_bodies(node.primitive) ? "" : row_of(node).describe_attributes(node);
}

Ints pack_types(std::span<const Type> types) {
  Ints words;
  for (const Type& type : types) {
    attr::put(words, type.dtype);
    attr::put(words, type.shape);
  }
  return words;
}

Types unpack_types(const Ints& words) {
  Types types;
  for (const int64_t* word = words.begin(); word != words.end();) {
    types.push_back({});
    attr::take(word, types.back().dtype);
    attr::take(word, types.back().shape);
  }
  return types;
}

Shape gathered_shape(const Tensor& indices, const attr::Gather& windows) {
  Shape shape(IntSpan(indices.shape()).first(indices.rank() - 1));
  const int64_t* place = windows.offset_axes.begin();
  for (size_t axis = 0; axis < windows.slice_sizes.size(); ++axis) {
    if (windows.keeps(axis)) shape.insert(*place++, windows.slice_sizes[axis]);
  }
  return shape;
}

int64_t dilated(int64_t count, int64_t interior) {
  if (interior == 0) return count;
  return dims::add(count, dims::mul(dims::max(dims::sub(count, 1), 0), interior));
}

}  // namespace tenon
