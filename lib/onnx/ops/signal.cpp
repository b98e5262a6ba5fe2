// Signals.
#include <array>
#include <numbers>

#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/assemble.h"
#include "ops/contract.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
// A transform is a product with a matrix of its length squared.
constexpr int64_t kLongestTransform = 8192;

// weights[0] - weights[1] cos(a) + weights[2] cos(2 a)
Tensor cosine_window(const OnnxNode& node, std::array<double, 3> weights) {
  int64_t size = node.dim(0);
  Tensor angles = ops::arange(0, size, 1, DType::kF64) * kTurn /
                  (dim_value(size) - int{!node.flag("periodic", true)});
  Tensor window = weights[0] - weights[1] * ops::cos(angles) + weights[2] * ops::cos(2 * angles);
  return ops::cast(window, node.dtype("output_datatype", DType::kF32));
}

Results hann_window(const OnnxNode& node) { return cosine_window(node, {0.5, 0.5, 0}); }
Results hamming_window(const OnnxNode& node) {
  return cosine_window(node, {25.0 / 46, 21.0 / 46, 0});
}
Results blackman_window(const OnnxNode& node) { return cosine_window(node, {0.42, 0.5, 0.08}); }

// The first `count` terms of the transform of x[..., samples, 1 or 2 parts], in f64 and with 2
// parts. Sines and cosines that should be 0 are, so that a phase does not depend on the sign of a
// rounding.
Tensor fourier(const Tensor& x, int64_t length, int64_t count, bool is_inverse) {
  if (length < 1 || length > kLongestTransform) {
    fail(Code::kLimitExceeded, "its length is ", length, ", and must be from 1 to ",
         kLongestTransform);
  }
  int64_t parts = OnnxNode::fixed(x.shape().back());
  if (parts != 1 && parts != 2) fail(Code::kShapeMismatch, "the last axis must have size 1 or 2");
  int64_t samples = dims::min(x.shape()[x.rank() - 2], length);
  Tensor steps = ops::remainder(ops::iota({samples, 1}, 0) * ops::iota({count}, 0), length);
  Tensor angles =
      ops::cast(steps, DType::kF64) * ((is_inverse ? kTurn : -kTurn) / static_cast<double>(length));
  Tensor cos =
      ops::where(ops::eq(ops::remainder(4 * steps, 2 * length), length), 0, ops::cos(angles));
  Tensor sin = ops::where(ops::eq(ops::remainder(2 * steps, length), 0), 0, ops::sin(angles));
  Tensors rows = {ops::stack(Tensors{cos, sin}, -1), ops::stack(Tensors{-sin, cos}, -1)};
  Tensor matrix = ops::stack(TensorSpan(rows).first(parts), 1);
  return ops::dot_general(ops::cast(ops::narrow(x, -2, 0, samples), DType::kF64), matrix, {-2, -1},
                          {0, 1});
}

// A one-sided inverse takes half a spectrum to a real signal, so most terms count twice.
Results discrete_fourier(const OnnxNode& node) {
  const Tensor& given = node.input(0);
  int64_t axis = node.opset() < 20 ? node.integer("axis", 1) : node.has(2) ? node.number(2) : -2;
  Tensor x = ops::move_axis(given, axis, -2);
  bool is_inverse = node.flag("inverse");
  bool is_half = node.flag("onesided");
  int64_t samples = x.shape()[x.rank() - 2];
  int64_t length = node.has(1)             ? node.number(1)
                   : is_inverse && is_half ? 2 * (OnnxNode::fixed(samples) - 1)
                                           : OnnxNode::fixed(samples);
  if (is_inverse && is_half) {
    Tensor twice = 2 * ops::iota({samples, 1}, 0);
    x = x * ops::where(ops::gt(twice, length), 0,
                       ops::where(ops::eq(ops::remainder(twice, length), 0), 1, 2));
  }
  Tensor y = fourier(x, length, is_half && !is_inverse ? length / 2 + 1 : length, is_inverse);
  if (is_inverse) y = ops::narrow(y, -1, 0, is_half ? 1 : 2) / length;
  return ops::cast(ops::move_axis(y, -2, axis), given.dtype());
}

Results short_time_fourier(const OnnxNode& node) {
  Tensor signal = node.input(0).rank() == 2 ? ops::unsqueeze(node.input(0), -1) : node.input(0, 3);
  int64_t step = node.number(1);
  if (step < 1) fail(Code::kInvalidArgument, "frame_step is ", step);
  int64_t length = OnnxNode::fixed(node.has(3)   ? node.dim(3)
                                   : node.has(2) ? node.input(2, 1).shape()[0]
                                                 : signal.shape()[1]);
  int64_t count = dims::add(dims::floor_divide(dims::sub(signal.shape()[1], length), step), 1);
  Tensor frames =
      ops::index_select(signal, ops::iota({count, 1}, 0) * step + ops::iota({length}, 0), 1);
  if (node.has(2)) frames = frames * ops::unsqueeze(node.input(2, 1), 1);
  return ops::cast(
      fourier(frames, length, node.flag("onesided", true) ? length / 2 + 1 : length, false),
      signal.dtype());
}

// Triangles whose corners are evenly spaced in mels, and rounded down to whole bins.
Results mel_weights(const OnnxNode& node) {
  int64_t count = node.dim(0);
  int64_t length = node.dim(1);
  auto mels = [&](size_t index) {
    return ops::log1p(ops::cast(node.scalar(index), DType::kF64) / 700);
  };
  int64_t corner_count = dims::add(count, 2);
  Tensor spaced = mels(3) + ops::arange(0, corner_count, 1, DType::kF64) *
                                ((mels(4) - mels(3)) / dim_value(corner_count));
  Tensor corners = ops::floor(700 * ops::expm1(spaced) * (dim_value(length) + 1) / node.scalar(2));
  auto corner = [&](int64_t index) { return ops::narrow(corners, 0, index, count); };
  Tensor bin = ops::iota({dims::add(dims::floor_divide(length, 2), 1), 1}, 0);
  Tensor foot = ops::where(ops::lt(bin, corner(1)), corner(0), corner(2));
  Tensor is_inside = ops::logical_and(ops::gt(bin, corner(0)), ops::lt(bin, corner(2)));
  Tensor weights = ops::where(ops::eq(bin, corner(1)), 1,
                              ops::where(is_inside, (bin - foot) / (corner(1) - foot), 0));
  return ops::cast(weights, node.dtype("output_datatype", DType::kF32));
}

constexpr Operator kSignal[] = {
    {"BlackmanWindow", blackman_window}, {"DFT", discrete_fourier},
    {"HammingWindow", hamming_window},   {"HannWindow", hann_window},
    {"MelWeightMatrix", mel_weights},    {"STFT", short_time_fourier},
};

}  // namespace

Family signal_family() { return kSignal; }

}  // namespace tenon::onnx
