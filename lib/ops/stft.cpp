#include "ops/stft.h"

#include "ops/arguments.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/fft.h"
#include "ops/gather.h"
#include "ops/operation.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

// Where the frames of a signal of this shape lie.
attr::Strided framing(const Shape& signal, int64_t hop) {
  Strides strides;
  for (size_t axis = 1; axis < signal.size(); ++axis) {
    strides.push_back(element_count(IntSpan(signal).subspan(axis)));
  }
  strides.append(Ints{hop, 1});
  return {0, strides};
}

// The adjoint of frames_of.
Tensor overlap_add(const Tensor& frames, int64_t hop) {
  Shape shape(IntSpan(frames.shape()).first(frames.rank() - 1));
  shape.back() = dims::add(dims::mul(dims::sub(shape.back(), 1), hop), frames.shape().back());
  return add_strided(frames, framing(shape, hop), shape);
}

void require_framing(int64_t length, int64_t hop) {
  require_between(length, 1, kLongestTransform, "length");
  require_between(hop, 1, INT32_MAX, "hop");
}

// The type of a real result, and of the parts of a complex one.
DType signal_type(const Tensor& x, const Tensor& window) {
  if (window) require_real(window, "window");
  return real_type(floating(window ? result_type(x, window) : x.dtype(), /*weak=*/false));
}

// The window in the middle of a frame.
Tensor centered_window(const Tensor& window, int64_t length, DType dtype) {
  if (window.rank() != 1 || evidently_above(window.shape()[0], length)) {
    fail(Code::kShapeMismatch, "window is ", window, ", but must be a vector of at most ", length,
         " elements");
  }
  int64_t room = dims::sub(length, window.shape()[0]);
  int64_t before = dims::floor_divide(room, 2);
  return pad(require_at_most(cast(window, dtype), 0, room), {}, {before},
             {dims::sub(room, before)});
}

Tensor with_mirrored_ends(const Tensor& x, int64_t width) {
  if (evidently_above(width + 1, x.shape().back())) {
    fail(Code::kShapeMismatch, "x is ", x, ", but needs more than ", width,
         " samples for its frames to be centred");
  }
  Ints widths(x.rank(), 0);
  widths.back() = width;
  return pad_reflect(x, widths, widths);
}

}  // namespace

Tensor frames_of(const Tensor& x, int64_t length, int64_t hop) {
  int64_t samples = x.shape().back();
  if (evidently_above(length, samples)) {
    fail(Code::kShapeMismatch, "the signal is ", x, ", which is shorter than a frame of ", length);
  }
  Shape shape = x.shape();
  shape.back() = dims::add(dims::floor_divide(dims::sub(samples, length), hop), 1);
  shape.push_back(length);
  return record(Primitive::kStrided, {require_at_most(x, length, samples)},
                pack(framing(x.shape(), hop), shape));
}

Tensor stft(const Tensor& x, const Tensor& window, int64_t length, int64_t hop, bool center,
            bool normalized, bool onesided) {
  require_framing(length, hop);
  if (x.rank() == 0) fail(Code::kShapeMismatch, "x is ", x, ", but needs an axis of samples");
  if (onesided && is_complex(x.dtype())) {
    fail(Code::kTypeMismatch, "x is ", x, ", but only a real signal has a onesided transform");
  }
  DType part = compute_type(signal_type(x, window));
  Tensor signal = cast(x, onesided ? part : promote(part, DType::kComplex64));
  Tensor frames = frames_of(center ? with_mirrored_ends(signal, length / 2) : signal, length, hop);
  if (window) frames = frames * centered_window(window, length, part);
  // Transposing first costs nothing, since the kernel reads any strides.
  return (onesided ? rfft : fft)(transpose(frames), length, -2,
                                 normalized ? FftNorm::kOrtho : FftNorm::kBackward);
}

Tensor istft(const Tensor& x, const Tensor& window, int64_t length, int64_t hop, bool center,
             bool normalized, bool onesided, int64_t samples) {
  constexpr double kLeastOverlap = 1e-11;
  require_framing(length, hop);
  int64_t terms = onesided ? half_spectrum(length) : length;
  if (x.rank() < 2 || differ(x.shape()[x.rank() - 2], terms) || x.shape().back() == 0) {
    fail(Code::kShapeMismatch, "x is ", x, ", but must end in ", terms, " terms and some frames");
  }
  int64_t count = x.shape().back();
  DType dtype = signal_type(x, window);
  DType part = compute_type(dtype);
  Tensor spectra = require_at_most(require_size(x, x.rank() - 2, terms), 1, count);
  Tensor frames =
      (onesided ? irfft : ifft)(transpose(cast(spectra, promote(part, DType::kComplex64))), length,
                                -1, normalized ? FftNorm::kOrtho : FftNorm::kBackward);
  Tensor weights = window ? centered_window(window, length, part) : ones({length}, part);
  Tensor overlap = overlap_add(broadcast_to(square(weights), {count, length}), hop);
  Tensor signal =
      overlap_add(frames * weights, hop) / where(gt(overlap, kLeastOverlap), overlap, 1);

  Ints low(signal.rank(), 0);
  low.back() = center ? -(length / 2) : 0;
  Ints high = low;
  if (samples != -1) {
    signal = require_at_least(signal, samples, 0, "samples");
    high.back() = dims::sub(samples, dims::add(signal.shape().back(), low.back()));
  }
  signal = pad(signal, {}, low, high);
  return onesided ? cast(signal, dtype) : signal;
}

}  // namespace tenon::ops
