// Convolution of x[batch, channels, spatial...], over 1 to 3 spatial axes. The batch axis may be
// left out, and x's sizes may be symbolic. A list has one entry, or one for each spatial axis;
// `padding` may instead have a (low, high) pair for each.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// `weight` is [outputs, channels / groups, taps...], and `bias` is [outputs] or none.
Tensor conv(const Tensor& x, const Tensor& weight, const Tensor& bias, const Ints& stride = {1},
            const Ints& padding = {0}, const Ints& dilation = {1}, int64_t groups = 1,
            Choices choices = {});

// The adjoint of `conv` in x, so `weight` is [channels, outputs / groups, taps...].
// `output_padding` lengthens the result's high ends.
Tensor conv_transpose(const Tensor& x, const Tensor& weight, const Tensor& bias,
                      const Ints& stride = {1}, const Ints& padding = {0},
                      const Ints& dilation = {1}, int64_t groups = 1,
                      const Ints& output_padding = {0}, Choices choices = {});

}  // namespace tenon::ops
