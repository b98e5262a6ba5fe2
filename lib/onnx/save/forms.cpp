// The table of forms, and those of reductions, products and the fused primitives.
#include "onnx/save/forms.h"

#include "autodiff/rule.h"
#include "graph/linalg.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

using message::attribute;

Tensor scalar_form(Translator& onnx, const Node& node) {
  return onnx.number(node.scalar, node.type.dtype);
}

Tensor dim_value_form(Translator& onnx, const Node& node) {
  return onnx.size(node.get<attr::DimValue>().dim);
}

Tensor iota_form(Translator& onnx, const Node& node) {
  int64_t count = element_count(node.type.shape);
  return ops::reshape(
      onnx.op("Range", {onnx.size(0), onnx.size(count), onnx.size(1)}, {DType::kI64, {count}}),
      node.type.shape);
}

// Sums and products wrap alike whatever the sign, and flipping the top bit keeps the order.
Tensor signed_for(Combiner combiner, const Tensor& x) {
  if (x.dtype() != DType::kU64) return as_computed(x);
  Tensor wide = ops::cast(x, DType::kI64);
  return combiner == Combiner::kMax || combiner == Combiner::kMin
             ? ops::bitwise_xor(wide, INT64_MIN)
             : wide;
}

Tensor restored(Combiner combiner, const Tensor& y, DType dtype) {
  return ops::cast(dtype == DType::kU64 ? signed_for(combiner, ops::cast(y, dtype)) : y, dtype);
}

Tensor reduce_form(Translator& onnx, const Node& node) {
  constexpr std::array<std::string_view, 4> kOps = {"ReduceSum", "ReduceProd", "ReduceMax",
                                                    "ReduceMin"};
  auto [combiner, first, last] = node.get<attr::Reduce>();
  if (first == last) return node.inputs[0];
  Axes axes;
  while (first < last) axes.push_back(first++);
  Tensor x = signed_for(combiner, node.inputs[0]);
  Tensor y = onnx.op(kOps[static_cast<size_t>(combiner)], {x, onnx.numbers(axes)},
                     {x.dtype(), node.type.shape}, attribute("keepdims", 0));
  return restored(combiner, y, node.type.dtype);
}

Tensor arg_reduce_form(Translator& onnx, const Node& node) {
  auto [combiner, axis] = node.get<attr::ArgReduce>();
  return onnx.op(combiner == Combiner::kMax ? "ArgMax" : "ArgMin",
                 {signed_for(combiner, node.inputs[0])}, node.type,
                 attribute("axis", axis) + attribute("keepdims", 0));
}

Tensor scan_form(Translator& onnx, const Node& node) {
  auto [combiner, axis] = node.get<attr::Scan>();
  if (combiner != Combiner::kSum || node.inputs.size() > 1) return recurrence_form(onnx, node);
  Tensor x = signed_for(combiner, node.inputs[0]);
  return ops::cast(onnx.op("CumSum", {x, onnx.size(axis)}, x.type()), node.type.dtype);
}

// TopK breaks a tie by the lower index, as a stable sort does.
Tensors sort_form(Translator& onnx, const Node& node) {
  auto [sort, count] = node.get<attr::WithSizes<attr::Sort>>();
  Tensor x = signed_for(Combiner::kMax, node.inputs[0]);
  Tensors sorted = onnx.outputs(
      "TopK", {x, onnx.sizes(count)}, Types{{x.dtype(), node.type.shape}, node.type_of(1)},
      attribute("axis", sort.axis) + attribute("largest", int64_t{sort.descending}));
  return {restored(Combiner::kMax, sorted[0], node.type.dtype), sorted[1]};
}

