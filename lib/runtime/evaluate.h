// Computing recorded tensors.
#pragma once

#include "graph/tensor.h"
#include "runtime/device.h"

namespace tenon {

// Gives each tensor but a plain scalar or a quantised one a buffer, in one plan. On failure nothing
// changes.
void evaluate(const Work& work, TensorSpan tensors);
// The two halves of that: the ordered custom ops recorded so far, and then the tensors.
// A joint family hears of a failure among those ops under `occasion`.
void run_ordered(Device& device, Occasion occasion = Occasion::kOp);
void evaluate_only(const Work& work, TensorSpan tensors);
// `evaluate_only` for a loss and the step that its gradients give. Only the loss can be
// differentiated later, so the gradients' own products get no buffers.
void evaluate_step(const Work& work, const Tensor& loss, TensorSpan values);
// Evaluates one tensor, of any kind, and gives its elements.
Ref<Buffer> buffer_of(const Work& work, const Tensor& tensor);

// Whether an op's result should be computed now, since its pending chain has passed the limits, or
// else the device's unread results should be looked at.
bool is_overdue(const Device& device, const Tensor& result);
// Computes it if so. A failure is left for whoever reads the value, but a cancellation throws, or
// the chain would grow without bound.
void limit_pending(const Work& work, const Tensor& result);

// The value of a rank-0 tensor that belongs to no device, as a scalar or a constant. Devices can
// share those, because no evaluation changes them. `x` is computed on `device` and left as it is.
Tensor fold_scalar(Device& device, const Tensor& x);

}  // namespace tenon
