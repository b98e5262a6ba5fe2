// Signals. ONNX holds complex numbers as a last axis of two parts, and real ones as one of one.
#include "ops/signal.h"

#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/fft.h"
#include "ops/shape.h"
#include "ops/stft.h"

namespace tenon::onnx {
namespace {

Tensor cosine_window(const OnnxNode& node, std::array<double, 3> weights) {
  return ops::cast(ops::cosine_window(node.dim(0), node.flag("periodic", true), weights),
                   node.dtype("output_datatype", DType::kF32));
}

Results hann_window(const OnnxNode& node) { return cosine_window(node, {0.5, 0.5, 0}); }
Results hamming_window(const OnnxNode& node) {
  return cosine_window(node, {25.0 / 46, 21.0 / 46, 0});
}
Results blackman_window(const OnnxNode& node) { return cosine_window(node, {0.42, 0.5, 0.08}); }

Tensor from_parts(const Tensor& x) {
  int64_t parts = x.rank() < 2 ? 0 : OnnxNode::fixed(x.shape().back());
  if (parts != 1 && parts != 2) {
    fail(Code::kShapeMismatch, "the signal is ", x, ", but must end in samples and 1 or 2 parts");
  }
  Tensor real = ops::select(x, -1, 0);
  return parts == 1 ? real : ops::complex(real, ops::select(x, -1, 1));
}

Tensor to_parts(const Tensor& z, DType dtype) {
  return ops::cast(is_complex(z.dtype()) ? ops::stack(Tensors{ops::real(z), ops::imag(z)}, -1)
                                         : ops::unsqueeze(z, -1),
                   dtype);
}

Tensor spectrum(const Tensor& x, int64_t length, int64_t axis, bool is_half) {
  if (is_half && !is_complex(x.dtype())) return ops::rfft(x, length, axis);
  Tensor whole = ops::fft(x, length, axis);
  return is_half ? ops::narrow(whole, axis, 0, ops::half_spectrum(whole.shape()[axis])) : whole;
}

int64_t length_input(const OnnxNode& node, size_t index) {
  int64_t length = node.dim(index);
  if (length == -1) fail(Code::kInvalidArgument, "length is -1, but must be at least 1");
  return length;
}

// A one-sided inverse takes half a spectrum to a real signal.
Results discrete_fourier(const OnnxNode& node) {
  const Tensor& given = node.input(0);
  Tensor x = from_parts(given);
  int64_t axis = node.opset() < 20 ? node.integer("axis", 1) : node.has(2) ? node.number(2) : -2;
  axis = normalize_axis(normalize_axis(axis, given.rank()), x.rank());
  int64_t length = node.has(1) ? length_input(node, 1) : -1;
  bool is_half = node.flag("onesided");
  if (!node.flag("inverse")) return to_parts(spectrum(x, length, axis, is_half), given.dtype());
  return to_parts(is_half ? ops::irfft(x, length, axis) : ops::ifft(x, length, axis),
                  given.dtype());
}

// In f32, the terms of a nearly steady frame can cancel to exactly 0. Exporters spell a phase as
// atan(imaginary / real), which is then NaN. So this computes in f64.
Results short_time_fourier(const OnnxNode& node) {
  Tensor signal = node.input(0).rank() == 2 ? node.input(0) : from_parts(node.input(0, 3));
  int64_t step = node.number(1);
  if (step < 1 || step > INT32_MAX) fail(Code::kInvalidArgument, "frame_step is ", step);
  int64_t length = node.has(3)   ? length_input(node, 3)
                   : node.has(2) ? node.input(2, 1).shape()[0]
                                 : signal.shape()[1];
  DType wide = is_complex(signal.dtype()) ? DType::kComplex128 : DType::kF64;
  Tensor frames = ops::frames_of(ops::cast(signal, wide), length, step);
  if (node.has(2)) frames = frames * node.input(2, 1);
  return to_parts(spectrum(frames, length, 2, node.flag("onesided", true)), node.input(0).dtype());
}

// Triangles whose corners are evenly spaced in mels, and rounded down to whole bins.
Results mel_weights(const OnnxNode& node) {
  int64_t length = node.dim(1);
  auto mels = [&](size_t index) {
    return ops::log1p(ops::cast(node.scalar(index), DType::kF64) / 700);
  };
  int64_t corner_count = dims::add(node.dim(0), 2);
  Tensor spaced = mels(3) + ops::arange(0, corner_count, 1, DType::kF64) *
                                ((mels(4) - mels(3)) / dim_value(corner_count));
  Tensor corners = ops::floor(700 * ops::expm1(spaced) * (dim_value(length) + 1) / node.scalar(2));
  Tensor weights = ops::triangles(corners, ops::iota({ops::half_spectrum(length)}, 0));
  return ops::cast(ops::transpose(weights), node.dtype("output_datatype", DType::kF32));
}

constexpr Operator kSignal[] = {
    {"BlackmanWindow", blackman_window}, {"DFT", discrete_fourier},
    {"HammingWindow", hamming_window},   {"HannWindow", hann_window},
    {"MelWeightMatrix", mel_weights},    {"STFT", short_time_fourier},
};

}  // namespace

Family signal_family() { return kSignal; }

}  // namespace tenon::onnx
