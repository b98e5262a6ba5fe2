#include "ops/fft.h"

#include <cmath>

#include "ops/arguments.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/operation.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

struct Transform {
  bool is_inverse;
  bool is_real;
};

attr::Fft::Divisor divisor_of(FftNorm norm, bool is_inverse) {
  using enum attr::Fft::Divisor;
  if (norm == FftNorm::kOrtho) return kRootOfLength;
  return (norm == FftNorm::kBackward) == is_inverse ? kLength : kOne;
}

Tensor transform_axis(Transform kind, const Tensor& x, int64_t length, int64_t axis, FftNorm norm) {
  bool takes_real = kind.is_real && !kind.is_inverse;
  bool gives_real = kind.is_real && kind.is_inverse;
  if (takes_real) require_real(x, "x");
  axis = normalize_axis(axis, x.rank());
  int64_t size = x.shape()[axis];
  if (length == -1) {
    length = gives_real ? dims::mul(dims::sub(size, 1), 2) : size;
    if (evidently_above(1, length)) {
      fail(Code::kShapeMismatch, "axis ", axis, " of ", x, " gives a transform of no length");
    }
  }
  if (evidently_above(length, kLongestTransform)) {
    fail(Code::kLimitExceeded, "length is ", length, ", but the longest transform has ",
         kLongestTransform, " samples");
  }
  DType given = floating(x.dtype(), /*weak=*/false);
  Tensor source = cast(x, promote(given, takes_real ? DType::kF32 : DType::kComplex64));
  source =
      require_at_most(require_at_least(source, length, 1, "length"), length, kLongestTransform);
  if (int64_t wanted = gives_real ? half_spectrum(length) : length; wanted != size) {
    Ints extra(x.rank(), 0);
    extra[axis] = dims::sub(wanted, size);
    source = pad(source, {}, {}, extra);
  }
  attr::Fft fft{axis, length, kind.is_inverse, kind.is_real, divisor_of(norm, kind.is_inverse)};
  Tensor result = record(Primitive::kFft, {source}, pack(fft));
  return gives_real ? cast(result, real_type(given)) : result;
}

Tensor transform_axes(Transform kind, const Tensor& x, const Axes& given, Ints lengths,
                      FftNorm norm) {
  Axes axes = normalize_axes(given, x.rank());
  if (axes.empty()) fail(Code::kInvalidArgument, "axes is empty, but a transform needs an axis");
  if (lengths.empty()) lengths = Ints(axes.size(), -1);
  if (lengths.size() != axes.size()) {
    fail(Code::kInvalidArgument, "lengths ", lengths, " and axes ", given, " differ in length");
  }
  // The real samples are the first operand, or the last result.
  bool gives_real = kind.is_real && kind.is_inverse;
  Tensor y = x;
  for (size_t step = 0; step < axes.size(); ++step) {
    size_t i = gives_real ? step : axes.size() - 1 - step;
    Transform own = {kind.is_inverse, kind.is_real && i + 1 == axes.size()};
    y = transform_axis(own, y, lengths[i], axes[i], norm);
  }
  return gives_real && is_half(x.dtype()) ? cast(y, x.dtype()) : y;
}

Tensor shift_by_halves(const Tensor& x, const Axes& axes, int64_t direction) {
  Ints shifts;
  for (int64_t axis : normalize_axes(axes, x.rank())) {
    shifts.push_back(dims::mul(dims::floor_divide(x.shape()[axis], 2), direction));
  }
  return roll(x, shifts, axes);
}

// The frequencies of the terms that make these numbers of cycles.
Tensor frequencies(const Tensor& cycles, int64_t length, double spacing, DType dtype) {
  require_float_type(dtype);
  if (!std::isfinite(spacing) || spacing == 0) {
    fail(Code::kInvalidArgument, "spacing is ", spacing, ", but must be finite and not 0");
  }
  Tensor counted = cast(require_at_least(cycles, length, 1, "length"), DType::kF64);
  return cast(counted / (dim_value(length) * spacing), dtype);
}

}  // namespace

Tensor fft(const Tensor& x, int64_t length, int64_t axis, FftNorm norm) {
  return transform_axis({.is_inverse = false, .is_real = false}, x, length, axis, norm);
}

Tensor ifft(const Tensor& x, int64_t length, int64_t axis, FftNorm norm) {
  return transform_axis({.is_inverse = true, .is_real = false}, x, length, axis, norm);
}

Tensor rfft(const Tensor& x, int64_t length, int64_t axis, FftNorm norm) {
  return transform_axis({.is_inverse = false, .is_real = true}, x, length, axis, norm);
}

Tensor irfft(const Tensor& x, int64_t length, int64_t axis, FftNorm norm) {
  return transform_axis({.is_inverse = true, .is_real = true}, x, length, axis, norm);
}

Tensor fftn(const Tensor& x, const Axes& axes, const Ints& lengths, FftNorm norm) {
  return transform_axes({.is_inverse = false, .is_real = false}, x, axes, lengths, norm);
}

Tensor ifftn(const Tensor& x, const Axes& axes, const Ints& lengths, FftNorm norm) {
  return transform_axes({.is_inverse = true, .is_real = false}, x, axes, lengths, norm);
}

Tensor rfftn(const Tensor& x, const Axes& axes, const Ints& lengths, FftNorm norm) {
  return transform_axes({.is_inverse = false, .is_real = true}, x, axes, lengths, norm);
}

Tensor irfftn(const Tensor& x, const Axes& axes, const Ints& lengths, FftNorm norm) {
  return transform_axes({.is_inverse = true, .is_real = true}, x, axes, lengths, norm);
}

Tensor fftshift(const Tensor& x, const Axes& axes) { return shift_by_halves(x, axes, 1); }

Tensor ifftshift(const Tensor& x, const Axes& axes) { return shift_by_halves(x, axes, -1); }

Tensor fftfreq(int64_t length, double spacing, DType dtype) {
  Tensor term = arange(0, length);
  Tensor cycles = where(lt(2 * term, dim_value(length)), term, term - dim_value(length));
  return frequencies(cycles, length, spacing, dtype);
}

Tensor rfftfreq(int64_t length, double spacing, DType dtype) {
  return frequencies(arange(0, half_spectrum(length)), length, spacing, dtype);
}

}  // namespace tenon::ops
