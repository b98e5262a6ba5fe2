// The gradients of one tensor's slices, such as a sequence's time steps. Padding each to the whole
// would make n slices cost n times the tensor, so those that do not overlap are set side by side.
#pragma once

#include <vector>

#include "graph/tensor.h"

namespace tenon {

class SliceGradients {
 public:
  // Whether `node` is a slice of `whole` that narrows one axis to a known, unbroken range.
  static bool takes(const Node& node, const Shape& whole);

  void add(const Node& slice, const Shape& whole, Tensor gradient);
  // Tensors of the whole's type, whose sum is its gradient.
  Tensors terms(const Type& whole) const;

 private:
  struct Piece {
    size_t axis;
    int64_t start;
    Tensor gradient;
  };

  std::vector<Piece> pieces_;
};

}  // namespace tenon
