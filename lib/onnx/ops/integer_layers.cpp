// Layers on quantised integers.
#include "onnx/ops/integer_layers.h"

#include "onnx/ops/families.h"
#include "onnx/ops/pooling.h"
#include "onnx/ops/quantize.h"
#include "onnx/ops/windows.h"
#include "ops/activation.h"
#include "ops/assemble.h"
#include "ops/elementwise.h"
#include "ops/integer_product.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

// f32 sums this many products of bytes exactly, whatever their zero points.
constexpr int64_t kExactTerms = 256;

// A scale or a zero point, shaped to lie along `axis` of `rank` axes. None stays none.
Tensor parameter_along(const Tensor& given, int64_t axis, size_t rank) {
  if (!given || (given.rank() != 1 && element_count(given.shape()) != 1)) return given;
  return element_count(given.shape()) == 1 ? ops::reshape(given, {}) : on_axis(given, axis, rank);
}

Tensor for_rows(const Tensor& given) { return parameter_along(given, 0, 2); }
Tensor for_columns(const Tensor& given) { return parameter_along(given, 0, 1); }

Tensor centered(const Tensor& x, const Tensor& zero, DType dtype) {
  if (!is_integer(x.dtype()) || size_of(x.dtype()) != 1)
    fail(Code::kTypeMismatch, x, " must hold i8 or u8");
  return zero ? ops::cast(x, dtype) - ops::cast(zero, dtype) : ops::cast(x, dtype);
}

Tensor integer_product(const Tensor& a, const Tensor& a_zero, const Tensor& b,
                       const Tensor& b_zero) {
  return ops::integer_matmul(a, b, for_rows(a_zero), for_columns(b_zero));
}

// With few channels, gathering the windows takes longer than a float convolution.
bool suits_byte_product(const OnnxNode& node, const Tensor& x, const Tensor& w) {
  constexpr int64_t kLeastChannels = 16;
  constexpr int64_t kMostTaps = 49;
  return node.count("group", 1) == 1 && w.rank() == x.rank() && w.rank() >= 3 &&
         !is_symbolic(w.shape()) && x.shape()[1] == w.shape()[1] &&
         w.shape()[1] >= kLeastChannels && element_count(w.shape()) > 0 &&
         element_count(spatial_sizes(w)) <= kMostTaps;
}

// [batch, spatial..., taps x channels]: the taps of a window's line, which lie end to end.
Tensor lines_of_taps(const Tensor& image, int64_t taps, int64_t stride, int64_t count) {
  Shape shape = image.shape();
  Strides strides;
  for (size_t axis = 1; axis <= shape.size(); ++axis)
    strides.push_back(element_count(IntSpan(shape).subspan(axis)));
  strides[shape.size() - 2] *= stride;
  shape[shape.size() - 2] = count;
  shape.back() *= taps;
  return record(Primitive::kStrided, {image}, pack(attr::Strided{0, strides}, shape));
}

// A row of the product is a window of x, with its channels last.
Tensor conv_as_product(const OnnxNode& node, const Tensor& x, const Tensor& x_zero, const Tensor& w,
                       const Tensor& w_zero) {
  Windows windows(node, spatial_sizes(w), spatial_sizes(x));
  Ints counts;
  Ints low(x.rank(), 0);
  Ints high = low;
  for (size_t axis = 0; axis < windows.axes(); ++axis) {
    counts.push_back(windows.count(axis, x.shape()[axis + 2]));
    node.recorder().assume_at_most(1, counts.back());
    low[axis + 1] = windows.low[axis];
    high[axis + 1] = windows.high[axis];
  }
  Tensor image = ops::move_axis(x, 1, -1);
  if (low != high || low != Ints(x.rank(), 0)) image = ops::pad(image, x_zero, low, high);
  size_t apart = windows.axes();  // The axes whose taps are sliced one by one.
  if (windows.dilations.back() == 1 && windows.taps.back() > 1) {
    image = lines_of_taps(image, windows.taps.back(), windows.strides.back(), counts[--apart]);
  }
  Tensors taps = {image};
  for (size_t axis = 0; axis < apart; ++axis) {
    int64_t span = dims::add(dims::mul(dims::sub(counts[axis], 1), windows.strides[axis]), 1);
    for (const Tensor& coarse : std::exchange(taps, {})) {
      for (int64_t start = 0; start < windows.extent(axis); start += windows.dilations[axis]) {
        Tensor run = ops::narrow(coarse, static_cast<int64_t>(axis) + 1, start, span);
        taps.push_back(ops::slice_axis(run, static_cast<int64_t>(axis) + 1, 0, INT64_MAX,
                                       windows.strides[axis]));
      }
    }
  }
  Tensor matrix = ops::transpose(ops::flatten(ops::move_axis(w, 1, -1), 1));
  return ops::move_axis(integer_product(taps.size() == 1 ? taps[0] : ops::concatenate(taps, -1),
                                        x_zero, matrix, w_zero),
                        -1, 1);
}

