// Discrete Fourier transforms, with NumPy's conventions. A length may be symbolic. One of -1 is the
// operand's own, and any other crops the operand or pads it with zeros.
#pragma once

#include "graph/tensor.h"
#include "ops/enums.h"

namespace tenon::ops {

// A plan holds tables of about this many numbers, outside the pool.
inline constexpr int64_t kLongestTransform = int64_t{1} << 27;

Tensor fft(const Tensor& x, int64_t length, int64_t axis, FftNorm norm = FftNorm::kBackward);
Tensor ifft(const Tensor& x, int64_t length, int64_t axis, FftNorm norm = FftNorm::kBackward);
// The first length / 2 + 1 terms, of a real operand.
Tensor rfft(const Tensor& x, int64_t length, int64_t axis, FftNorm norm = FftNorm::kBackward);
// `length` is the result's, and -1 is the even one that has as many terms as x.
Tensor irfft(const Tensor& x, int64_t length, int64_t axis, FftNorm norm = FftNorm::kBackward);

// `lengths` is empty, or has an entry for each of `axes`. The last of those is the real one.
Tensor fftn(const Tensor& x, const Axes& axes, const Ints& lengths, FftNorm norm);
Tensor ifftn(const Tensor& x, const Axes& axes, const Ints& lengths, FftNorm norm);
Tensor rfftn(const Tensor& x, const Axes& axes, const Ints& lengths, FftNorm norm);
Tensor irfftn(const Tensor& x, const Axes& axes, const Ints& lengths, FftNorm norm);

Tensor fftshift(const Tensor& x, const Axes& axes);
Tensor ifftshift(const Tensor& x, const Axes& axes);
Tensor fftfreq(int64_t length, double spacing, DType dtype);
Tensor rfftfreq(int64_t length, double spacing, DType dtype);

// How many terms the transform of a real signal keeps.
inline int64_t half_spectrum(int64_t length) { return dims::add(dims::floor_divide(length, 2), 1); }

}  // namespace tenon::ops
