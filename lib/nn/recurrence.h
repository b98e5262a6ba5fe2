// The loop over a sequence that every recurrent layer shares.
#pragma once

#include "ops/control.h"

namespace tenon::nn {

// x is [steps, batch, features], and each weight has the rows of `gates` gates. Halves are widened,
// and only the results are rounded.
class Recurrence {
 public:
  Recurrence(const Tensor& x, const Tensor& input_weight, const Tensor& hidden_weight,
             int64_t gates, Choices choices);

  // These two check what is given, which may be none.
  Tensor bias(const Tensor& given, const char* name) const;
  Tensor state(const Tensor& given, const char* name) const;
  // The hidden state's share of the gates from `first` on, or of the `count` from there.
  Tensor from_hidden(const Tensor& hidden, const Tensor& bias = {}, int64_t first = 0,
                     int64_t count = -1) const;
  Tensor gate(const Tensor& all, int64_t index) const;

  // `step` takes the states and then x's share of the gates, and gives the next states. That share
  // is one product for the whole sequence. The results are the first state at every step, and then
  // the last of each.
  Tensors run(const Tensors& states, const Tensor& bias, const Tensor& lengths, bool reverse,
              const ops::Body& step) const;

 private:
  DType dtype() const { return compute_type(x_.dtype()); }
  Tensor checked(const Tensor& given, const char* name, const Shape& shape) const;
  Tensor valid_steps(const Tensor& lengths) const;

  Tensor x_;
  int64_t gates_;
  Choices choices_;
  int64_t width_ = 0;
  Tensor input_weight_;
  Tensor hidden_weight_;
};

}  // namespace tenon::nn