// Against one matrix, the left operand keeps its leading axes.
Tensor dot_form(Translator& onnx, const Node& node) {
  auto axes = node.get<attr::Dot>();
  Tensor a = ops::cast(node.inputs[0], node.type.dtype);
  Tensor b = ops::cast(node.inputs[1], node.type.dtype);
  if (axes.batch_axes == 0 && axes.inner_axes == 1 && a.rank() >= 2 && b.rank() == 2)
    return onnx.op("MatMul", {a, b}, node.type);
  IntSpan left = IntSpan(a.shape()).subspan(axes.batch_axes);
  int64_t rows = element_count(left.first(left.size() - axes.inner_axes));
  int64_t inner = element_count(left.last(axes.inner_axes));
  int64_t columns = element_count(IntSpan(b.shape()).subspan(axes.batch_axes + axes.inner_axes));
  auto matrices = [&](int64_t height, int64_t width) {
    Shape shape(IntSpan(a.shape()).first(axes.batch_axes));
    shape.append(Ints{height, width});
    return shape;
  };
  Tensors operands = {ops::reshape(a, matrices(rows, inner)),
                      ops::reshape(b, matrices(inner, columns))};
  return ops::reshape(onnx.op("MatMul", operands, {node.type.dtype, matrices(rows, columns)}),
                      node.type.shape);
}

Tensor softmax_form(Translator& onnx, const Node& node) {
  return onnx.op(node.primitive == Primitive::kSoftmax ? "Softmax" : "LogSoftmax", {node.inputs[0]},
                 node.type, attribute("axis", node.get<attr::Along>().axis));
}

// ONNX's op computes in f32, and takes its epsilon as an attribute.
Tensors layer_norm_form(Translator& onnx, const Node& node) {
  Tensors outputs = decompose(node, node.inputs);
  std::optional<Scalar> epsilon = known_number(node.inputs[1]);
  if (!epsilon || node.type.dtype != DType::kF32) return outputs;
  auto [has_weight, has_bias] = node.get<attr::Affine>();
  Tensors inputs = {node.inputs[0], has_weight ? ops::cast(node.inputs[2], DType::kF32)
                                               : ops::ones({node.type.shape.back()}, DType::kF32)};
  if (has_bias) inputs.push_back(ops::cast(node.inputs.back(), DType::kF32));
  outputs[0] = onnx.op("LayerNormalization", inputs, node.type,
                       message::real_attribute("epsilon", epsilon->as_double()));
  return outputs;
}

// Of linear algebra, ONNX has only the determinant, and the products that an exponential is made
// of.
Tensors linalg_form(Translator& onnx, const Node& node) {
  if (node.primitive == Primitive::kMatrixExp) return decompose(node, node.inputs);
  std::string_view ops = name(node.primitive);
  if (node.primitive == Primitive::kDeterminant) {
    if (!node.get<attr::Determinant>().logarithmic) {
      return {onnx.op("Det", {node.inputs.back()}, node.type)};
    }
    ops = "slogdet";
  }
  if (node.primitive == Primitive::kTriangularSolve) ops = "solve_triangular or cholesky_solve";
  if (node.primitive == Primitive::kLuSolve) ops = "solve or inv";
  if (node.primitive == Primitive::kSvdSolve) ops = "lstsq or pinv";
  fail(Code::kUnsupported, "the program needs ", ops, ", which has no form in ONNX");
}

Tensor quantized_form(Translator& onnx, const Node& node) {
  auto matrix = node.get<attr::Blocks>();
  Tensor rows = onnx.expanded(node.inputs[0], {matrix.format, matrix.rows, matrix.columns});
  return matrix.transposed ? ops::transpose(rows) : ops::reshape(rows, node.type.shape);
}

Tensor dequantize_form(Translator& onnx, const Node& node) {
  return ops::index_select(onnx.expanded(node.inputs[0], node.get<attr::Blocks>()), node.inputs[1]);
}

template <Form& Only>
Tensors one(Translator& onnx, const Node& node) {
  return {Only(onnx, node)};
}

