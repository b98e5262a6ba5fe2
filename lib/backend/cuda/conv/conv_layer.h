// The three convolution primitives as one relation between x, a weight and y.
#pragma once

#include "plan/group.h"

namespace tenon::cuda {

// The axes are in PyTorch's order, whatever the strides say of memory.
struct ConvLayer {
  // Axes of size 1 come first, to make at least `least_axes` spatial ones.
  ConvLayer(const Group& group, size_t least_axes);

  size_t axes() const { return x.shape.size() - 2; }
  // The primitive computes one of the three from the other two.
  const Operand& result() const;
  Operand& result();
  std::array<Operand*, 2> inputs();

  Primitive primitive;
  attr::Conv geometry;
  Operand x;       // [batch, channels, axes...]
  Operand weight;  // [outputs, channels / groups, taps...]
  Operand y;       // [batch, outputs, axes...]
};

// The strides of a dense [batch, channels, axes...] whose channels are innermost.
Strides channels_last_strides(IntSpan shape);
// Whether it has those, where they matter.
bool is_channels_last(const Operand& image);
// A view of an [batch, axes..., channels].
Operand with_channels_second(Operand image);

}  // namespace tenon::cuda
