// The three convolution primitives as one relation between x, a weight and y.
#pragma once

#include "plan/geometry.h"

namespace tenon::cuda {

// The axes are in PyTorch's order, whatever the strides say of memory.
struct ConvLayer {
  // Axes of size 1 come first, to make at least `least_axes` spatial ones.
  ConvLayer(const Group& group, Pass pass, size_t least_axes);

  size_t axes() const { return x.shape.size() - 2; }
  // The pass computes one of the three from the other two.
  const Operand& result() const;
  Operand& result();
  std::array<Operand*, 2> inputs();

  Pass pass;
  attr::Conv geometry;
  Operand x;       // [batch, channels, axes...]
  Operand weight;  // [outputs, channels / groups, taps...]
  Operand y;       // [batch, outputs, axes...]
};

// The result's elements as [outer, channels, inner]. A weight's channels are its outputs.
Extent channel_extent(const Group& group, Pass pass);

// The strides of a dense [batch, channels, axes...] whose channels are innermost.
Strides channels_last_strides(IntSpan shape);
// Whether it has those, where they matter.
bool is_channels_last(const Operand& image);
// A view of an [batch, axes..., channels].
Operand with_channels_second(Operand image);

}  // namespace tenon::cuda
