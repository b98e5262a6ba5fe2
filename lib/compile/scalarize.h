// Scalar replacement, for a loop's body on the CPU. A small system of equations takes its state
// apart and stacks it again several times in each iteration, and every such step would be a launch
// that costs far more than its arithmetic. Element by element, the whole body fuses into one loop.
#pragma once

#include "graph/function.h"

namespace tenon {

// As `body.call`, with the same bits.
Tensors call_scalarized(const Function& body, TensorSpan arguments);

}  // namespace tenon
