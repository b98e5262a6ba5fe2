// Products of bytes, whose sums are exact in i32 and wrap beyond it.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops {

// matmul(a - a_zero, b - b_zero). A zero point may be none. Otherwise it has its operand's type,
// broadcasts to its operand, and is the same along the inner axis.
Tensor integer_matmul(const Tensor& a, const Tensor& b, const Tensor& a_zero = {},
                      const Tensor& b_zero = {});

// The decomposition of kByteProduct.
Tensor spell_byte_product(const Tensor& x, const Tensor& tiles, attr::ByteTiles matrix);

}  // namespace tenon::ops