Tensor integer_conv(const OnnxNode& node, const Tensor& x, const Tensor& x_zero, const Tensor& w,
                    const Tensor& w_zero) {
  spatial_sizes(w);
  if (suits_byte_product(node, x, w)) return conv_as_product(node, x, x_zero, w, w_zero);
  bool is_short = dims::surely_at_most(element_count(IntSpan(w.shape()).subspan(1)), kExactTerms);
  DType dtype = is_short ? DType::kF32 : DType::kF64;
  Tensor sums = convolve(node, centered(x, x_zero, dtype),
                         centered(w, parameter_along(w_zero, 0, w.rank()), dtype), {},
                         {Math::kFp32, ConvKernel::kDirect});
  return ops::cast(sums, DType::kI32);
}

// By the scale at input `index`, and the zero point after it, which has the type of `model` if
// absent.
Value requantized(const OnnxNode& node, const Tensor& x, size_t index, const Tensor& model) {
  Tensor zero = node.optional_scalar(index + 1);
  return quantized(x, ops::cast(node.scalar(index), DType::kF32), zero,
                   element_type((zero ? zero : model).dtype()));
}

// The sums take one factor, as in ONNX Runtime, so that ties round the same way.
Value rescaled(const OnnxNode& node, const Tensor& sums, const Tensor& scales, size_t index) {
  Tensor factor = scales / ops::cast(node.scalar(index), DType::kF32);
  Tensor zero = node.optional_scalar(index + 1);
  return quantized(ops::cast(sums, DType::kF32) * factor, 1, zero,
                   element_type((zero ? zero : node.input(0)).dtype()));
}

Tensor scale_of_product(const Tensor& a_scale, const Tensor& b_scale) {
  return ops::cast(for_rows(a_scale), DType::kF32) * ops::cast(for_columns(b_scale), DType::kF32);
}

Results matmul_integer(const OnnxNode& node) {
  return integer_product(node.input(0), node.optional(2), node.input(1), zero_point(node, 3));
}

Results conv_integer(const OnnxNode& node) {
  return integer_conv(node, node.input(0), node.optional_scalar(2), node.input(1),
                      zero_point(node, 3));
}

Results qlinear_matmul(const OnnxNode& node) {
  Tensor sums =
      integer_product(node.input(0), node.optional(2), node.input(3), zero_point(node, 5));
  return rescaled(node, sums, scale_of_product(node.input(1), node.input(4)), 6);
}

Results qlinear_conv(const OnnxNode& node) {
  Tensor sums = integer_conv(node, node.input(0), node.optional_scalar(2), node.input(3),
                             zero_point(node, 5));
  if (node.has(8)) sums = sums + on_axis(node.input(8, 1), 1, sums.rank());
  return rescaled(node, sums, node.input(1) * parameter_along(node.input(4), 1, sums.rank()), 6);
}

// With no scale for it, the result is real.
Results quantized_gemm(const OnnxNode& node) {
  auto operand = [&](size_t index, const char* flag) {
    return node.flag(flag) ? ops::transpose(node.input(index, 2)) : node.input(index, 2);
  };
  Tensor sums = integer_product(operand(0, "transA"), node.optional(2), operand(3, "transB"),
                                zero_point(node, 5));
  if (node.has(6)) sums = sums + node.input(6);
  Tensor scales = node.real("alpha", 1) * scale_of_product(node.input(1), node.input(4));
  return node.has(7) ? rescaled(node, sums, scales, 7)
                     : Value(ops::cast(sums, DType::kF32) * scales);
}

// `a` has the integers, the scale and the zero point.
Tensor real_product(const Tensors& a, const Tensors& b, const Tensor& bias) {
  Tensor y = ops::cast(integer_product(a[0], a[2], b[0], b[2]), DType::kF32) *
             scale_of_product(a[1], b[1]);
  return ops::cast(bias ? y + bias : y, b[1].dtype());
}

Results matmul_integer_to_float(const OnnxNode& node) {
  return real_product({node.input(0), node.input(2), node.optional(4)},
                      {node.input(1), node.input(3), zero_point(node, 5)}, node.optional(6));
}