constexpr std::pair<Primitive, Forms*> kForms[] = {
    {Primitive::kScalar, one<scalar_form>},
    {Primitive::kDimValue, one<dim_value_form>},
    {Primitive::kIota, one<iota_form>},
    {Primitive::kReshape, one<reshape_form>},
    {Primitive::kPermute, one<permute_form>},
    {Primitive::kBroadcast, one<broadcast_form>},
    {Primitive::kSlice, one<slice_form>},
    {Primitive::kDiagonal, one<diagonal_form>},
    {Primitive::kStrided, one<strided_form>},
    {Primitive::kElementwise, one<elementwise_form>},
    {Primitive::kReduce, one<reduce_form>},
    {Primitive::kArgReduce, one<arg_reduce_form>},
    {Primitive::kScan, one<scan_form>},
    {Primitive::kSort, sort_form},
    {Primitive::kDot, one<dot_form>},
    {Primitive::kConv, one<conv_form>},
    {Primitive::kConvInput, one<conv_input_form>},
    {Primitive::kConvWeight, one<conv_weight_form>},
    {Primitive::kReduceWindow, one<reduce_window_form>},
    {Primitive::kSpreadWindow, one<spread_window_form>},
    {Primitive::kConcatenate, one<concatenate_form>},
    {Primitive::kPad, one<pad_form>},
    {Primitive::kDynamicSlice, one<dynamic_slice_form>},
    {Primitive::kDynamicUpdateSlice, one<dynamic_update_slice_form>},
    {Primitive::kGather, one<gather_form>},
    {Primitive::kScatter, one<scatter_form>},
    {Primitive::kRandomBits, one<random_bits_form>},
    {Primitive::kSoftmax, one<softmax_form>},
    {Primitive::kLogSoftmax, one<softmax_form>},
    {Primitive::kLayerNorm, layer_norm_form},
    {Primitive::kQuantized, one<quantized_form>},
    {Primitive::kDequantize, one<dequantize_form>},
    {Primitive::kScanLoop, scan_loop_form},
    {Primitive::kWhileLoop, while_loop_form},
    {Primitive::kCond, cond_form},
};

}  // namespace

Tensors form_of(Translator& onnx, const Node& node) {
  if (is_identity(node.primitive)) return {node.inputs[0]};
  if (node.primitive == Primitive::kPart) return {part_form(onnx, node)};
  if (node.primitive == Primitive::kFft) return {real_fft_form(onnx, node)};
  for (const Tensor& input : node.inputs) refuse_complex(input.node());
  for (const auto& [primitive, form] : kForms) {
    if (primitive == node.primitive) return form(onnx, node);
  }
  if (is_linalg(node.primitive)) return linalg_form(onnx, node);
  if (is_fused(node.primitive)) return decompose(node, node.inputs);
  fail(Code::kUnsupported, "the program has a ", name(node.primitive),
       ", which has no form in ONNX");
}

void refuse_complex(const Node& node) {
  for (size_t index = 0; index < node.output_count(); ++index) {
    if (!is_complex(node.type_of(index).dtype)) continue;
    fail(Code::kUnsupported, "the program has a tensor of ", node.type_of(index).dtype,
         ", and ONNX has no arithmetic on complex numbers");
  }
}

Tensor beneath_identities(Tensor x) {
  while (!x.node().is_computed() && is_identity(x.node().primitive)) x = Tensor(x.node().inputs[0]);
  return x;
}

std::optional<Scalar> known_number(const Tensor& x) {
  Tensor own = beneath_identities(x);
  const Node& node = own.node();
  if (!node.is_computed() && node.primitive == Primitive::kElementwise &&
      node.opcode == Opcode::kCast && node.type.dtype == node.inputs[0].dtype()) {
    own = beneath_identities(node.inputs[0]);
  }
  return own.node().primitive == Primitive::kScalar ? std::optional(own.node().scalar)
                                                    : std::nullopt;
}

Tensor as_computed(const Tensor& x) {
  return ops::cast(x, x.dtype() == DType::kBool ? DType::kI32 : compute_type(x.dtype()));
}

}  // namespace tenon::onnx
