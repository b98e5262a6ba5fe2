// The algebra of views: what each does to an offset and strides. Axes of size 1 get stride 0, so
// that equal views have equal layouts.
#pragma once

#include <optional>

#include "graph/tensor.h"
#include "plan/group.h"

namespace tenon::layout {

// All of a contiguous tensor.
Operand whole(uint32_t slot, const Type& type);
Strides whole_strides(IntSpan shape);

// Nothing if the elements would have to move. The element counts are equal, and not 0.
std::optional<Operand> reshape(const Operand& x, IntSpan shape);
Operand permute(const Operand& x, IntSpan axes);
// NumPy's broadcasting.
Operand broadcast(const Operand& x, IntSpan shape);
Strides broadcast_strides(IntSpan strides, IntSpan shape);
Operand part(const Operand& x, bool imaginary);
// Applies any view node but kReshape. For kStrided, `x` is contiguous.
Operand view(const Operand& x, const Node& node);

// Where each element of `x` lies in its slot, counting in elements.
Ints places(const Operand& x);

// The numbers of trailing elements at which a loop over a view must start a new axis, ascending.
Ints cuts(IntSpan shape, IntSpan strides);
// The order of axes in which `x` is contiguous, if there is one.
std::optional<Axes> memory_order(const Operand& x);
// Whether every element lies within the first `bytes` of the slot.
bool fits(const Operand& x, int64_t bytes);

}  // namespace tenon::layout
