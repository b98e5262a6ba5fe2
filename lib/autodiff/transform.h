// Reverse-mode differentiation, from graph to graph.
#pragma once

#include <vector>

#include "graph/tensor.h"

namespace tenon {

// The nodes between some outputs and what they are differentiated by. Making a tape needs the
// graph lock; pulling back through it does not, so rules may call the user's code.
class Tape {
 public:
  enum class Over : uint8_t {
    // Each of `wrt` is a watch, a placeholder, or a read that stands for all reads of its variable.
    kHistory,
    // The caller has begun an epoch, and then recorded `wrt` and the outputs. This needs no lock.
    kPrivateGraph,
  };

  Tape(TensorSpan outputs, TensorSpan wrt, Over over = Over::kHistory);

  // Given the outputs' gradients, those of `wrt`: zeros for one that no output depends on.
  Tensors pull_back(TensorSpan cotangents) const;
  // For each of `wrt`, whether any output depends on it.
  std::vector<bool> reached() const;

 private:
  static constexpr int32_t kOffTape = -1;

  // Gradients are kept in one list, with a place for each output of each entry.
  struct Entry {
    Ref<Node> node;
    int32_t first_place;
    int32_t wrt;  // The first of `wrt_` that this is, or kOffTape.
    Tensors inputs;
    SmallVector<int32_t, 3> input_places;
  };

  void pull_back_through(const Entry& entry, std::vector<Tensor>& gradients) const;

  Tensors wrt_;
  std::vector<int32_t> first_alike_;  // For each of `wrt_`, the first that means the same.
  std::vector<Entry> entries_;
  std::vector<int32_t> output_places_;
  int32_t place_count_ = 0;
};

// A new node with the value of `x`, to differentiate by in a private graph.
Tensor stand_in(const Tensor& x);
// The gradients of `wrt` in such a graph. An output whose upstream gradient is none adds nothing.
Tensors pull_back_privately(TensorSpan outputs, TensorSpan upstreams, TensorSpan wrt);

// Throws unless `loss` is one real number.
void check_loss(const Tensor& loss);
// The gradient of a loss by itself: ones that the compiler can see, unlike a scalar's value.
Tensor seed_for(const Tensor& loss);

}  // namespace tenon
