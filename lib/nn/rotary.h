// Rotary position embeddings, in two steps, so that layers can share the angles and models can
// choose their own.
#pragma once

#include "graph/tensor.h"

namespace tenon::nn {

// A new last axis of size / 2 angles: entry i is the position times base^(-2i / size).
Tensor rotary_angles(const Tensor& positions, int64_t size, double base, DType dtype);

// Turns pairs of elements of x's last axis, which has two for each angle along `angles`' last axis.
// A pair is adjacent if `interleaved`, and otherwise half the axis apart.
Tensor rotary_embedding(const Tensor& x, const Tensor& angles, bool interleaved);

}  // namespace tenon::nn
