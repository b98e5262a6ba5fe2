// The commonest nodes: elementwise ones whose shape is an operand's. These build them in place, and
// are otherwise `record_elementwise`.
#pragma once

#include "graph/tensor.h"

namespace tenon {

Tensor record_unary(Opcode opcode, const Tensor& x, DType dtype, bool weak);
// The operands have one shape, unless either has rank 0.
Tensor record_binary(Opcode opcode, const Tensor& a, const Tensor& b, DType operand_dtype,
                     DType dtype, bool weak);

}  // namespace tenon
