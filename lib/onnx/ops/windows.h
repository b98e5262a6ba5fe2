// The geometry that convolutions and poolings share, over x[batch, channels, spatial...].
#pragma once

#include "onnx/node.h"

namespace tenon::onnx {

struct Windows {
  // `lengths` are the sizes of the spatial axes, for automatic padding.
  Windows(const OnnxNode& node, Ints own_taps, IntSpan lengths);

  size_t axes() const { return taps.size(); }
  int64_t extent(size_t axis) const { return (taps[axis] - 1) * dilations[axis] + 1; }
  // How many fit along a padded axis.
  int64_t count(size_t axis, int64_t length) const;
  // As the ops take it: a (low, high) pair for each axis.
  Ints padding() const;
  // Whether the ops can take it.
  bool has_plain_padding() const;
  // Whether each is one element, and each element is one.
  bool is_pointwise() const;
  // `x` with the padding, which this then no longer has.
  Tensor pad(const Tensor& x, const Tensor& value);

  Ints taps;
  Ints strides;
  Ints dilations;
  Ints low;  // These two may be symbolic.
  Ints high;
};

IntSpan spatial_sizes(const Tensor& x);

// Conv's result, whose operands are given.
Tensor convolve(const OnnxNode& node, Tensor x, const Tensor& weight, const Tensor& bias,
                Choices choices);

}  // namespace tenon::onnx
