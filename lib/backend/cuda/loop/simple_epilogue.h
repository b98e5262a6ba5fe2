// Recognises the one epilogue that libraries and hand-written kernels can fuse: a bias, a residual
// and a ReLU, any of which may be missing.
#pragma once

#include <optional>

#include "plan/group.h"

namespace tenon::cuda {

// output = relu(anchor + bias + residual). The two sums may have been written in either order.
struct SimpleEpilogue {
  // Contiguous, with an entry for each channel of a convolution or column of a product. It has the
  // anchor's type, or is f16 or bf16 when that is f32.
  std::optional<Operand> bias;
  // Contiguous, with the anchor's shape, and such a type. It may be the output's own memory, even
  // when their slots differ.
  std::optional<Operand> residual;
  bool relu = false;  // NaN passes through it.
  // Contiguous, with the anchor's shape. It has the anchor's type, or is f16 or bf16, rounded once.
  Operand output;

  bool is_only_a_store() const { return !bias && !residual && !relu; }
};

// `channels` is the anchor's elements as [outer, channels, inner]. A group with no loop gives its
// result, and nothing else. A loop that stores more than one value, as a step of training may, is
// not simple.
std::optional<SimpleEpilogue> match_simple_epilogue(const Group& group, const Extent& channels);

}  // namespace tenon::cuda
