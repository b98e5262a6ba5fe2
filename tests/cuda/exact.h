// Compares sums of products on CUDA with the CPU's in f64. The operands are multiples of 1/32 below
// 1, which every float type holds and whose sums f32 holds in any order. So the two must be equal,
// once the CPU's is rounded to the other's type.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/cuda/support.h"

namespace tenon::testing {

using Tensors = std::vector<tn_tensor>;
using Formula = std::function<tn_tensor(tn_scope, const Tensors&)>;

struct Input {
  Sizes shape;
  tn_dtype dtype = TN_F32;
};

struct Exactly : OnCuda {
  void check_value(const Formula& formula, const std::vector<Input>& inputs);
  // And the gradient in each input.
  void check_gradients(const Formula& formula, const std::vector<Input>& inputs);

  // On the simulator, checks the names of the last check's launches that start with `prefix`.
  void check_launched(std::string_view prefix, const std::vector<std::string>& names) const;

  tn_tensor filled(const Sizes& shape, double value) const;

 private:
  void compare(const Formula& formula, const std::vector<Input>& inputs, bool with_gradients);

  std::string launches_;
};

// The lines that start with `prefix`, in alphabetical order, less the number that a kernel gets
// when it is compiled with others.
std::vector<std::string> lines_of(const std::string& text, std::string_view prefix);

}  // namespace tenon::testing
