// The special functions as formulas in elementwise ops, which fuse and run on every back end.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// What a kSpecial computes.
Tensor spell_special(attr::Special::Function function, TensorSpan inputs);

// In f64: the derivative of i0, given its value.
Tensor i0_slope(const Tensor& x, const Tensor& value);

// In f64: how fast a gamma draw moves with its concentration, while its quantile stays the same.
Tensor gamma_draw_slope(const Tensor& concentration, const Tensor& draw);

}  // namespace tenon::ops