Results dynamic_quantize_matmul(const OnnxNode& node) {
  return real_product(quantized_dynamically(node.input(0)),
                      {node.input(1), node.input(2), zero_point(node, 3)}, node.optional(4));
}

// The input at `index`, which its scale and its zero point follow.
Tensor real_input(const OnnxNode& node, size_t index) {
  return dequantized(node.input(index), node.scalar(index + 1), node.optional_scalar(index + 2));
}

template <Tensor (*Op)(const Tensor&, const Tensor&)>
Results qlinear_binary(const OnnxNode& node) {
  return requantized(node, Op(real_input(node, 0), real_input(node, 3)), 6, node.input(0));
}

template <Tensor (*Op)(const OnnxNode&, const Tensor&)>
Results qlinear_unary(const OnnxNode& node) {
  bool is_last = node.flag("channels_last");
  Tensor x = real_input(node, 0);
  Tensor y = is_last ? ops::move_axis(Op(node, ops::move_axis(x, -1, 1)), 1, -1) : Op(node, x);
  return requantized(node, y, 3, node.input(0));
}

Tensor real_sigmoid(const OnnxNode& /*node*/, const Tensor& x) { return ops::sigmoid(x); }
Tensor real_global_average(const OnnxNode& /*node*/, const Tensor& x) {
  return global_average_of(x);
}
Tensor real_leaky_relu(const OnnxNode& node, const Tensor& x) {
  return ops::leaky_relu(x, node.real("alpha", 0.01));
}

Tensor real_softmax(const OnnxNode& node, const Tensor& x) {
  int64_t axis = node.integer("axis", -1);
  if (node.integer("opset") >= 13) return ops::softmax(x, axis);
  return ops::reshape(ops::softmax(ops::flatten(x, axis), -1), x.shape());
}

Results qlinear_concat(const OnnxNode& node) {
  Tensors parts;
  for (size_t index = 2; index < node.input_count(); index += 3)
    parts.push_back(real_input(node, index));
  return requantized(node, ops::concatenate(parts, node.integer("axis")), 0, node.input(2));
}

constexpr Operator kIntegerLayers[] = {
    {"ConvInteger", conv_integer},
    {"MatMulInteger", matmul_integer},
    {"QLinearConv", qlinear_conv},
    {"QLinearMatMul", qlinear_matmul},
    {"com.microsoft.DynamicQuantizeMatMul", dynamic_quantize_matmul},
    {"com.microsoft.MatMulIntegerToFloat", matmul_integer_to_float},
    {"com.microsoft.QGemm", quantized_gemm},
    {"com.microsoft.QLinearAdd", qlinear_binary<ops::add>},
    {"com.microsoft.QLinearAveragePool", qlinear_unary<average_pool_of>},
    {"com.microsoft.QLinearConcat", qlinear_concat},
    {"com.microsoft.QLinearGlobalAveragePool", qlinear_unary<real_global_average>},
    {"com.microsoft.QLinearLeakyRelu", qlinear_unary<real_leaky_relu>},
    {"com.microsoft.QLinearMul", qlinear_binary<ops::mul>},
    {"com.microsoft.QLinearSigmoid", qlinear_unary<real_sigmoid>},
    {"com.microsoft.QLinearSoftmax", qlinear_unary<real_softmax>},
};

}  // namespace

Tensor dequantized_product(const OnnxNode& node, bool transposes) {
  const Quantization* a = node.value(0).bytes.get();
  const Quantization* b = node.value(1).bytes.get();
  if (a == nullptr || b == nullptr || a->scale.rank() > 0 || b->integers.rank() != 2) return {};
  if (b->scale.rank() > 0 && b->axis != (transposes ? 0 : 1)) return {};
  Tensor sums = integer_product(a->integers, a->zero,
                                transposes ? ops::transpose(b->integers) : b->integers, b->zero);
  return ops::cast(sums, DType::kF32) * scale_of_product(a->scale, b->scale);
}

Tensor dequantized_conv(const OnnxNode& node) {
  const Quantization* x = node.value(0).bytes.get();
  const Quantization* w = node.value(1).bytes.get();
  if (x == nullptr || w == nullptr || x->scale.rank() > 0 || w->axis != 0) return {};
  if (!suits_byte_product(node, x->integers, w->integers)) return {};
  Tensor sums = conv_as_product(node, x->integers, x->zero, w->integers, w->zero);
  return ops::cast(sums, DType::kF32) *
         parameter_along(scale_of_product(x->scale, w->scale), 1, sums.rank());
}

Family integer_layers_family() { return kIntegerLayers; }

}  // namespace tenon::onnx
