// The short-time Fourier transform and its inverse, with PyTorch's conventions. The number of
// samples may be symbolic. A window may be none, and is then all ones.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// A view of x[..., samples] as [..., frames, length], where a frame starts every `hop` samples.
Tensor frames_of(const Tensor& x, int64_t length, int64_t hop);

// From [..., samples] to [..., terms, frames].
Tensor stft(const Tensor& x, const Tensor& window, int64_t length, int64_t hop, bool center,
            bool normalized, bool onesided);
// `samples` of -1 are as many as the frames cover.
Tensor istft(const Tensor& x, const Tensor& window, int64_t length, int64_t hop, bool center,
             bool normalized, bool onesided, int64_t samples);

}  // namespace tenon::ops
