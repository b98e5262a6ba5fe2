// The gradients of one tensor's slices, such as a sequence's time steps. Padding each to the whole
// would make n slices cost n times the tensor, so those that do not overlap are set side by side,
// and those with a step are scattered all at once.
#pragma once

#include <vector>

#include "graph/tensor.h"

namespace tenon {

class SliceGradients {
 public:
  // Whether `node` is a slice of `whole` that narrows one axis, between known bounds.
  static bool narrows_one_axis(const Node& node, const Shape& whole);

  // Takes the gradient of such a slice, unless padding it is better.
  bool take(const Node& slice, const Shape& whole, const Tensor& gradient);
  // Tensors of the whole's type, whose sum is its gradient.
  Tensors terms(const Type& whole) const;

 private:
  struct Piece {
    size_t axis;
    int64_t start;
    int64_t step;
    Tensor gradient;
  };

  void join_unbroken(const Type& whole, Tensors& terms) const;
  void scatter_stepped(const Type& whole, Tensors& terms) const;

  std::vector<Piece> unbroken_;
  std::vector<Piece> stepped_;
  int padded_ = 0;
};

}  // namespace tenon
