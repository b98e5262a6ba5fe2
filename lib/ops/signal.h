// Windows and filter banks. They are computed in f64, and their sizes may be symbolic.
#pragma once

#include <array>

#include "graph/tensor.h"
#include "ops/enums.h"

namespace tenon::ops {

// A periodic window is the symmetric one of length + 1 without its last element. One of length 1 is
// [1] either way.
Tensor hann_window(int64_t length, bool periodic, DType dtype);
Tensor hamming_window(int64_t length, bool periodic, DType dtype);
Tensor blackman_window(int64_t length, bool periodic, DType dtype);
Tensor bartlett_window(int64_t length, bool periodic, DType dtype);
Tensor kaiser_window(int64_t length, bool periodic, double beta, DType dtype);

// [count, length / 2 + 1]
Tensor mel_filters(int64_t count, int64_t length, double sample_rate, double low, double high,
                   MelScale scale, bool normalized, DType dtype);

// weights[0] - weights[1] cos(a) + weights[2] cos(2 a) over one turn, in f64.
Tensor cosine_window(int64_t length, bool periodic, std::array<double, 3> weights);
// Row i has triangle i at each of `positions`: it rises from corners[i] to 1 at corners[i + 1], and
// falls to corners[i + 2].
Tensor triangles(const Tensor& corners, const Tensor& positions);

}  // namespace tenon::ops
