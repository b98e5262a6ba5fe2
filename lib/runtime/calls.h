// The six ways to call a user's function. Each checks the function against its arguments, and only
// records. Without `history`, nothing that the functions capture is tracked.
#pragma once

#include "runtime/callable.h"

namespace tenon::calls {

Tensors inlined(const Callable& function, TensorSpan inputs, Updates* updates, bool history);
Tensors recompute(const Callable& function, TensorSpan inputs, Updates* updates, bool history);
Tensors vmap(const Callable& function, TensorSpan inputs, bool history);
// A `length` of -1 is that of the sliced inputs.
Tensors scan(const Callable& body, TensorSpan inputs, int64_t carried, int64_t length, bool reverse,
             bool history);
Tensors while_loop(const Callable& body, const Callable& condition, TensorSpan inputs,
                   bool history);
Tensors cond(const Callable& if_true, const Callable& if_false, const Tensor& predicate,
             TensorSpan inputs, bool history);

}  // namespace tenon::calls
